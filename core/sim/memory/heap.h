#pragma once

#include <cstdint>
#include <map>
#include <mutex>

namespace wd::sim {

/// What malloc and free hand out in a kernel. Its books are out of the kernel's reach. Any host thread may call it.
class Heap {
public:
    Heap(std::uint64_t address, std::uint64_t sizeBytes) : m_free{{address, sizeBytes}} {}

    /// Null where there is no room, or the alignment is no power of two.
    std::uint64_t allocate(std::uint64_t sizeBytes, std::uint64_t alignBytes);
    /// False for an address that is not allocated.
    bool release(std::uint64_t address);

private:
    using Ranges = std::map<std::uint64_t, std::uint64_t>; ///< Sizes by address.

    std::mutex m_mutex;
    Ranges m_free;
    Ranges m_allocated;
};

} // namespace wd::sim
