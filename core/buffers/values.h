#pragma once

#include "buffers/buffer_info.h"

namespace wd {

/// Returns the shape without its axes of size 1, which have no bearing on the order.
std::vector<std::uint64_t> squeezed(std::vector<std::uint64_t> shape);
/// Returns where the cell at `place` in one order of memory lies in the other.
std::uint64_t placeInOtherOrder(std::span<const std::uint64_t> shape, std::uint64_t place, bool isFromColumnMajor);

/// Reads a buffer's bytes where they lie, as numbered values: each field of the first cell, then of the next.
class Values {
public:
    Values(const BufferInfo& info, std::span<const std::byte> bytes);
    /// Numbers the values as those of `model` are numbered, where that has the same shape in the other order.
    Values inOrderOf(const Values& model) const;

    std::uint64_t size() const { return m_size; }
    std::size_t fieldCount() const { return m_fields.size(); }
    ScalarType typeAt(std::uint64_t index) const { return m_fields[index % m_fields.size()].type; }
    std::uint64_t offsetOf(std::uint64_t index) const {
        const std::uint64_t cell = index / m_fields.size();
        return (m_isReordered ? placeInOtherOrder(m_shape, cell, !m_columnMajor) : cell) * m_cellBytes +
               m_fields[index % m_fields.size()].offsetBytes;
    }
    std::uint64_t bitsAt(std::uint64_t index) const {
        return loadBits(&m_bytes[offsetOf(index)], sizeOf(typeAt(index)));
    }
    double operator[](std::uint64_t index) const { return toDouble(typeAt(index), bitsAt(index)); }

    /// Reads every `stride`-th value from `first` on, all of which must exist. It is much faster than asking for each.
    void read(std::uint64_t first, std::uint64_t stride, std::span<double> values) const;
    /// This is a quick test for runs that hold no difference.
    bool hasSameBytes(const Values& other, std::uint64_t first, std::uint64_t count) const;
    /// Counts the values whose bits differ from those in `before`, which has the same layout.
    std::uint64_t countChanged(const Values& before, std::uint64_t first, std::uint64_t stride,
                               std::uint64_t count) const;

private:
    std::vector<CellField> m_fields;
    std::uint64_t m_cellBytes;
    std::span<const std::byte> m_bytes;
    std::uint64_t m_size;
    bool m_isUniform;                   ///< The values have one type, and follow each other with no gaps.
    std::vector<std::uint64_t> m_shape; ///< This is the squeezed shape of the cells.
    bool m_columnMajor;
    bool m_isReordered = false;
};

/// Calls `visit(first, count)` for runs that cover `size` values, each short enough to stay in the cache.
constexpr std::uint64_t kRunValues = 2048;
void forEachRun(std::uint64_t size, auto visit) {
    for (std::uint64_t first = 0; first < size; first += kRunValues) visit(first, std::min(kRunValues, size - first));
}

} // namespace wd
