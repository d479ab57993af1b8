#include "buffers/difference.h"

#include <algorithm>
#include <cmath>

namespace wd {
namespace {

/// Returns a number that grows by one from each value of the type to the next.
std::uint64_t rankOf(ScalarType type, std::uint64_t bits) {
    constexpr std::uint64_t kZero = std::uint64_t{1} << 63;
    const std::uint64_t sign = std::uint64_t{1} << (8 * sizeOf(type) - 1);
    if (!isFloat(type)) return isSignedInteger(type) ? bits ^ sign : bits;
    return (bits & sign) != 0 ? kZero - (bits ^ sign) : kZero + bits;
}

std::uint64_t stepsBetween(ScalarType type, std::uint64_t a, std::uint64_t b) {
    return std::max(rankOf(type, a), rankOf(type, b)) - std::min(rankOf(type, a), rankOf(type, b));
}

/// Returns how many ULP still count as rounding. Most of CUDA's maths functions are within 4 ULP. The 16-bit types are
/// so coarse that more than 2 ULP would hide real errors.
std::uint64_t roundingLimitUlps(ScalarType type) {
    return !isFloat(type) ? 0 : sizeOf(type) == 2 ? 2 : 8;
}

std::optional<std::uint64_t> findInRun(Sought sought, const Values& values, const Values& expected,
                                       const Tolerance& tolerance, std::uint64_t first, std::uint64_t count) {
    if (sought == Sought::Difference) {
        if (values.hasSameBytes(expected, first, count)) return std::nullopt;
        for (std::uint64_t i = first; i < first + count; ++i)
            if (!deviationAt(values, expected, i, tolerance).passes) return i;
        return std::nullopt;
    }
    std::array<double, kRunValues> run;
    values.read(first, 1, std::span(run).first(count));
    for (std::uint64_t i = 0; i < count; ++i)
        if (sought == Sought::NaN ? std::isnan(run[i]) : std::isinf(run[i])) return first + i;
    return std::nullopt;
}

} // namespace

Tolerance defaultTolerance(const BufferInfo& info) {
    Tolerance tolerance;
    for (const CellField& field : info.cellFields()) {
        if (!isFloat(field.type)) return {};
        if (sizeOf(field.type) == 2)
            tolerance.ulps = roundingLimitUlps(field.type);
        else
            tolerance.relative = std::max(tolerance.relative, field.type == ScalarType::F32 ? 1e-5 : 1e-12);
    }
    return tolerance;
}

Deviation deviationOf(ScalarType type, std::uint64_t bits, ScalarType expectedType, std::uint64_t expectedBits,
                      const Tolerance& tolerance) {
    if (type == expectedType && bits == expectedBits) return {};
    const double value = toDouble(type, bits);
    const double expected = toDouble(expectedType, expectedBits);
    if (!std::isfinite(value) || !std::isfinite(expected)) {
        if (value == expected || (std::isnan(value) && std::isnan(expected))) return {};
        return {INFINITY, INFINITY, UINT64_MAX, false};
    }
    Deviation deviation{std::abs(value - expected)};
    if (isFloat(type) || type == expectedType)
        deviation.ulps = stepsBetween(type, bits, type == expectedType ? expectedBits : fromDouble(type, expected));
    else
        deviation.ulps = static_cast<std::uint64_t>(std::min(std::ceil(deviation.absolute), 0x1p63));
    // An expected value that the type cannot hold would become infinity, which is one step past the largest value.
    if (isFloat(type) && type != expectedType && std::isinf(toDouble(type, fromDouble(type, expected))))
        deviation.ulps = UINT64_MAX;
    // A double cannot tell neighbouring 64-bit integers apart.
    if (!isFloat(type) && type == expectedType) deviation.absolute = static_cast<double>(deviation.ulps);
    deviation.relative = deviation.absolute == 0 ? 0 : deviation.absolute / std::abs(expected);
    deviation.passes = deviation.absolute <= tolerance.absolute + tolerance.relative * std::abs(expected) ||
                       deviation.ulps <= tolerance.ulps;
    return deviation;
}

Deviation deviationAt(const Values& values, const Values& expected, std::uint64_t index, const Tolerance& tolerance) {
    return deviationOf(values.typeAt(index), values.bitsAt(index), expected.typeAt(index), expected.bitsAt(index),
                       tolerance);
}

Difference compare(const Values& values, const Values& expected, const Tolerance& tolerance) {
    Difference difference{.comparedCount = values.size()};
    double worst = -1;
    bool isRounding = true;
    forEachRun(values.size(), [&](std::uint64_t first, std::uint64_t count) {
        if (values.hasSameBytes(expected, first, count)) return;
        for (std::uint64_t i = first; i < first + count; ++i) {
            const Deviation deviation = deviationAt(values, expected, i, tolerance);
            Deviation& largest = difference.largest;
            largest = {std::max(largest.absolute, deviation.absolute), std::max(largest.relative, deviation.relative),
                       std::max(largest.ulps, deviation.ulps), largest.passes && deviation.passes};
            if (deviation.passes) continue;
            ++difference.differingCount;
            isRounding = isRounding && deviation.ulps <= roundingLimitUlps(values.typeAt(i));
            difference.roundingUlps = isRounding ? std::max(difference.roundingUlps, deviation.ulps) : 0;
            if (deviation.absolute > worst) std::tie(worst, difference.worstIndex) = std::pair(deviation.absolute, i);
        }
    });
    if (const std::uint64_t index = difference.worstIndex; difference.differingCount > 0) {
        difference.worstValue = toText(values.typeAt(index), values.bitsAt(index));
        difference.worstExpected = toText(expected.typeAt(index), expected.bitsAt(index));
    }
    return difference;
}

std::string toText(const Difference& difference, const BufferInfo& info) {
    if (difference.differingCount == 0)
        return fmt::format("{} {}",
                           difference.comparedCount == 1 ? "the value agrees"
                                                         : fmt::format("all {} values agree", difference.comparedCount),
                           difference.largest.absolute == 0 ? "exactly" : "within the tolerance");
    return fmt::format(
        "{} of {} values differ{}{}; the worst is {}, {} instead of {}", difference.differingCount,
        difference.comparedCount, difference.differingCount == 1 ? "s" : "",
        difference.roundingUlps > 0 ? fmt::format(" only by rounding (at most {} ULP)", difference.roundingUlps) : "",
        info.indexText(difference.worstIndex), difference.worstValue, difference.worstExpected);
}

std::string toText(const Deviation& deviation) {
    if (deviation.ulps == UINT64_MAX && std::isinf(deviation.absolute)) return "not finite";
    return fmt::format("absolute {:.3g}, relative {:.3g}, {} ULP", deviation.absolute, deviation.relative,
                       deviation.ulps);
}

Finding unmetExpectation(std::string_view label, const BufferInfo& info, const Difference& difference,
                         const Location& where) {
    const std::string text = toText(difference, info);
    if (difference.roundingUlps > 0)
        return error(Code::Expectation, fmt::format("{} is not exactly as expected: {}.", label, text),
                     fmt::format("Rounding is not a fault of the kernel. To accept it, give the expectation a "
                                 "tolerance of {0} ULP (ulps = {0}).",
                                 difference.roundingUlps),
                     where);
    const std::vector<CellField> fields = info.cellFields();
    const bool isContinuous =
        isFloat(fields[difference.worstIndex % fields.size()].type) && std::isfinite(difference.largest.absolute);
    return error(
        Code::Expectation, fmt::format("{} is not as expected: {}.", label, text),
        fmt::format("Correct the kernel or the expectation. The largest errors are {}.{}", toText(difference.largest),
                    isContinuous ? " If a long sum or a result near zero explains them, widen the tolerance." : ""),
        where);
}

std::optional<std::uint64_t> findNext(Sought sought, const Values& values, const Values& expected,
                                      const Tolerance& tolerance, std::uint64_t start) {
    start = std::min(start, values.size());
    for (const auto& [begin, end] : {std::pair(start, values.size()), std::pair(std::uint64_t{0}, start)})
        for (std::uint64_t first = begin; first < end; first += kRunValues)
            if (const auto found =
                    findInRun(sought, values, expected, tolerance, first, std::min(kRunValues, end - first)))
                return found;
    return std::nullopt;
}

} // namespace wd
