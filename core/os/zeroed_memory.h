#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace wd {

/// Zeros, aligned to a page. Pages that are never touched cost nothing. Throws std::bad_alloc.
class ZeroedMemory {
public:
    ZeroedMemory() = default;
    explicit ZeroedMemory(std::size_t sizeBytes);

    std::byte* data() const { return m_data.get(); }
    std::size_t size() const { return m_data ? m_data.get_deleter().sizeBytes : 0; }
    std::span<std::byte> span() const { return {data(), size()}; }
    /// Call this for memory that will all be touched.
    void preferHugePages() const;
    /// Makes it all zeros again, and gives its pages back.
    void clear() const;

private:
    struct Unmap {
        std::size_t sizeBytes;
        void operator()(std::byte* data) const;
    };

    std::unique_ptr<std::byte, Unmap> m_data{nullptr, Unmap{0}};
};

} // namespace wd
