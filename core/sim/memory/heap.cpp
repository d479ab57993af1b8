#include "sim/memory/heap.h"

#include "base/bytes.h"

#include <algorithm>

namespace wd::sim {

std::uint64_t Heap::allocate(std::uint64_t sizeBytes, std::uint64_t alignBytes) {
    constexpr std::uint64_t kGrainBytes = 16;
    if (!std::has_single_bit(alignBytes)) return 0;
    const std::scoped_lock lock(m_mutex);
    const auto fit = std::ranges::find_if(m_free, [&](const auto& range) {
        const std::uint64_t gapBytes = alignUp(range.first, alignBytes) - range.first;
        return gapBytes < range.second && sizeBytes <= range.second - gapBytes;
    });
    if (fit == m_free.end()) return 0;
    const auto [start, roomBytes] = *fit;
    const std::uint64_t address = alignUp(start, alignBytes);
    const std::uint64_t end = address + std::max(alignUp(sizeBytes, kGrainBytes), kGrainBytes);
    m_free.erase(fit);
    if (address > start) m_free.emplace(start, address - start);
    if (end < start + roomBytes) m_free.emplace(end, start + roomBytes - end);
    m_allocated.emplace(address, end - address);
    return address;
}

bool Heap::release(std::uint64_t address) {
    const std::scoped_lock lock(m_mutex);
    auto allocation = m_allocated.extract(address);
    if (!allocation) return false;
    const auto joinWithNext = [&](Ranges::iterator range) {
        if (const auto next = m_free.extract(range->first + range->second)) range->second += next.mapped();
    };
    const auto freed = m_free.insert(std::move(allocation)).position;
    joinWithNext(freed);
    if (freed != m_free.begin()) joinWithNext(std::prev(freed));
    return true;
}

} // namespace wd::sim
