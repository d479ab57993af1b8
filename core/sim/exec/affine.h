#pragma once

#include "sim/exec/lanes.h"

#include <limits>
#include <optional>

namespace wd::sim {

/// An Affine is an integer that equals `base + step · threadIdx` in every thread, and wraps as its register does. Most
/// indices and addresses have this form, so one scalar operation computes them for a whole block, and one comparison
/// checks all their bounds. With zero steps it can hold any value that all threads share.
struct Affine {
    std::uint64_t base = 0;
    std::array<std::uint64_t, 3> step{};

    bool isUniform() const { return (step[0] | step[1] | step[2]) == 0; }
    std::uint64_t at(Dim3 thread) const { return base + step[0] * thread.x + step[1] * thread.y + step[2] * thread.z; }

    Affine operator+(const Affine& other) const {
        return {base + other.base, {step[0] + other.step[0], step[1] + other.step[1], step[2] + other.step[2]}};
    }
    Affine operator*(std::uint64_t factor) const {
        return {base * factor, {step[0] * factor, step[1] * factor, step[2] * factor}};
    }
    Affine operator-(const Affine& other) const { return *this + other * UINT64_MAX; }
};

inline std::optional<Affine> product(const Affine& a, const Affine& b) {
    if (b.isUniform()) return a * b.base;
    return a.isUniform() ? std::optional(b * a.base) : std::nullopt;
}

template <class T> struct Range {
    T low;
    T high;
    std::uint64_t lowFromBase; ///< The steps add this to the base where the value is lowest.
};

/// Returns the extremes of a value read as T over a box of threads, or nothing if it wraps around inside the box.
template <class T> [[gnu::always_inline]] inline std::optional<Range<T>> rangeOf(const Affine& value, const Box& box) {
    constexpr std::int64_t kLargestStep = std::int64_t{1} << 48;
    const auto stepOf = [&](std::size_t axis) -> std::int64_t {
        return static_cast<std::make_signed_t<T>>(value.step[axis]);
    };
    const std::int64_t anyStep = stepOf(0) | stepOf(1) | stepOf(2);
    if (anyStep == 0) return Range<T>{static_cast<T>(value.base), static_cast<T>(value.base), 0};
    std::int64_t toLow = 0;
    std::int64_t toHigh = 0;
    if (anyStep > 0 && anyStep <= kLargestStep) [[likely]] {
        toLow = stepOf(0) * box.low.x + stepOf(1) * box.low.y + stepOf(2) * box.low.z;
        toHigh = stepOf(0) * box.high.x + stepOf(1) * box.high.y + stepOf(2) * box.high.z;
    } else {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::int64_t step = stepOf(axis);
            if (step > kLargestStep || step < -kLargestStep) return std::nullopt;
            toLow += step * (step < 0 ? box.high[axis] : box.low[axis]);
            toHigh += step * (step < 0 ? box.low[axis] : box.high[axis]);
        }
    }
    const auto low = static_cast<T>(value.base + static_cast<std::uint64_t>(toLow));
    const auto span = static_cast<std::uint64_t>(toHigh - toLow);
    if (span > static_cast<std::uint64_t>(std::numeric_limits<T>::max()) - static_cast<std::uint64_t>(low))
        return std::nullopt;
    return Range<T>{low, static_cast<T>(static_cast<std::uint64_t>(low) + span), static_cast<std::uint64_t>(toLow)};
}

/// Returns the quotient of a value read as T if it is the same over the whole box, as a row's number often is.
template <class T> std::optional<T> commonQuotient(const Affine& value, T divisor, const Box& box) {
    const std::optional<Range<T>> range = rangeOf<T>(value, box);
    if (!range || range->low < T{0} || divisor <= T{0}) return std::nullopt;
    const T quotient = range->low / divisor;
    return range->high - quotient * divisor < divisor ? std::optional(quotient) : std::nullopt;
}

/// Reads the value as T and extends it to 64 bits, if the result is still affine.
template <class T> [[gnu::always_inline]] inline std::optional<Affine> widened(const Affine& value, const Box& box) {
    const std::optional<Range<T>> range = rangeOf<T>(value, box);
    if (!range) return std::nullopt;
    Affine wide{static_cast<std::uint64_t>(range->low) - range->lowFromBase};
    for (std::size_t axis = 0; axis < 3; ++axis)
        wide.step[axis] = static_cast<std::uint64_t>(static_cast<std::make_signed_t<T>>(value.step[axis]));
    return wide;
}

} // namespace wd::sim
