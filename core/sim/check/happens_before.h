#pragma once

#include "sim/check/sparse_clock.h"
#include "sim/exec/synchronisation.h"

namespace wd::sim {

/// By the host address through which blocks synchronise.
using ReleaseSequences = std::unordered_map<const std::byte*, ReleaseSequence>;

/// Which deeds happen before the present point of each thread of one block. PTX ISA, "Memory Consistency Model".
///
/// Two idioms that the model leaves undefined, but NVIDIA's own documents teach, also count as ordered: a fence
/// covers a release that another thread makes after a barrier, and only a cached load needs a fence after its acquire.
class HappensBefore {
public:
    HappensBefore(ReleaseSequences& sequences, std::uint64_t block, std::uint32_t threadCount)
        : m_sequences(sequences), m_block(block), m_threadCount(threadCount) {}

    Epoch now() const { return m_now; }
    /// All that the block did before this epoch precedes all that it does now.
    Epoch lastBlockBarrier() const { return m_lastBlockBarrier; }
    /// Nothing but barriers of the whole block has ordered anything since the last of them.
    bool isSimple() const { return m_threads.empty() && m_now == m_lastBlockBarrier; }

    /// For a deed of another thread. It is quick, and may miss what fences order.
    bool plainlyPrecedes(const AccessId& accessId, std::uint32_t thread) const {
        return accessId.block == m_block && accessId.thread / kWarpSize == thread / kWarpSize &&
               accessId.epoch < m_lastWarpBarriers[thread / kWarpSize];
    }
    bool precedes(const AccessId& accessId, std::uint32_t thread, bool isCachedLoad) const;
    bool hasFences() const { return !m_threads.empty(); }
    bool hasFenced(std::uint32_t thread) const { return hasFences() && m_threads[thread][kFencedForBlock]; }

    /// bar.arrive: the threads go on, and what they have done so far is for those that wait.
    void arriveAt(std::uint32_t barrier, const LaneSet& threads);
    void leaveBarrier(std::uint32_t barrier, const LaneSet& woken, const LaneSet& live);
    void syncWarp(std::uint32_t warp, std::uint32_t lanes, const LaneSet& live);

    void releaseFence(const LaneSet& threads, bool isBlockScoped);
    void acquireFence(const LaneSet& threads, bool isBlockScoped);
    /// A strong write offers what precedes the thread's last fence, and a strong read takes note of what is offered.
    void offer(std::uint32_t thread, const std::byte* address, bool isBlockScoped);
    void observe(std::uint32_t thread, const std::byte* address, bool isBlockScoped);

private:
    enum Part : std::uint8_t {
        kKnown,
        kObservedInBlock, ///< These two become known at a fence of their scope.
        kObservedInDevice,
        kFencedForBlock, ///< These two are what preceded the last fence of their scope.
        kFencedForDevice,
        kPartCount,
    };
    using Knowledge = std::array<SharedClock, kPartCount>;

    /// joined(), for runs of threads that have the same operands and should share the result.
    class Joiner {
    public:
        void addTo(SharedClock& clock, const SharedClock& more);

    private:
        SharedClock m_clock, m_more, m_result;
    };

    Knowledge& of(std::uint32_t thread);
    SparseClock pastOf(std::uint32_t warp, std::uint32_t lanes) const;
    Knowledge pool(const LaneSet& threads, bool withOwnAccesses);
    void share(const LaneSet& threads, const Knowledge& knowledge);

    ReleaseSequences& m_sequences;
    std::uint64_t m_block;
    std::uint32_t m_threadCount;
    Epoch m_now = 0;
    Epoch m_lastBlockBarrier = 0;
    std::array<Epoch, kMaxWarps> m_lastWarpBarriers{};
    std::vector<Knowledge> m_threads;              ///< Empty until something but a whole block or warp synchronises.
    std::map<std::uint32_t, Knowledge> m_arrivals; ///< By barrier.
    std::unordered_map<const std::byte*, SharedClock> m_offers; ///< To this block, by address.
    const ReleaseSequence* m_lastSequence = nullptr;
    SharedClock m_lastHeard;
    std::array<Joiner, 3> m_joiners;
};

} // namespace wd::sim
