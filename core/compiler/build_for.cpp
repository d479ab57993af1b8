#include "compiler/build_for.h"

#include "base/text.h"
#include "compiler/cards.h"
#include "compiler/wheels.h"

namespace fs = std::filesystem;

namespace wd {
namespace {

/// NVIDIA publishes NVRTC as a wheel for these releases before 13. The newest comes first.
constexpr std::array kFetchable{12090, 12080, 12060, 12050, 12040, 12030, 12020, 12010, 12000, 11080, 11070};
constexpr int kFirstWithCcclWheel = 11080;
/// This is nvcc's default from CUDA 11 to 12.9, and so the target if no card is named.
constexpr int kUsualTarget = 52;

/// Reads a driver's own number, or its CUDA release.
int readDriver(std::string_view text) {
    const std::string number(trimmed(replaced(replaced(lowercase(text), "driver", ""), "cuda", "")));
    const int branch = parseNumber<int>(number.substr(0, number.find('.'))).value_or(0);
    int version = parseCudaVersion(number);
    if (version == 0 && branch < 1000)
        for (const CudaRelease& release : cudaReleases())
            if (release.driverBranch <= branch) version = release.version;
    return version < cudaReleases().front().version || version >= 30000 ? 0 : version;
}

/// Returns the CUDA release of the last driver for a card that drivers no longer support, or else 0.
int lastDriverFor(int capability) {
    if (capability == 0 || capability >= 50) return 0;
    return capability < 20 ? 6050 : capability < 30 ? 9010 : 11040;
}

std::string describe(const Destination& destination) {
    std::vector<std::string> parts;
    if (const MatlabRelease* matlab = findMatlabRelease(destination.matlabRelease))
        parts.push_back(fmt::format("MATLAB {} (CUDA {})", matlab->name, cudaName(matlab->cudaVersion)));
    if (destination.capability != 0) parts.push_back(fmt::format("an sm_{} card", destination.capability));
    if (destination.driverVersion != 0)
        parts.push_back(fmt::format("a driver for CUDA {}", cudaName(destination.driverVersion)));
    return parts.empty() ? "any destination" : join(parts, " with ");
}

BuildPlan planWith(const Destination& destination, int cudaVersion, const fs::path& root) {
    const std::vector<int> targets = targetsOf(cudaVersion);
    const int target = newestTargetFor(targets, destination.capability == 0 ? kUsualTarget : destination.capability);
    return {destination, cudaVersion, root.string(), fmt::format("sm_{}", std::max(target, targets.front()))};
}

Finding nothingFits(const Destination& destination) {
    const int newest = destination.newestCuda();
    std::string fix =
        fmt::format("Install the CUDA toolkit {} from NVIDIA, with a host compiler that it accepts.", cudaName(newest));
    Destination withoutMatlab = destination;
    withoutMatlab.matlabRelease.clear();
    if (!destination.matlabRelease.empty() && withoutMatlab.accepts(kFetchable.back()))
        fix += fmt::format(" Or name that machine's driver in place of the release: it is the driver that compiles "
                           "PTX, so with driver {} or later MATLAB may load newer PTX too.",
                           cudaRelease(kFetchable.back()).driverBranch);
    return error(Code::ToolkitMissing,
                 fmt::format("No toolkit fits {}. That takes CUDA {} or earlier; none is installed, and the oldest "
                             "NVRTC that can be fetched is {}.",
                             describe(destination), cudaName(newest), cudaName(kFetchable.back())),
                 fix);
}

CommandLine wheelsOf(int cudaVersion) {
    CommandLine wheels;
    for (const std::string_view part : {"nvrtc", "runtime", "nvcc", "cccl"})
        if (part != "cccl" || cudaVersion >= kFirstWithCcclWheel)
            wheels.push_back(fmt::format("nvidia-cuda-{}-cu{}=={}.*", part, cudaVersion / 1000, cudaName(cudaVersion)));
    return wheels;
}

} // namespace

Result<Destination> readDestination(const DestinationText& text) {
    const MatlabRelease* matlab = findMatlabRelease(trimmed(text.matlabRelease));
    Destination destination{matlab ? std::string(matlab->name) : "", capabilityOf(trimmed(text.card)),
                            readDriver(text.driver)};
    if (!matlab && !trimmed(text.matlabRelease).empty())
        return fail(
            Code::Usage, fmt::format("{} is not a MATLAB release that Warpdesk knows.", text.matlabRelease),
            fmt::format("Name one from {} to {}.", matlabReleases().front().name, matlabReleases().back().name));
    if (destination.capability == 0 && !trimmed(text.card).empty())
        return fail(Code::Usage, fmt::format("{} is not a card that Warpdesk knows.", text.card),
                    "Give its compute capability, such as 5.0. MATLAB's gpuDevice shows it.");
    if (destination.driverVersion == 0 && !trimmed(text.driver).empty())
        return fail(Code::Usage, fmt::format("{} is not a driver's version.", text.driver),
                    "Give either number that nvidia-smi shows, such as 535.104 or 12.2.");
    return destination;
}

Result<Destination> readDestination(std::string_view list) {
    DestinationText text;
    const std::string parts = replaced(replaced(list, " with a ", ","), " with ", ",");
    for (const std::string_view untrimmed : split(parts, ',')) {
        const std::string part(trimmed(replaced(lowercase(untrimmed), "matlab", "")));
        if (part.empty()) continue;
        const bool isRelease = part.starts_with("r20") || findMatlabRelease(part) != nullptr;
        const bool isDriver = part.starts_with("driver") || part.starts_with("cuda");
        std::string& field = isRelease ? text.matlabRelease : isDriver ? text.driver : text.card;
        if (!field.empty())
            return fail(Code::Usage, fmt::format("{} and {} are two of a kind.", field, trimmed(untrimmed)),
                        "Name one release, one card and one driver, the oldest of each. A driver is written as "
                        "\"driver 535\".");
        field = isRelease ? part : std::string(trimmed(untrimmed));
    }
    return readDestination(text);
}

std::string BuildPlan::summary() const {
    std::string text = fmt::format("For {}, compile with CUDA {} for {}, which gives PTX {}.", describe(destination),
                                   cudaName(cudaVersion), architecture, toText(cudaRelease(cudaVersion).ptx));
    if (destination.driverVersion == 0)
        text += fmt::format(" The driver there must be {} or later.",
                            firstReleaseWith(cudaRelease(cudaVersion).ptx)->driverBranch);
    if (!toolkitRoot.empty()) return fmt::format("{} That toolkit is in {}.", text, toolkitRoot);
    return text +
           " That NVRTC is not installed. It can be fetched with pip from NVIDIA's wheels, under NVIDIA's licence.";
}

Result<BuildPlan> planBuild(const Destination& destination, std::span<const Toolkit> toolkits) {
    Destination bounded = destination;
    if (bounded.driverVersion == 0) bounded.driverVersion = lastDriverFor(bounded.capability);
    for (const Toolkit& toolkit : toolkits)
        if (toolkit.version != 0 && (toolkit.hasUsableNvrtc() || !toolkit.nvcc.empty()) &&
            bounded.accepts(toolkit.version))
            return planWith(bounded, toolkit.version, toolkit.root);
    for (const int version : kFetchable)
        if (bounded.accepts(version)) return planWith(bounded, version, {});
    if (bounded.newestCuda() != 0 && bounded.accepts(bounded.newestCuda())) return fail(nothingFits(bounded));
    return fail(Code::ArchUnsupported,
                fmt::format("No toolkit fits {}: the card needs {}, and none of those is installed or can be fetched.",
                            describe(bounded), releasesFor(bounded.capability)),
                "Install that toolkit from NVIDIA, or use a newer card.");
}

Result<BuildPlan> fetchToolkit(BuildPlan plan, const Machine& machine) {
    if (!plan.toolkitRoot.empty()) return plan;
    const fs::path folder = spareToolkitsFolder(machine) / ("cuda-" + cudaName(plan.cudaVersion));
    return installWheels(wheelsOf(plan.cudaVersion), folder, machine).map([&](const Toolkit& toolkit) {
        plan.toolkitRoot = toolkit.root.string();
        return plan;
    });
}

} // namespace wd
