#pragma once

#include "sim/check/access_history.h"
#include "sim/check/checker.h"
#include "sim/check/happens_before.h"

#include <list>
#include <map>
#include <set>

namespace wd::sim {

/// Threads that set a flag to one value do no harm to each other, but they may still race with the store that cleared
/// it. The flag's History has lost that store.
struct OverwrittenStore {
    Stamp stamp = 0;
    std::uint64_t bits = 0;
};
using OverwrittenStores = std::unordered_map<const std::byte*, OverwrittenStore>;

struct RaceState {
    struct Load {
        const std::byte* host = nullptr;
        Site site = 0;
    };

    std::uint64_t block = 0;
    std::optional<HappensBefore> order;
    Histories shared;
    OverwrittenStores overwrittenStores;
    std::vector<Load> lastLoads;          ///< This has each thread's last load, if the kernel has compare-and-swap.
    std::list<ReleaseSequence> sequences; ///< The first block of a cluster keeps those of all its barriers.
};

/// RaceChecker finds two accesses to the same bytes, at least one a write, of which neither happens before the other.
///
/// It keeps histories only of the memory that the CheckPlan names. RaceScreen looks after the rest, and must observe
/// each event first.
class RaceChecker : public Checker<RaceState> {
public:
    RaceChecker(const CheckContext& context, const Program& program, const Geometry& geometry);

    /// Withdraws the races of a load that only gives a compare-and-swap loop its first guess.
    void finish();
    bool isInRace(Site site) const { return m_racingSites.contains(site); }

    // The checkers of asynchronous operations and of clusters add to the order that this one keeps.
    HappensBefore& orderOf(const Block& block) { return *stateOf(block).order; }
    const StampLayout& layout() const { return m_layout; }
    /// Returns the stamp of an access that a thread of the running block makes now.
    Stamp stampOf(std::uint32_t thread, Site site, Stamp kind) const {
        return m_layout.stamp(state().block, state().order->now(), site, kind) + thread * m_layout.oneThread();
    }
    /// Returns null for memory that has none.
    Histories* historiesFor(const Block& block, const MemoryEvent& event);
    /// Tells whether the access goes on after its instruction, until some thread waits for it.
    bool isInFlight(const MemoryEvent& event) const;
    /// The sequence lasts as long as the block's cluster.
    ReleaseSequence& newSequence(const Block& block);

    Hooks hooksFor(const Op& op) const override;
    void onStart(Block& block) override;
    void before(Block& block, const Op& op) override;
    void after(Block& block, const Op& op) override;
    void onAccess(Block& block, const MemoryEvent& event) override;
    void onHeapChange(Block& block, std::uint64_t address, std::optional<std::uint64_t> sizeBytes) override;
    void onBarrier(Block& block, std::uint32_t number, const LaneSet& woken) override;
    void onWarpCollective(Block& block, const WarpCollective& collective) override;

private:
    struct GlobalRegion {
        Histories histories;
        OverwrittenStores overwrittenStores;
        bool hasNonCoherentLoads = false;
    };

    RaceState& ownerOfShared(const Block& block, const MemoryEvent& event);
    Stamp kindOf(const MemoryEvent& event, const OpSemantics& semantics, std::uint32_t thread) const;
    template <bool kIsPlainWrite>
    void checkWarp(const Block& block, const MemoryEvent& event, Histories& histories, std::uint32_t warp, Stamp first);
    bool precedesBlockBarrier(Stamp stamp) const;
    void keep(std::vector<Readers>& list, Readers readers) const;
    void checkReaders(const Block& block, const MemoryEvent& event, std::uint32_t thread, std::vector<Readers>& list,
                      Stamp now);
    void checkNonCoherent(const Block& block, const MemoryEvent& event, Histories& histories);
    OverwrittenStores& overwrittenStoresOf(const Block& block, const MemoryEvent& event);
    void noteOverwrittenStore(const Block& block, const MemoryEvent& event, Histories& histories);
    Stamp racingOverwrittenStore(const Block& block, const MemoryEvent& event, std::uint32_t thread, Stamp now);
    void examine(const Block& block, const MemoryEvent& event, std::uint32_t thread, Stamp earlier, Stamp later);
    void followLoads(const Block& block, const MemoryEvent& event, const OpSemantics& semantics);

    StampLayout m_layout;
    std::map<std::size_t, GlobalRegion> m_globals; ///< The key is the index of a region.
    ReleaseSequences m_sequences;
    std::list<ReleaseSequence> m_oldSequences; ///< The sequences of the whole device may still refer to these.
    bool m_followsLoads = false;
    bool m_keepsAllReaders = false; ///< The kernel can synchronise less than whole blocks.
    std::pair<Stamp, Stamp> m_lastOrdered;
    std::set<Site> m_firstGuesses;
    std::vector<bool> m_isAtomicSite;
    std::vector<bool> m_isCopySite;
    std::set<Site> m_racingSites;
};

} // namespace wd::sim
