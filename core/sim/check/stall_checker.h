#pragma once

#include "sim/check/checker.h"

#include <set>

namespace wd::sim {

struct StallState {
    std::set<std::uint64_t> digests; ///< Of the block at the ends of its turns, since memory last changed.
    std::uint64_t spell = 0;         ///< The quiet spell that they belong to.
    const Op* loop = nullptr;        ///< The last jump backwards.
    std::uint32_t looper = 0;
};

/// Ends a launch that can never finish: every resident block has come back to an earlier state, with no change to
/// memory.
class StallChecker : public Checker<StallState> {
public:
    using Checker::Checker;

    void onStart(Block& block) override;
    void onPause(Block& block, Block::Pause pause) override;
    void before(Block& block, const Op& op) override;
    void onAccess(Block& block, const MemoryEvent& event) override;
    void after(Block& block, const Op& op) override;

private:
    void noteProgress();

    std::uint64_t m_residents = 0;
    std::uint64_t m_spell = 1;
    std::uint64_t m_quietTurns = 0; ///< Writes are compared only once there has been one.
    std::uint64_t m_repeatedTurns = 0;
    std::vector<std::pair<const std::byte*, std::byte>> m_overwritten; ///< By the running op.
};

} // namespace wd::sim
