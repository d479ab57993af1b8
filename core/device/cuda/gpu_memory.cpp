#include "device/cuda/gpu_memory.h"

namespace wd::cuda {

DevicePointer GpuMemory::allocate(std::uint64_t sizeBytes) {
    const auto seed = static_cast<std::uint32_t>(m_allocations.size());
    Allocation allocation{
        Owned(m_driver.memFree),
        sizeBytes,
        {{{seed, -static_cast<std::int64_t>(kGuardBytes)}, {seed, static_cast<std::int64_t>(sizeBytes)}}}};
    m_driver.check(m_driver.memAlloc(allocation.memory.out(), sizeBytes + 2 * kGuardBytes));
    const DevicePointer start = allocation.memory.get() + kGuardBytes;
    m_driver.check(m_driver.memsetD8(start, 0, sizeBytes));
    for (const GuardBand& band : allocation.bands) m_driver.upload(start + band.offsetBytes, band.contents());
    m_allocations.emplace(start, std::move(allocation));
    return start;
}

void GpuMemory::setLabel(DevicePointer start, const MemoryLabel& label) {
    if (const auto found = m_allocations.find(start); found != m_allocations.end()) found->second.label = label;
}

bool GpuMemory::holds(DevicePointer address, std::uint64_t sizeBytes) const {
    const auto next = m_allocations.upper_bound(address);
    if (next == m_allocations.begin()) return false;
    const auto& [start, allocation] = *std::prev(next);
    return MemoryRange{start, allocation.sizeBytes}.holds(address, sizeBytes);
}

std::vector<MemoryRange> GpuMemory::ranges() const {
    std::vector<MemoryRange> all;
    all.reserve(m_allocations.size());
    for (const auto& [start, allocation] : m_allocations) all.push_back({start, allocation.sizeBytes});
    return all;
}

Findings GpuMemory::checkGuards() const {
    Findings findings;
    Bytes found(kGuardBytes);
    for (const auto& [start, allocation] : m_allocations)
        for (const GuardBand& band : allocation.bands) {
            m_driver.download(found, start + band.offsetBytes);
            std::optional<Finding> overrun = band.check(found, allocation.label, allocation.sizeBytes);
            if (!overrun) continue;
            findings.push_back(std::move(*overrun));
            m_driver.upload(start + band.offsetBytes, band.contents());
        }
    return findings;
}

} // namespace wd::cuda
