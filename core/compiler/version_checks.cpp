// This part of versions.h looks at the installed toolkits.

#include "compiler/toolkit.h"
#include "compiler/versions.h"

namespace wd {
namespace {

/// Adds to the fix how to get PTX that the destination loads.
Finding withToolkitAdvice(Finding finding, const Destination& destination) {
    for (const Toolkit& toolkit : installedToolkits()) {
        if (!destination.accepts(toolkit.version)) continue;
        finding.fix += fmt::format(" {} in {} will do (--toolkit {}).", toolkit.name(), toolkit.root.string(),
                                   cudaName(toolkit.version));
        finding.quickFixes.push_back(chooseToolkitFix(toolkit));
        return finding;
    }
    finding.fix += " \"Build for\" (--build-for) says whether such a compiler can be fetched.";
    return finding;
}

Finding tooNewForDriver(ptx::Version version, int driverVersion) {
    const CudaRelease* needed = firstReleaseWith(version);
    return error(Code::PtxTooNew,
                 fmt::format("This is PTX {}, but the driver is that of CUDA {}, which loads PTX up to {}.",
                             toText(version), cudaName(driverVersion), toText(cudaRelease(driverVersion).ptx)),
                 fmt::format("Update the driver{}, or compile with CUDA {} or earlier.",
                             needed ? fmt::format(" to {} or later", needed->driverBranch) : "",
                             cudaName(driverVersion)));
}

Finding tooNewForMatlab(ptx::Version version, const MatlabRelease& matlab) {
    const CudaRelease* needed = firstReleaseWith(version);
    return warning(Code::PtxTooNew,
                   fmt::format("This is PTX {}, but MATLAB {} came with CUDA {}, which goes up to PTX {}. It loads "
                               "only where the driver is {}, and MATLAB may refuse it even there.",
                               toText(version), matlab.name, cudaName(matlab.cudaVersion),
                               toText(cudaRelease(matlab.cudaVersion).ptx),
                               needed ? fmt::format("{} or later", needed->driverBranch) : "newer"),
                   fmt::format("Compile with CUDA {} or earlier.", cudaName(matlab.cudaVersion)));
}

Finding targetTooNew(int targetNumber, const Destination& destination) {
    Finding finding = error(
        Code::TargetTooNew,
        fmt::format("The PTX targets sm_{}, but the device is sm_{}. PTX runs only on its own target and newer ones.",
                    targetNumber, destination.capability),
        fmt::format("Compile for sm_{} or older.", destination.capability));
    const Result<Toolkit> usual = chooseToolkit({.driverVersion = destination.driverVersion});
    if (const int target = usual ? newestTargetFor(targetsOf(usual->version), destination.capability) : 0) {
        finding.quickFixes.push_back(chooseTargetFix(target));
        return finding;
    }
    if (const std::string releases = releasesFor(destination.capability); !releases.empty())
        finding.fix += fmt::format(" That takes {}.", releases);
    return withToolkitAdvice(std::move(finding), destination);
}

} // namespace

Findings checkPtxFor(ptx::Version version, int targetNumber, const std::string& ptxName,
                     const Destination& destination) {
    // Nothing is known about a driver that is newer than the table.
    const auto isPast = [&](int cudaVersion) {
        return cudaVersion != 0 && cudaVersion <= cudaReleases().back().version &&
               version > cudaRelease(cudaVersion).ptx;
    };
    Findings findings;
    if (isPast(destination.driverVersion))
        findings.push_back(withToolkitAdvice(tooNewForDriver(version, destination.driverVersion), destination));
    if (const MatlabRelease* matlab = findMatlabRelease(destination.matlabRelease);
        matlab && isPast(matlab->cudaVersion))
        findings.push_back(withToolkitAdvice(tooNewForMatlab(version, *matlab), destination));
    if (destination.capability != 0 && targetNumber > destination.capability)
        findings.push_back(targetTooNew(targetNumber, destination));
    for (Finding& finding : findings) finding.where.file = ptxName;
    return findings;
}

} // namespace wd
