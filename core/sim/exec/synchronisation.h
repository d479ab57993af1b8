#pragma once

// The two ways in which threads wait for each other: barriers across a block, and collectives within a warp.
// Both leave each thread's result in a mailbox, from which the next op collects it.

#include "sim/exec/scheduler.h"

namespace wd::sim {

class ObserverHost;

/// One warp's.
struct CollectiveResult {
    std::array<std::uint32_t, kWarpSize> values{};
    std::uint32_t flags = 0;

    void setFlags(std::uint32_t lanes, std::uint32_t trueLanes) { flags = (flags & ~lanes) | (trueLanes & lanes); }
    void notify(std::uint32_t lanes, std::uint32_t value, bool flag) {
        forEachLane(lanes, [&](std::uint32_t lane) { values[lane] = value; });
        setFlags(lanes, flag ? kAllLanes : 0);
    }
};

using CollectiveResults = std::array<CollectiveResult, kMaxWarps>;

/// PTX ISA, "bar". A thread that has exited counts as arrived.
class Barriers {
public:
    static constexpr std::uint32_t kCount = 16;

    struct Arrival {
        std::uint32_t barrier = 0;
        std::uint32_t expectedThreads = 0; ///< 0 for the whole block.
        std::uint32_t warp = 0;
        std::uint32_t lanes = 0;
        std::uint32_t trueLanes = 0;    ///< For bar.red. The mail counts them, and flags whether that is all.
        std::optional<Position> resume; ///< Nothing for bar.arrive, which does not wait.
    };

    Barriers(Scheduler& scheduler, CollectiveResults& results, ObserverHost* observers)
        : m_scheduler(scheduler), m_results(results), m_observers(observers) {}

    void reset();
    bool isIdle() const { return m_busy == 0; }
    void arrive(const Arrival& arrival);
    /// Call this when threads have exited.
    void recheck();
    /// The threads that wait, at the ops that they will go on with.
    std::vector<Batch> waiting() const;

private:
    struct Barrier {
        LaneSet arrived;
        std::uint32_t expectedThreads = 0;
        std::uint32_t trueCount = 0;
        std::uint32_t falseCount = 0;
        std::vector<Batch> waiting;
    };

    bool isComplete(const Barrier& barrier) const;
    void releaseIfComplete(std::uint32_t number);

    Scheduler& m_scheduler;
    CollectiveResults& m_results;
    ObserverHost* m_observers;
    std::array<Barrier, kCount> m_barriers;
    std::uint32_t m_busy = 0; ///< A bit for each barrier at which some thread has arrived.
};

/// What the lanes of a warp bring to a collective, besides their member masks.
struct WarpOperands {
    std::array<std::uint64_t, kWarpSize> a{};
    std::array<std::uint32_t, kWarpSize> b{};
    std::array<std::uint32_t, kWarpSize> c{};
};

/// Computes the mail of the lanes in `group`.
using Combine = void (*)(const WarpOperands& in, std::uint32_t group, CollectiveResult& out);

/// Instructions with a member mask: shfl.sync, vote.sync and the like. The members may arrive at different times,
/// and at different instructions.
class Collectives {
public:
    Collectives(Scheduler& scheduler, CollectiveResults& results, ObserverHost* observers, std::uint32_t warpCount)
        : m_scheduler(scheduler), m_results(results), m_observers(observers), m_warps(warpCount) {}

    void reset();
    /// The active threads bring `in`: a member mask, then up to three operands. Those whose group is not yet whole
    /// leave the active batch, and are made ready at `resume` later.
    void arrive(Combine combine, std::span<const LaneView> in, Position resume);
    void recheck();
    std::vector<Batch> waiting() const;

private:
    struct Warp {
        WarpOperands operands;
        std::array<std::uint32_t, kWarpSize> members{};
        std::array<Combine, kWarpSize> combine{};
        std::array<Position, kWarpSize> resume{};
        std::uint32_t waiting = 0;
    };

    /// Completes every group that is whole, and wakes its lanes but for those in `active`.
    void settle(std::uint32_t index, std::uint32_t active);

    Scheduler& m_scheduler;
    CollectiveResults& m_results;
    ObserverHost* m_observers;
    std::vector<Warp> m_warps;
    std::uint32_t m_busy = 0; ///< A bit for each warp with lanes that wait.
};

} // namespace wd::sim
