#pragma once

#include "sim/exec/grid.h"
#include "sim/exec/register_file.h"
#include "sim/exec/synchronisation.h"
#include "sim/memory/prefetcher.h"
#include "sim/memory/region_cache.h"

namespace wd::sim {

/// A CallStack holds what a thread's unfinished calls have saved. It is out of any kernel's reach.
struct CallStack {
    std::vector<Pc> returnAddresses;
    std::vector<std::uint64_t> values; ///< Each call pushes its saved registers, and then the callee's number.
};

/// A Block holds the whole state of one thread block, and can be paused and resumed. Handlers work on its parts.
class Block {
public:
    enum class Pause : std::uint8_t {
        Finished,
        Busy,    ///< The block has had its turn.
        Polling, ///< The block may be waiting for another.
    };

    enum class Wait : std::uint8_t { Turn, Barrier, Warp };

    Block(Grid& owner, Cluster& ownCluster, std::uint32_t rankInCluster, ObserverHost* host);

    /// Where blocks run a row at a time, y counts their rows.
    void start(Dim3 blockIndex);
    /// Makes the block's memory as it was when it was new.
    void forgetLaunch();
    /// A fault is thrown as a Failure.
    Pause resume();
    /// Call this when the scheduler has nothing ready.
    Pause endTurn();

    const ActiveLanes& active() const { return scheduler.active(); }
    Position after(const Op& op) const { return {op.pc + 1, scheduler.depth()}; }

    /// A handler returns this to send the active threads from `op` to `target`.
    const Op* jump(const Op& op, Pc target) {
        const Op* next = &m_ops[target];
        if (next > &op) return scheduler.continueAt(target) ? next : nullptr;
        stopIfAsked(op);
        return scheduler.continueLoopAt(target) ? next : nullptr;
    }
    /// Sends `leaving` to `target`. The rest of the active threads are `staying`.
    void divert(const LaneSet& staying, const LaneSet& leaving, Pc target);
    /// Ends the active threads.
    void exit();
    void stopIfAsked(const Op& op) const {
        if (grid.mustStop()) reportTimeout(op);
    }

    /// Visits the threads that are alive and not active, with the op that they will go on with.
    void forEachWaitingBatch(const std::function<void(const Batch&, Wait)>& visit) const;

    /// Returns `op` or, inside a function of the toolkit's headers, the user's call that led there.
    const Op& blamed(const Op& op, std::uint32_t thread) const {
        return op.usersInstruction || callStacks.empty() ? op : usersCall(op, thread);
    }
    Location locate(const Op& op, std::uint32_t thread) const { return grid.program.locate(blamed(op, thread)); }
    Dim3 blockIndexOf(std::uint32_t thread) const;
    /// Puts `finding` at the op's line, with the thread as the subject of its message.
    Finding attribute(const Op& op, std::uint32_t thread, Finding finding) const;
    /// Throws the result of attribute() as a Failure.
    [[noreturn]] void fault(const Op& op, std::uint32_t thread, Finding finding) const;
    /// Call this when every thread that is alive waits, and no other block can release it.
    [[noreturn]] void reportDeadlock() const;
    /// Says why an access is not allowed, as BlockMemory::explainFault() does, but also knows what the block has done.
    Finding explainFault(ptx::Space space, std::uint64_t address, std::uint64_t sizeBytes, Direction direction) const;

    Grid& grid;
    Cluster& cluster;
    const std::uint32_t rank;      ///< This is the block's number in its cluster.
    ObserverHost* const observers; ///< A plain run has null here.
    Dim3 index;                    ///< Merged blocks have the index of the first.
    Dim3 firstThread{0, 0, 0};     ///< Where blocks run a row at a time, this is the index of the row's first thread.
    Scheduler scheduler;
    RegisterFile registers;
    BlockMemory memory;
    mutable RegionCache regions;
    Prefetcher prefetcher;
    std::array<LaneSet, 2> sidesOfBranch; ///< A branch works in these, which spares it clearing sets of its own.
    CollectiveResults results;
    Barriers barriers;
    Collectives collectives;
    std::vector<CallStack> callStacks; ///< Each thread has one, unless the kernel calls nothing.
    std::uint64_t clock = 0;
    std::optional<std::uint64_t> refusedHeapBytes; ///< malloc has had no room for this many bytes.
    std::optional<DeviceRuntimeState> deviceRuntime;

private:
    void noteExit();
    const Op& usersCall(const Op& op, std::uint32_t thread) const;
    [[noreturn]] void reportTimeout(const Op& op) const;

    const Op* m_ops;
    std::vector<Slot> m_specials;
    bool m_isNew = true;
};

} // namespace wd::sim
