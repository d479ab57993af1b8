#pragma once

#include "sim/check/sparse_clock.h"
#include "sim/exec/synchronisation.h"

namespace wd::sim {

/// The keys are the host addresses through which blocks synchronise.
using ReleaseSequences = std::unordered_map<const std::byte*, ReleaseSequence>;

/// HappensBefore tracks which accesses precede each thread of one block. See PTX ISA, "Memory Consistency Model".
///
/// Two idioms that the model leaves undefined, but NVIDIA's own documents teach, also count as ordered: a fence
/// covers a release that another thread makes after a barrier, and only a cached load needs a fence after its acquire.
class HappensBefore {
public:
    HappensBefore(ReleaseSequences& sequences, std::uint64_t block, std::uint32_t threadCount)
        : m_sequences(sequences), m_block(block), m_warpCount(ceilDivide(threadCount, kWarpSize)) {}

    Epoch now() const { return m_now; }
    /// All that the block did before this epoch precedes all that it does now.
    Epoch lastBlockBarrier() const { return m_lastBlockBarrier; }
    /// Tells whether nothing else has ordered accesses since the last barrier of the whole block.
    bool isSimple() const { return m_groups.empty() && m_now == m_lastBlockBarrier; }

    /// This quick test is for an access by another thread. It may miss an order that fences give.
    bool precedesByWarpBarrier(const AccessId& accessId, std::uint32_t thread) const {
        return accessId.block == m_block && accessId.thread / kWarpSize == thread / kWarpSize &&
               accessId.epoch < m_lastWarpBarriers[thread / kWarpSize];
    }
    bool precedes(const AccessId& accessId, std::uint32_t thread, bool isCachedLoad) const;
    bool hasFences() const { return !m_groups.empty(); }
    bool hasFenced(std::uint32_t thread) const { return hasFences() && groupOf(thread).clocks[kFencedForBlock]; }

    /// At bar.arrive the threads go on, and their accesses so far are released to the threads that wait.
    void arriveAt(std::uint32_t barrier, const LaneSet& threads);
    void leaveBarrier(std::uint32_t barrier, const LaneSet& woken, const LaneSet& live);
    void syncWarp(std::uint32_t warp, std::uint32_t lanes, const LaneSet& live);

    void releaseFence(const LaneSet& threads, bool isBlockScoped);
    void acquireFence(const LaneSet& threads, bool isBlockScoped);
    /// A strong write releases what precedes the thread's last fence, and a strong read observes what was released.
    void release(std::uint32_t thread, const std::byte* address, bool isBlockScoped);
    void observe(std::uint32_t thread, const std::byte* address, bool isBlockScoped);

    /// An mbarrier or a cluster's barrier passes on these clocks. The first has all that precedes some of the threads.
    SharedClock publish(const LaneSet& threads);
    /// Returns a clock that has only one thread's own accesses.
    SharedClock publishOwn(std::uint32_t thread);
    void acquire(const LaneSet& threads, const SharedClock& clock);

private:
    enum Part : std::uint8_t {
        kKnown,
        kObservedInBlock, ///< The two observed clocks join kKnown at a fence of their scope.
        kObservedInDevice,
        kFencedForBlock, ///< The two fenced clocks hold what preceded the last fence of their scope.
        kFencedForDevice,
        kPartCount,
    };
    using ThreadClocks = std::array<SharedClock, kPartCount>;
    /// A Group is the lanes of a warp that have the same clocks. Most warps are one group.
    struct Group {
        std::uint32_t lanes = kAllLanes;
        ThreadClocks clocks;
    };

    /// A Joiner caches the last joined(), so that a run of groups with the same clocks shares one result.
    class Joiner {
    public:
        void addTo(SharedClock& clock, const SharedClock& more);

    private:
        SharedClock m_clock, m_more, m_result;
    };

    const Group& groupOf(std::uint32_t thread) const;
    void assign(std::uint32_t warp, Group group);
    void change(std::uint32_t warp, std::uint32_t lanes, auto edit);
    SparseClock pastOf(std::uint32_t warp, std::uint32_t lanes) const;
    ThreadClocks joinAll(const LaneSet& threads, bool withOwnAccesses) const;
    void share(const LaneSet& threads, const ThreadClocks& clocks);

    ReleaseSequences& m_sequences;
    std::uint64_t m_block;
    std::size_t m_warpCount;
    Epoch m_now = 0;
    Epoch m_lastBlockBarrier = 0;
    std::array<Epoch, kMaxWarps> m_lastWarpBarriers{};
    /// These are the groups of each warp. The list stays empty while only whole blocks and warps synchronise.
    std::vector<std::vector<Group>> m_groups;
    std::map<std::uint32_t, ThreadClocks> m_arrivals;                  ///< The keys are barrier numbers.
    std::unordered_map<const std::byte*, SharedClock> m_blockReleases; ///< These clocks were released at block scope.
    const ReleaseSequence* m_lastSequence = nullptr;
    SharedClock m_lastObserved;
    std::array<Joiner, 3> m_joiners;
};

} // namespace wd::sim
