#pragma once

#include "base/finding.h"
#include "buffers/values.h"

namespace wd {

/// A value passes where it is within `absolute + relative * |expected|`, or within `ulps`. NaN equals NaN.
struct Tolerance {
    double absolute = 0;
    double relative = 0;
    std::uint64_t ulps = 0;

    bool operator==(const Tolerance&) const = default;
    void serialize(auto& archive) { archive(absolute, relative, ulps); }
};

/// Returns the tolerance that a new expectation on this buffer starts with. It has no absolute part, since that would
/// let any small value pass. It is exact if the buffer holds an integer, since one tolerance covers all the fields.
Tolerance defaultTolerance(const BufferInfo& info);

/// Measures how far one value is from the expected one. Against NaN or infinity, all three measures are at their
/// largest.
struct Deviation {
    double absolute = 0;
    double relative = 0;
    std::uint64_t ulps = 0; ///< This counts steps of the value's type. For an integer it is the difference itself.
    bool passes = true;

    bool operator==(const Deviation&) const = default;
    void serialize(auto& archive) { archive(absolute, relative, ulps, passes); }
};

Deviation deviationOf(ScalarType type, std::uint64_t bits, ScalarType expectedType, std::uint64_t expectedBits,
                      const Tolerance& tolerance);
Deviation deviationAt(const Values& values, const Values& expected, std::uint64_t index, const Tolerance& tolerance);

struct Difference {
    std::uint64_t comparedCount = 0;
    std::uint64_t differingCount = 0; ///< These values are beyond the tolerance.
    Deviation largest;                ///< Each measure is its own largest over all the values.
    /// If every differing value is a float that is only a few ULP off, this is the largest such distance. Otherwise it
    /// is 0.
    std::uint64_t roundingUlps = 0;
    // These describe the differing value that is furthest off.
    std::uint64_t worstIndex = 0;
    std::string worstValue;
    std::string worstExpected;

    bool operator==(const Difference&) const = default;
    void serialize(auto& archive) {
        archive(comparedCount, differingCount, largest, roundingUlps, worstIndex, worstValue, worstExpected);
    }
};

/// Compares the values that have the same number. Both sides have equally many.
Difference compare(const Values& values, const Values& expected, const Tolerance& tolerance);

/// Returns text such as "3 of 1024 values differ; the worst is [2, 17], 5 instead of 4".
std::string toText(const Difference& difference, const BufferInfo& info);
/// Returns text such as "absolute 1, relative 0.25, 2097152 ULP".
std::string toText(const Deviation& deviation);

/// Returns the error for a buffer that differs from its expectation. It tells rounding apart from a wrong result.
Finding unmetExpectation(std::string_view label, const BufferInfo& info, const Difference& difference,
                         const Location& where);

enum class Sought : std::uint8_t { NaN, Infinity, Difference };

/// Finds the next such value from `start` on, and wraps around at the end.
std::optional<std::uint64_t> findNext(Sought sought, const Values& values, const Values& expected,
                                      const Tolerance& tolerance, std::uint64_t start);

} // namespace wd
