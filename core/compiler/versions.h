#pragma once

// These tables describe the releases of CUDA and MATLAB. CUDA versions are numbered as by the driver: 12.6 is 12060.

#include "base/finding.h"
#include "ptx/module.h"

namespace wd {

struct CudaRelease {
    int version = 0;
    ptx::Version ptx;     ///< The release's compilers write this version, and its driver loads none newer.
    int driverBranch = 0; ///< This is the first driver that supports the release: 560 for 560.28.
    int newestGcc = 0;
    int newestMsvc = 0; ///< This is a value of _MSC_VER.
};

struct MatlabRelease {
    std::string_view name;
    int cudaVersion = 0;
};

/// Lists the releases, the oldest first.
std::span<const CudaRelease> cudaReleases();
std::span<const MatlabRelease> matlabReleases();

/// Returns the newest known release that is not past `version`, or else the oldest.
const CudaRelease& cudaRelease(int version);
/// Returns the first release that writes or loads this PTX. It is null where the PTX is newer than all.
const CudaRelease* firstReleaseWith(ptx::Version version);
/// Takes "R2020a" in any case, with or without its R. Returns null for an unknown one.
const MatlabRelease* findMatlabRelease(std::string_view name);

/// Returns text such as "12.6".
std::string cudaName(int version);
/// Reads "12.6", "12.6.85" or "12". Returns 0 for anything else.
int parseCudaVersion(std::string_view text);

/// Returns the architectures that a release compiles for, ascending: 50 for sm_50.
std::vector<int> targetsOf(int cudaVersion);
/// Returns the newest of `targets` whose PTX a card can run, or 0.
int newestTargetFor(std::span<const int> targets, int capability);
/// Returns text such as "CUDA 11.8 or later", "CUDA 12.9 or earlier"; empty where no release has the architecture.
std::string releasesFor(int target);

/// A Destination is the machine that will load the PTX. An empty field sets no condition.
struct Destination {
    std::string matlabRelease;
    int capability = 0;
    int driverVersion = 0;

    /// Returns the newest CUDA release whose PTX suits both the driver and MATLAB; 0 where any does.
    int newestCuda() const;
    /// Returns whether that release can compile for it.
    bool accepts(int cudaVersion) const;

    bool operator==(const Destination&) const = default;
    void serialize(auto& archive) { archive(matlabRelease, capability, driverVersion); }
};

/// Reports ptx-too-new and target-too-new, with quick fixes that use the installed toolkits.
Findings checkPtxFor(ptx::Version version, int targetNumber, const std::string& ptxName,
                     const Destination& destination);

} // namespace wd
