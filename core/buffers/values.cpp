#include "buffers/values.h"

#include <algorithm>

namespace wd {
namespace {

template <class T> void widen(const std::byte* from, std::uint64_t stride, std::span<double> values) {
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = static_cast<double>(loadAs<T>(from + i * stride * sizeof(T)));
}

} // namespace

std::vector<std::uint64_t> squeezed(std::vector<std::uint64_t> shape) {
    std::erase(shape, 1U);
    return shape;
}

std::uint64_t placeInOtherOrder(std::span<const std::uint64_t> shape, std::uint64_t place, bool isFromColumnMajor) {
    std::uint64_t other = 0;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const std::uint64_t size = shape[isFromColumnMajor ? i : shape.size() - 1 - i];
        other = other * size + place % size;
        place /= size;
    }
    return other;
}

Values::Values(const BufferInfo& info, std::span<const std::byte> bytes)
    : m_fields(info.cellFields()), m_cellBytes(info.cellBytes()), m_bytes(bytes),
      m_size(bytes.size() / m_cellBytes * m_fields.size()), m_isUniform(info.isUniform()),
      m_shape(squeezed(info.cellShape())), m_columnMajor(info.columnMajor) {}

Values Values::inOrderOf(const Values& model) const {
    Values view = *this;
    view.m_isReordered = m_columnMajor != model.m_columnMajor && m_shape.size() > 1 && m_shape == model.m_shape;
    view.m_isUniform &= !view.m_isReordered;
    return view;
}

void Values::read(std::uint64_t first, std::uint64_t stride, std::span<double> values) const {
    if (values.empty()) return;
    const std::byte* from = &m_bytes[offsetOf(first)];
    switch (m_isUniform ? m_fields.front().type : ScalarType::Bool) {
    case ScalarType::F32: return widen<float>(from, stride, values);
    case ScalarType::F64: return widen<double>(from, stride, values);
    case ScalarType::I32: return widen<std::int32_t>(from, stride, values);
    case ScalarType::U32: return widen<std::uint32_t>(from, stride, values);
    case ScalarType::U8: return widen<std::uint8_t>(from, stride, values);
    default:
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = (*this)[first + i * stride];
    }
}

bool Values::hasSameBytes(const Values& other, std::uint64_t first, std::uint64_t count) const {
    if (count == 0) return true;
    if (typeAt(first) != other.typeAt(first) || !m_isUniform || !other.m_isUniform) return false;
    return std::memcmp(&m_bytes[offsetOf(first)], &other.m_bytes[offsetOf(first)], count * sizeOf(typeAt(first))) == 0;
}

std::uint64_t Values::countChanged(const Values& before, std::uint64_t first, std::uint64_t stride,
                                   std::uint64_t count) const {
    if (stride == 1 && hasSameBytes(before, first, count)) return 0;
    std::uint64_t changed = 0;
    if (m_isUniform && before.m_isUniform && sizeOf(typeAt(0)) == sizeof(std::uint32_t)) {
        for (std::uint64_t at = first * sizeof(std::uint32_t); count-- > 0; at += stride * sizeof(std::uint32_t))
            changed += loadAs<std::uint32_t>(&m_bytes[at]) != loadAs<std::uint32_t>(&before.m_bytes[at]);
        return changed;
    }
    for (std::uint64_t i = first; count-- > 0; i += stride) changed += bitsAt(i) != before.bitsAt(i);
    return changed;
}

} // namespace wd
