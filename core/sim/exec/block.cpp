#include "sim/exec/block.h"

#include "sim/exec/cluster.h"
#include "sim/exec/observer_host.h"
#include "sim/exec/special_registers.h"

#include <utility>

namespace wd::sim {

Block::Block(Grid& owner, Cluster& ownCluster, std::uint32_t rankInCluster, ObserverHost* host)
    : grid(owner), cluster(ownCluster), rank(rankInCluster), observers(host), scheduler(grid.program, grid.shape),
      registers(grid.program, grid.shape, scheduler.active()),
      memory(grid.addresses, grid.program.stackBytes, grid.shape.threadCount), regions(memory, grid.program.ops.size()),
      barriers(scheduler, results, observers), collectives(scheduler, results, observers, grid.shape.warpCount),
      callStacks(grid.program.routines.size() > 1 ? grid.shape.threadCount : 0), m_ops(grid.program.ops.data()) {
    for (Slot slot = 0; slot < grid.program.slots.size(); ++slot)
        if (grid.program.slots[slot].special) m_specials.push_back(slot);
}

void Block::start(Dim3 blockIndex) {
    index = blockIndex;
    if (const std::uint32_t slices = grid.shape.slicesPerBlock; slices > 1) {
        const std::uint32_t row = index.y % slices;
        index.y /= slices;
        firstThread = {0, row % grid.geometry.block.y, row / grid.geometry.block.y};
    }
    clock = 0;
    refusedHeapBytes.reset();
    deviceRuntime.reset();
    scheduler.reset(grid.program.routines.front().start,
                    std::min(grid.shape.mergedBlocks, grid.geometry.grid.x - index.x));
    registers.reset();
    barriers.reset();
    collectives.reset();
    for (CallStack& stack : callStacks) {
        stack.returnAddresses.clear();
        stack.values.clear();
    }
    for (const Slot slot : m_specials) {
        const SpecialRegister& special = *grid.program.slots[slot].special;
        if (special.ofBlock) {
            registers.write(slot, special.ofBlock(*this));
        } else if (m_isNew) {
            const LaneTarget lanes = registers.writeLanes(slot);
            grid.shape.allThreads.forEachThread(
                [&](std::uint32_t thread) { lanes.set(thread, special.ofThread(thread)); });
        }
    }
    m_isNew = false;
    if (observers) observers->start(*this);
}

void Block::forgetLaunch() {
    memory.clear();
    regions.clear();
}

Block::Pause Block::resume() {
    if (observers) return observers->resume(*this);
    while (const std::optional<Pc> pc = scheduler.activateNext())
        for (const Op* op = &m_ops[*pc]; op; op = op->run(*this, *op)) prefetcher.advance();
    return endTurn();
}

Block::Pause Block::endTurn() {
    if (scheduler.live().empty()) return Pause::Finished;
    const bool hasPolled = scheduler.hasPolled();
    scheduler.recallYielded();
    return hasPolled ? Pause::Polling : Pause::Busy;
}

void Block::divert(const LaneSet& staying, const LaneSet& leaving, Pc target) {
    // Threads that only have their exit before them leave now, so that the rest need not spare their registers.
    if (!m_ops[target].exits) return scheduler.divert(staying, leaving, target);
    scheduler.retire(staying, leaving);
    noteExit();
}

void Block::exit() {
    scheduler.retireActive();
    noteExit();
}

void Block::noteExit() {
    barriers.recheck();
    collectives.recheck();
    cluster.recheck(*this);
}

void Block::forEachWaitingBatch(const std::function<void(const Batch&, Wait)>& visit) const {
    for (const Batch& batch : scheduler.ready()) visit(batch, Wait::Turn);
    for (const Batch& batch : scheduler.yielded()) visit(batch, Wait::Turn);
    for (const Batch& batch : barriers.waiting()) visit(batch, Wait::Barrier);
    for (const Batch& batch : cluster.waitingIn(*this)) visit(batch, Wait::Barrier);
    for (const Batch& batch : collectives.waiting()) visit(batch, Wait::Warp);
}

const Op& Block::usersCall(const Op& op, std::uint32_t thread) const {
    const std::vector<Pc>& calls = callStacks[thread].returnAddresses;
    const auto call = std::find_if(calls.rbegin(), calls.rend(), [&](Pc pc) { return m_ops[pc].usersInstruction; });
    return call == calls.rend() ? op : m_ops[*call];
}

Dim3 Block::blockIndexOf(std::uint32_t thread) const {
    return {index.x + (grid.shape.mergedBlocks > 1 ? grid.shape.threadIndex(thread).z : 0), index.y, index.z};
}

Finding Block::attribute(const Op& op, std::uint32_t thread, Finding finding) const {
    Dim3 threadIndex = grid.shape.threadIndex(thread);
    const Dim3 blockIndex = blockIndexOf(thread);
    if (grid.shape.mergedBlocks > 1) threadIndex.z = 0;
    threadIndex = {threadIndex.x, threadIndex.y + firstThread.y, threadIndex.z + firstThread.z};
    finding.message = fmt::format("Thread {} of block {} {}", toText(threadIndex), toText(blockIndex), finding.message);
    finding.where = locate(op, thread);
    if (!finding.occurrence) finding.occurrence = Occurrence();
    finding.occurrence->block = grid.geometry.grid.indexOf(blockIndex);
    finding.occurrence->thread = static_cast<std::uint32_t>(grid.geometry.block.indexOf(threadIndex));
    return finding;
}

void Block::fault(const Op& op, std::uint32_t thread, Finding finding) const {
    throw Failure(attribute(op, thread, std::move(finding)));
}

Finding Block::explainFault(ptx::Space space, std::uint64_t address, std::uint64_t sizeBytes,
                            Direction direction) const {
    Finding finding = memory.explainFault(space, address, sizeBytes, direction);
    const bool isGlobal = space == ptx::Space::Global || space == ptx::Space::Generic;
    if (!refusedHeapBytes || !isGlobal || address > *refusedHeapBytes) return finding;
    finding.message =
        fmt::format("{} through a null pointer, after malloc or new found no room on the heap for {} bytes.",
                    direction == Direction::Read ? "reads" : "writes", *refusedHeapBytes);
    finding.fix =
        "All threads share one heap, of 8 MiB by default. Test the pointer, free what is no longer needed, or "
        "take the memory from a buffer.";
    return finding;
}

void Block::reportTimeout(const Op& op) const {
    throw Failure(
        grid.timeoutAt(active().set.empty() ? grid.program.locate(op) : locate(op, active().set.firstThread())));
}

void Block::reportDeadlock() const {
    const bool inWarp = !collectives.waiting().empty();
    const Batch waiting = (inWarp                       ? collectives.waiting()
                           : barriers.waiting().empty() ? cluster.waitingIn(*this)
                                                        : barriers.waiting())
                              .front();
    if (const Op& op = m_ops[waiting.at.pc - 1]; op.instruction->name() == "wgmma")
        fault(op, waiting.threads.firstThread(),
              error(Code::Barrier, "waits here for warps of its warpgroup that never come.",
                    "Have all 128 threads of the warpgroup execute each wgmma instruction."));
    fault(m_ops[waiting.at.pc - 1], waiting.threads.firstThread(),
          inWarp ? error(Code::Barrier, "waits here for lanes of its warp that never come.",
                         "Name in the mask exactly the lanes that execute this call.")
                 : error(Code::Barrier, "waits at this barrier for threads that never come.",
                         "Have every thread that the barrier counts reach it."));
}

} // namespace wd::sim
