#pragma once

#include "buffers/difference.h"
#include "launch/value.h"
#include "os/files.h"

#include <filesystem>
#include <map>

namespace wd {

struct PlannedBuffer {
    enum class Role : std::uint8_t {
        Buffer,
        Variable, ///< A __constant__ or __device__ one.
        Expected, ///< No kernel sees it.
    };

    /// Bytes that replace those of the recipe.
    struct Patch {
        std::uint64_t offsetBytes = 0;
        Bytes bytes;

        bool operator==(const Patch&) const = default;
    };

    BufferId id = 0;
    std::string label;        ///< "x", or "params.data".
    std::optional<int> param; ///< Where it is a whole argument, of the last launch that takes it.
    BufferRecipe recipe;
    BufferInfo info;
    std::filesystem::file_time_type modified; ///< Of a file, so that a changed one is read again.
    std::uint64_t seed = 0;
    Role role = Role::Buffer;
    std::string variable; ///< Its name in the PTX.
    /// It is a variable whose first value holds addresses. Only the device knows that value, so there is no recipe.
    bool keepsCompiledValue = false;
    std::vector<Patch> patches;
    std::vector<PackedValue::Pointer> pointers; ///< Those that it holds.
    std::vector<PlannedBuffer> sources;         ///< The buffers whose inputs its formulas read.

    bool operator==(const PlannedBuffer&) const = default;
};

/// One launch, once.
struct PlannedStep {
    std::size_t launch = 0; ///< Into RunPlan::launches.
    std::uint64_t repetition = 0;
    Geometry geometry;
    std::vector<PackedValue> arguments;
};

/// What all the steps of one of a project's launches share.
struct PlannedLaunch {
    std::string kernel; ///< Demangled.
    std::string entry;
    std::vector<std::pair<BufferId, BufferId>> swaps; ///< Each pair trades names after each step.
    std::optional<double> operations;                 ///< Of one step.
    std::optional<double> bytes;                      ///< That one step reads and writes.
    bool isReference = false;
    /// It has each buffer that the kernel may write, with the bytes of its smallest access there.
    std::map<BufferId, std::uint64_t> writtenBuffers;
};

struct PlannedExpectation {
    BufferId buffer = 0;
    BufferId expected = 0;
    Tolerance tolerance;
    Location where;
};

/// All that a run needs but the buffers' bytes, with every expression evaluated and every value laid out.
struct RunPlan {
    TextFile ptx;
    std::vector<PlannedBuffer> buffers; ///< Each at its id.
    std::vector<PlannedLaunch> launches;
    std::vector<PlannedStep> steps;
    std::vector<PlannedExpectation> expectations;
    RunOptions options;
    std::optional<BufferId> likeliestOutput;
    Findings findings; ///< The warnings and notes from planning, such as a row that a table skips.

    /// "reduce", or "launch 2 (heat), step 17".
    std::string describeStep(std::size_t step) const;
};

} // namespace wd
