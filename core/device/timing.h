#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace wd {

/// SamplingEnd says why no more launches were timed.
enum class SamplingEnd : std::uint8_t {
    Single, ///< There was one launch, with no warm-up.
    Count,  ///< The requested number of samples was taken.
    Quiet,  ///< The spread is small.
    Steady, ///< The median no longer moves.
    OutOfTime,
};

/// GpuFacts holds what only a GPU and its driver know about a launch.
struct GpuFacts {
    SamplingEnd end = SamplingEnd::Single;
    bool flushedL2 = false;
    /// A large copy reads and writes at this rate. It is measured with the first kernel.
    double copyBytesPerSecond = 0;
    int registers = 0; ///< The count is per thread, and 0 if no GPU ran the kernel.
    int staticSharedBytes = 0;
    int localBytes = 0;
    int blocksPerMultiprocessor = 0;

    void serialize(auto& archive) {
        archive(end, flushedL2, copyBytesPerSecond, registers, staticSharedBytes, localBytes, blocksPerMultiprocessor);
    }
};

struct Distribution {
    double median = 0;
    double minimum = 0;
    double maximum = 0;
    double spread = 0; ///< The spread is the interquartile range.
    std::size_t count = 0;
};

/// Without samples, every field is zero.
Distribution distributionOf(std::span<const double> samples);

/// Returns nothing while more samples are worth taking.
std::optional<SamplingEnd> judgeSamples(std::span<const double> samples, double secondsSpent);

/// Returns a name for scripts, such as "quiet".
std::string_view nameOf(SamplingEnd end);
/// Returns text such as "the spread is under 1%".
std::string_view reasonFor(SamplingEnd end);
/// Returns text such as "52.31 µs" or "1.204 ms".
std::string durationText(double milliseconds);

} // namespace wd
