#pragma once

#include "sim/check/access_history.h"
#include "sim/check/checker.h"
#include "sim/check/happens_before.h"

#include <set>

namespace wd::sim {

struct RaceState {
    /// A Copy is a cp.async that its thread has not waited for.
    struct Copy {
        std::uint64_t offsetBytes;
        int sizeShift;
        Stamp stamp;
        std::uint32_t group;
    };
    struct Thread {
        std::vector<Copy> copies;
        std::uint32_t committedGroups = 0;
        const std::byte* lastLoaded = nullptr;
        Site lastLoadSite = 0;
    };

    std::uint64_t block = 0;
    std::optional<HappensBefore> order;
    Histories shared;
    std::vector<Thread> threads; ///< This is empty unless the kernel has cp.async or compare-and-swap.
};

/// RaceChecker finds two accesses to the same bytes, at least one a write, of which neither happens before the other.
///
/// Most reads are of buffers that nothing writes, so a buffer's reads are not recorded until its first write. If some
/// came before that, the launch must be run again, with the buffer known to be written.
class RaceChecker : public Checker<RaceState> {
public:
    /// The set holds indices of global regions.
    using WrittenRegions = std::set<std::uint32_t>;

    RaceChecker(const CheckContext& context, const Program& program, const Geometry& geometry, WrittenRegions& written);

    bool needsAnotherRun() const { return m_needsAnotherRun; }
    /// Withdraws the races of a load that only gives a compare-and-swap loop its first guess.
    void finish();
    bool isInRace(Site site) const { return m_racingSites.contains(site); }

    void onStart(Block& block) override;
    void before(Block& block, const Op& op) override;
    void after(Block& block, const Op& op) override;
    void onAccess(Block& block, const MemoryEvent& event) override;
    void onHeapChange(Block& block, std::uint64_t address, std::optional<std::uint64_t> sizeBytes) override;
    void onBarrier(Block& block, std::uint32_t number, const LaneSet& woken) override;
    void onWarpCollective(Block& block, const WarpCollective& collective) override;

private:
    struct GlobalRegion {
        std::optional<Histories> histories;
        bool wasRead = false;
    };

    Histories* historiesFor(const MemoryEvent& event, bool modifiesMemory);
    Stamp kindOf(const MemoryEvent& event, const OpSemantics& semantics, std::uint32_t thread) const;
    template <bool kIsPlainWrite>
    void checkWarp(const Block& block, const MemoryEvent& event, Histories& histories, std::uint32_t warp, Stamp first);
    void examine(const Block& block, const MemoryEvent& event, std::uint32_t thread, Stamp earlier, Stamp later);
    Finding explain(const Block& block, const MemoryEvent& event, std::uint32_t thread, Stamp earlier,
                    Stamp later) const;
    void followThreads(const MemoryEvent& event, const OpSemantics& semantics, std::uint32_t warp, Stamp first);
    void awaitCopies(const LaneSet& threads, const OpSemantics& semantics);

    StampLayout m_layout;
    WrittenRegions& m_written;
    std::vector<GlobalRegion> m_globals;
    ReleaseSequences m_sequences;
    bool m_followsThreads;
    bool m_needsAnotherRun = false;
    std::set<Site> m_firstGuesses;
    std::vector<bool> m_isAtomicSite;
    std::set<Site> m_racingSites;
};

} // namespace wd::sim
