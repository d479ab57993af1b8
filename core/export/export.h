#pragma once

// One launch, with its data and Warpdesk's results, as a program for another host.

#include "base/launch.h"
#include "formats/write_guard.h"
#include "signature/kernel_signature.h"

namespace wd {

enum class ExportTarget : std::uint8_t { Matlab, Mex, Cupy, Cpp };

/// The names that --to takes are in the order of ExportTarget.
inline constexpr std::array<std::string_view, 4> kExportTargetNames{"matlab", "mex", "cupy", "cpp"};

/// A buffer, or a __constant__ or __device__ variable.
struct ExportedArray {
    BufferId id = 0;
    std::string name;
    std::string symbol; ///< A variable's name in the PTX.
    BufferInfo info;
    std::vector<PackedValue::Pointer> pointers; ///< Addresses that belong in it.
    ChunkSource input;
    ChunkSource expected;
    bool isChanged = false;
    bool isAsLoaded = false;     ///< A variable whose input is what the PTX gives it.
    double typicalMagnitude = 0; ///< The median among its results that are finite and not zero.
};

struct ExportedLaunch {
    TextFile ptx;
    KernelSignature kernel;
    Geometry geometry;
    std::vector<PackedValue> arguments;
    std::vector<ExportedArray> arrays; ///< Those that the kernel cannot reach are left out of the export.
};

struct ExportReport {
    std::vector<std::string> written;
    std::string howToRun; ///< Commands, for the folder written to.
    std::string target;   ///< The oldest architecture that the export runs on, such as "sm_80".
    Findings notes;
};

/// Writes nothing unless the guard allows every file.
Result<ExportReport> writeExport(ExportTarget target, ExportedLaunch launch, const std::filesystem::path& folder,
                                 const WriteGuard& guard);

} // namespace wd
