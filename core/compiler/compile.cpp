#include "compiler/compile.h"

#include "base/text.h"
#include "compiler/nvcc.h"
#include "compiler/nvrtc.h"
#include "compiler/program_paths.h"
#include "compiler/toolkit_facts.h"
#include "compiler/version_checks.h"

namespace wd {
namespace {

Compilation compileWithNvrtc(const Toolkit& toolkit, const TextFile& file, const Sources& sources) {
    static std::mutex mutex;
    static std::map<std::filesystem::path, Result<Nvrtc>> loaded;
    std::unique_lock lock(mutex);
    if (!loaded.contains(toolkit.nvrtc)) loaded.emplace(toolkit.nvrtc, Nvrtc::load(toolkit));
    const Result<Nvrtc>& nvrtc = loaded.at(toolkit.nvrtc);
    lock.unlock();
    return nvrtc ? nvrtc->compile(file, sources) : Compilation{{nvrtc.error()}};
}

/// Says which targets and which toolkits would do instead.
void adviseOnArchitecture(Finding& finding, std::span<const int> offered, const CompileOptions& options) {
    const int wanted =
        options.architecture.empty() ? options.deviceCapability : ptx::architectureNumber(options.architecture);
    if (options.architecture.empty() && !offered.empty() && wanted < offered.front()) {
        // No target of this toolkit would run on the card, so only another toolkit helps.
        finding.message += fmt::format(" That is the card's architecture, which takes {}.", releasesFor(wanted));
        finding.fix = "Compile with an older toolkit.";
        finding.quickFixes.clear();
        return offerToolkitFor(finding, {.capability = wanted, .driverVersion = options.driverVersion});
    }
    if (const std::string releases = releasesFor(wanted); !releases.empty())
        finding.message += fmt::format(" That takes {}.", releases);
    finding.fix = fmt::format("Choose one of {}.", join(offered, ", ", [](int n) { return fmt::format("sm_{}", n); }));
    finding.quickFixes.clear();
    const std::vector<Toolkit> toolkits = installedToolkits();
    const auto able = std::ranges::find_if(toolkits, [&](const Toolkit& toolkit) {
        return std::ranges::count(targetsOf(toolkit), wanted) > 0 &&
               chooseToolkit({.backend = options.backend, .toolkit = toolkit.root.generic_string()}, toolkits);
    });
    if (able != toolkits.end()) {
        finding.fix += fmt::format(" Or compile with {} in {} (--toolkit {}).", able->name(),
                                   able->root.generic_string(), cudaName(able->version));
        finding.quickFixes.push_back(chooseToolkitFix(*able));
    } else if (!releasesFor(wanted).empty()) {
        offerToolkitFor(finding, {.capability = wanted, .driverVersion = options.driverVersion});
    }
    if (offered.empty()) return;
    const int nearest = std::max(newestTargetFor(offered, wanted), offered.front());
    if (options.deviceCapability == 0 || nearest <= options.deviceCapability)
        finding.quickFixes.push_back(chooseTargetFix(nearest));
}

} // namespace

Compilation compileFile(const TextFile& file, const Sources& sources) {
    const Result<Toolkit> toolkit = chooseToolkit(sources.options);
    if (!toolkit) return {{toolkit.error()}};
    Compilation result = sources.options.backend == Backend::Nvcc || !toolkit->hasUsableNvrtc()
                             ? compileWithNvcc(*toolkit, file, sources)
                             : compileWithNvrtc(*toolkit, file, sources);
    // On Windows, the compilers end lines with CRLF or LF, and join the parts of a path with either slash.
    if (kOnWindows) result.ptx = withPlainFileDirectives(replaced(result.ptx, "\r\n", "\n"));
    // Both compilers escape a quote in a .file's path with a backslash, which neither ptxas nor the driver reads.
    result.ptx = replaced(result.ptx, R"(\")", R"(\042)");
    // CUDA 12.8 and 12.9 warn of every target before sm_75, for which they were chosen.
    std::erase_if(result.findings, [](const Finding& finding) {
        return contains(lowercase(finding.message), "architectures prior to");
    });
    for (Finding& finding : result.findings)
        if (finding.code == Code::ArchUnsupported) adviseOnArchitecture(finding, result.architectures, sources.options);

    CompileOptions used = sources.options;
    if (const int target = newestTargetFor(result.architectures, used.deviceCapability);
        used.architecture.empty() && target != 0)
        used.architecture = fmt::format("sm_{}", target);
    result.command = nvccCommand(*toolkit, file.path, used);
    return result;
}

} // namespace wd
