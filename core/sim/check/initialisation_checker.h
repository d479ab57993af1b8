#pragma once

#include "sim/check/checker.h"
#include "sim/check/taints.h"

namespace wd::sim {

struct InitialisationState {
    RegisterTaints registers;
    UnwrittenBits shared;
    UnwrittenBits local;
    /// What local memory was given, by host address. Compilers pass values through it, so it is not where they start.
    std::map<const std::byte*, Taint> parked;
    std::vector<Taint> offered;  ///< By thread, to a shuffle.
    std::vector<Taint> received; ///< From it.
};

/// Finds computing with memory that nothing has written. The read is reported, but only once what was computed from
/// it has an effect: it is stored, or decides a branch or an address. Copies and discarded values are harmless.
class InitialisationChecker : public Checker<InitialisationState> {
public:
    /// The marks of global memory are the device's own, and so last from one launch to the next.
    InitialisationChecker(const CheckContext& context, DeviceMemory& memory) : Checker(context), m_memory(memory) {}

    void onStart(Block& block) override;
    void before(Block& block, const Op& op) override;
    void onAccess(Block& block, const MemoryEvent& event) override;
    void onFrameCopy(Block& block, const FrameCopy& copy) override;
    void onHeapChange(Block& block, std::uint64_t address, std::optional<std::uint64_t> sizeBytes) override;
    void onWarpCollective(Block& block, const WarpCollective& collective) override;

private:
    /// Null for memory that has only ever been written, unless `makes`.
    const UnwrittenBits* marksOf(const Storage& storage, bool makes);
    Taint taintAt(const Block& block, const MemoryEvent& event, const UnwrittenBits& marks, std::uint32_t thread,
                  std::uint32_t skipBytes, std::uint32_t sizeBytes) const;
    void load(const Block& block, const MemoryEvent& event, const UnwrittenBits& marks);
    void store(const Block& block, const MemoryEvent& event);
    void compute(Block& block, const Op& op, bool movesBits);
    void use(const Block& block, std::span<const Slot> slots, bool allowsCopies = false);
    void report(const Block& block, const Taint& taint);

    DeviceMemory& m_memory;
    std::vector<std::pair<std::uint32_t, Taint>> m_results;
};

} // namespace wd::sim
