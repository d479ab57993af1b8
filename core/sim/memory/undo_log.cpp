#include "sim/memory/undo_log.h"

namespace wd::sim {

void UndoLog::onAccess(Block&, const MemoryEvent& event) {
    if (event.writes() && event.storage.space == ptx::Space::Global) save(event.storage);
}

void UndoLog::onHeapChange(Block& block, std::uint64_t address, std::optional<std::uint64_t>) {
    save(block.memory.storageOf(ptx::Space::Global, address));
}

void UndoLog::save(const Storage& storage) {
    if (storage.index >= m_originals.size()) m_originals.resize(storage.index + 1);
    Original& original = m_originals[storage.index];
    if (original.bytes.data()) return;
    original.bytes = ZeroedMemory(storage.bytes.size());
    original.bytes.preferHugePages();
    std::ranges::copy(storage.bytes, original.bytes.data());
    if (const auto marks = m_memory.unwritten.find(storage.index); marks != m_memory.unwritten.end())
        original.unwritten = marks->second.copy();
}

void UndoLog::restore() const {
    m_memory.heap.records() = m_heap;
    for (std::size_t index = 0; index < m_originals.size(); ++index) {
        const auto& [bytes, unwritten] = m_originals[index];
        if (!bytes.data()) continue;
        std::ranges::copy(bytes.span(), m_memory.window().regions[index].host);
        if (unwritten)
            m_memory.unwritten[index] = unwritten.copy();
        else
            m_memory.unwritten.erase(index);
    }
}

} // namespace wd::sim
