#include "os/zeroed_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace wd {
namespace {

// Even empty memory has an address of its own.
std::size_t mappedBytes(std::size_t sizeBytes) {
    return std::max<std::size_t>(sizeBytes, 1);
}

} // namespace

ZeroedMemory::ZeroedMemory(std::size_t sizeBytes) {
    void* data = mmap(nullptr, mappedBytes(sizeBytes), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (data == MAP_FAILED) throw std::bad_alloc();
    m_data = {static_cast<std::byte*>(data), Unmap{sizeBytes}};
}

void ZeroedMemory::preferHugePages() const {
    madvise(data(), size(), MADV_HUGEPAGE);
}

void ZeroedMemory::clear() const {
    madvise(data(), size(), MADV_DONTNEED);
}

void ZeroedMemory::Unmap::operator()(std::byte* data) const {
    munmap(data, mappedBytes(sizeBytes));
}

} // namespace wd
