#include "sim/check/bounds_checker.h"

#include "base/text.h"

namespace wd::sim {

void BoundsChecker::onFault(Block& block, const Fault& fault) {
    m_bugs.report({Code::OutOfBounds, m_observers.siteOf(block, fault.op, fault.thread)}, [&] {
        return m_bugs.about(
            block, fault.op, fault.thread,
            block.memory.explainFault(fault.space, fault.address, fault.access.sizeBytes, fault.access.direction));
    });
}

void BoundsChecker::onHeapChange(Block& block, std::uint64_t address, std::optional<std::uint64_t> sizeBytes) {
    m_heap = block.memory.storageOf(ptx::Space::Global, address).region;
    const std::uint64_t offset = address - block.grid.addresses.heapAddress();
    if (!sizeBytes) {
        m_allocations[offset].isLive = false;
        return;
    }
    m_allocations.erase(m_allocations.lower_bound(offset), m_allocations.lower_bound(offset + *sizeBytes));
    m_allocations[offset] = {*sizeBytes, true};
}

void BoundsChecker::onAccess(Block& block, const MemoryEvent& event) {
    if (event.storage.region != m_heap) return;
    event.threads.forEachThread([&](std::uint32_t thread) {
        // The heap's first allocation is at its start.
        const auto nearest = std::prev(m_allocations.upper_bound(event.offsetOf(thread)));
        const std::uint64_t offset = event.offsetOf(thread) - nearest->first;
        const Allocation allocation = nearest->second;
        if (allocation.isLive && offset + event.access.sizeBytes <= allocation.sizeBytes) return;
        m_hasOverrunHeap = true;
        m_bugs.report({Code::OutOfBounds, m_observers.siteOf(block, event.op, thread)}, [&] {
            return m_bugs.about(
                block, event.op, thread,
                error(Code::OutOfBounds,
                      fmt::format("{} byte {} of an allocation of {}{}.", event.writes() ? "writes" : "reads", offset,
                                  counted(allocation.sizeBytes, "byte"),
                                  allocation.isLive ? "" : " that has been freed"),
                      allocation.isLive ? "Check the index, and the size given to malloc or new."
                                        : "Free it only after its last use."));
        });
    });
}

} // namespace wd::sim
