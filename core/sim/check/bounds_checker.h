#pragma once

#include "sim/check/checker.h"

namespace wd::sim {

/// Reports the faults that the interpreter finds, and holds each allocation of the heap to its own bounds.
class BoundsChecker : public Observer {
public:
    explicit BoundsChecker(const CheckContext& context) : m_observers(context.observers), m_bugs(context.bugs) {}

    bool hasOverrunHeap() const { return m_hasOverrunHeap; }

    void onFault(Block& block, const Fault& fault) override;
    void onHeapChange(Block& block, std::uint64_t address, std::optional<std::uint64_t> sizeBytes) override;
    void onAccess(Block& block, const MemoryEvent& event) override;

private:
    struct Allocation {
        std::uint64_t sizeBytes;
        bool isLive;
    };

    const ObserverHost& m_observers;
    BugList& m_bugs;
    const Region* m_heap = nullptr;
    bool m_hasOverrunHeap = false;
    std::map<std::uint64_t, Allocation> m_allocations; ///< By offset in the heap.
};

} // namespace wd::sim
