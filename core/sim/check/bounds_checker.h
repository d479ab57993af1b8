#pragma once

#include "sim/check/checker.h"

namespace wd::sim {

/// Reports the faults that the interpreter finds, and holds each allocation of the heap to its own bounds.
class BoundsChecker : public Observer {
public:
    explicit BoundsChecker(const CheckContext& context) : m_observers(context.observers), m_bugs(context.bugs) {}

    bool hasOverrunHeap() const { return m_hasOverrunHeap; }

    void onFault(Block& block, const Fault& fault) override;
    void onAccess(Block& block, const MemoryEvent& event) override;

private:
    const ObserverHost& m_observers;
    BugList& m_bugs;
    bool m_hasOverrunHeap = false;
};

} // namespace wd::sim
