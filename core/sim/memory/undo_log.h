#pragma once

#include "sim/exec/observer.h"

namespace wd::sim {

/// A snapshot of the device's memory for one observed launch. It copies a region only when the launch first writes
/// there, so it must be the first observer.
class UndoLog : public Observer {
public:
    explicit UndoLog(DeviceMemory& memory) : m_memory(memory), m_heap(memory.heap.records()) {}

    /// Puts memory back as it was before the launch. It can do so any number of times.
    void restore() const;

    void onAccess(Block& block, const MemoryEvent& event) override;
    void onHeapChange(Block& block, std::uint64_t address, std::optional<std::uint64_t> sizeBytes) override;

private:
    struct Original {
        ZeroedMemory bytes;
        UnwrittenBits unwritten;
    };

    void save(const Storage& storage);

    DeviceMemory& m_memory;
    Heap::Records m_heap;
    std::vector<Original> m_originals; ///< The index is that of a region. Most have no bytes.
};

} // namespace wd::sim
