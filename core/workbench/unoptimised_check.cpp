#include "workbench/unoptimised_check.h"

#include "capture/event_text.h"
#include "ptx/parser.h"
#include "workbench/capture_replay.h"
#include "workbench/named_sources.h"
#include "workbench/recorded_launch.h"
#include "workbench/restricted_arguments.h"

#include <set>

namespace wd {
namespace {

/// Unoptimised code can be a hundred times slower. Its bugs mostly show in the first blocks, so its time is limited.
constexpr double kLeastCheckSeconds = 10;
constexpr double kMostSlowdown = 4;

bool isBugOfTheCode(const Finding& finding) {
    constexpr std::array kCodes{Code::OutOfBounds, Code::Misaligned,     Code::Race,    Code::Uninitialized,
                                Code::Barrier,     Code::DivisionByZero, Code::Aliasing};
    return std::ranges::count(kCodes, finding.code) > 0;
}

/// Returns the options of a check of unoptimised code, after one with `given` has taken so long.
RunOptions optionsAfter(const RunOptions& given, double takenSeconds) {
    const double mostSeconds = std::max(kLeastCheckSeconds, kMostSlowdown * takenSeconds);
    return {.timeoutSeconds = given.timeoutSeconds > 0 ? std::min(given.timeoutSeconds, mostSeconds) : mostSeconds,
            .sanitize = true};
}

Finding outOfTimeNote() {
    return {Code::Timeout, Severity::Note, "Only a part of the unoptimised build was checked in time.",
            "Check a smaller problem to cover all of it."};
}

/// Returns the bugs among `found` whose kinds are not `known`, and what says that the check was cut short.
Findings newBugsIn(const Findings& found, const Findings& known) {
    Findings bugs;
    for (Finding finding : found) {
        const auto isSame = [&](const Finding& other) {
            return other.code == finding.code && other.severity == finding.severity;
        };
        if (finding.code == Code::Stopped) bugs.push_back(finding);
        if (finding.code == Code::Timeout) bugs.push_back(outOfTimeNote());
        if (!isBugOfTheCode(finding) || std::ranges::any_of(known, isSame)) continue;
        finding.message += " Only the unoptimised build shows this.";
        bugs.push_back(std::move(finding));
    }
    return bugs;
}

/// A bug explains an expectation that is not met, so it comes first.
void addBugs(RunReport& report, const Findings& bugs) {
    const auto place = std::ranges::find(report.findings, Code::Expectation, &Finding::code);
    report.findings.insert(place, bugs.begin(), bugs.end());
}

/// UnoptimisedReplay checks a program's recorded launches with other code for their kernels.
class UnoptimisedReplay {
public:
    UnoptimisedReplay(const Capture& capture, Build build, DeviceInfo device, const RunOptions& options)
        : m_capture(capture), m_build(std::move(build)), m_device(std::move(device)), m_options(options),
          m_module(require(ptx::parse(m_build.ptx.text, m_build.ptx.path))),
          m_ptx{m_build.ptx.path, capture.data->add(m_build.ptx.text)} {}

    /// Adds to `findings`, and ends at the first error.
    void checkEachKernel(Findings& findings, const std::stop_token& stop) {
        const auto start = std::chrono::steady_clock::now();
        std::set<std::string> checked;
        std::set<std::string> leftOut;
        for (std::size_t index = 0; index < m_capture.launches.size(); ++index) {
            const CapturedLaunch& launch = m_capture.launches[index];
            const KernelSignature* kernel = findLaunchedKernel(m_build, launch);
            if (!kernel || !checked.insert(launch.entry).second) continue;
            Capture trial = m_capture.only(index);
            trial.modules = {m_ptx};
            trial.launches.front().entry = kernel->entry;
            if (!isFaithful(trial)) {
                leftOut.insert(shortKernelName(launch.entry));
                continue;
            }
            RunOptions options = m_options;
            options.timeoutSeconds -= std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
            const Findings bugs =
                options.timeoutSeconds > 0 ? bugsIn(trial, index, findings, options, stop) : Findings{outOfTimeNote()};
            append(findings, bugs);
            if (hasErrors(bugs) || !std::ranges::all_of(bugs, isBugOfTheCode)) return;
        }
        if (!leftOut.empty())
            findings.push_back({Code::Limit, Severity::Note,
                                fmt::format("Only the optimised build of {} was checked.", join(leftOut, ", ")),
                                "To check the other too, run the program with -G."});
    }

private:
    /// Recorded data cannot serve other code if it holds the addresses of functions, or if the variables differ.
    bool isFaithful(const Capture& trial) const {
        const CapturedLaunch& launch = trial.launches.front();
        const ptx::Function& entry = *m_module.findFunction(launch.entry);
        const auto isMissing = [&](const CapturedMemory& memory) {
            return memory.kind == CapturedMemory::Kind::Variable && !m_module.findVariable(memory.variable);
        };
        return trial.checkReplayable(launch) && std::ranges::none_of(trial.memories, isMissing) &&
               !lacksVariable(m_module, trial, launch) &&
               m_module.reachThroughPointersFrom(entry).functions.size() == m_module.reachFrom(entry).functions.size();
    }

    Findings bugsIn(const Capture& trial, std::size_t index, Findings known, const RunOptions& options,
                    const std::stop_token& stop) {
        const Findings found = replayCapture(trial, m_player, m_device, options, stop).findings;
        // What a replay of the recorded code shows too comes from the replay, since the program did not show it.
        if (std::ranges::any_of(newBugsIn(found, known), isBugOfTheCode))
            append(known, replayCapture(m_capture.only(index), m_player, m_device, m_options, stop).findings);
        return newBugsIn(found, known);
    }

    const Capture& m_capture;
    Build m_build;
    DeviceInfo m_device;
    RunOptions m_options;
    ptx::Module m_module;
    CapturedText m_ptx;
    Player m_player;
};

} // namespace

bool canRun(const Build& build, const RunPlan& plan) {
    return !hasErrors(build.findings) && std::ranges::all_of(plan.launches, [&](const PlannedLaunch& launch) {
        return std::ranges::count(build.entries, launch.entry) > 0;
    });
}

RunReport runAndCheck(RunPlan plan, BuildRequest request, BuildClient& compiler, Player& session,
                      const DeviceInfo& device, const std::stop_token& stop, const ProgressReport& onProgress) {
    if (!plan.options.sanitize || request.ptx || request.sources.files.empty())
        return session.run(std::move(plan), device, stop, onProgress);

    const auto halfFrom = [&](double start) {
        return [&onProgress, start](double fraction) {
            if (onProgress) onProgress(start + fraction / 2);
        };
    };
    const auto start = std::chrono::steady_clock::now();
    RunReport report = session.run(plan, device, stop, halfFrom(0));
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (report.stepsDone < plan.steps.size()) return report;

    request.sources.options.extra.emplace_back("-G");
    request.isJudged = false;
    const Build build = compiler.build(request, stop);
    if (const std::optional<Finding> aliasing = findAliasedArguments(plan, build.kernels);
        aliasing && std::ranges::count(report.findings, Code::Aliasing, &Finding::code) == 0)
        addBugs(report, {*aliasing});
    if (!canRun(build, plan) || build.ptx.text == plan.ptx.text) return report;
    plan.ptx = build.ptx;
    plan.expectations.clear();
    plan.options = optionsAfter(plan.options, taken.count());
    // Another worker runs it, so that the session keeps its outputs.
    const RunReport unoptimised = Player(session.workerCommand()).run(std::move(plan), device, stop, halfFrom(0.5));
    const Findings bugs = newBugsIn(unoptimised.findings, report.findings);
    if (hasErrors(bugs)) report.stepsDone = unoptimised.stepsDone;
    addBugs(report, bugs);
    return report;
}

void checkUnoptimisedLaunches(ProgramResult& result, const ProgramBuildRequest& build, const ProgramRequest& request,
                              const Capture& capture, const std::stop_token& stop) {
    // A program that notices its wrong result may end with a status, which a hidden bug would explain.
    const auto isBug = [](const Finding& finding) {
        return finding.code == Code::Stopped ||
               (finding.severity == Severity::Error && finding.code != Code::ExitStatus);
    };
    if (!request.options.sanitize || capture.launches.empty() || std::ranges::any_of(result.findings, isBug) ||
        std::ranges::count(build.options.extra, "-G") > 0)
        return;
    BuildRequest kernels{.goal = BuildRequest::Goal::Browse,
                         .sources = {build.sources, build.unsavedHeaders, {}, build.options},
                         .isJudged = false};
    std::erase_if(kernels.sources.files, [](const TextFile& file) { return extensionOf(file.path) != ".cu"; });
    if (kernels.sources.files.empty()) return;
    kernels.sources.options.deviceCapability = request.device.computeCapability;
    kernels.sources.options.extra.emplace_back("-G");
    requestLaunched(kernels, capture);

    const Result<void> outcome = attempt([&] {
        Build unoptimised = BuildClient().build(kernels, stop);
        for (const Finding& finding : unoptimised.findings) {
            if (finding.code == Code::NoEntries) return; // The program launches only kernels of libraries.
            if (finding.severity == Severity::Error || finding.code == Code::Stopped) throw Failure(finding);
        }
        UnoptimisedReplay(capture, std::move(unoptimised), request.device,
                          optionsAfter(request.options, result.kernelMs / 1000))
            .checkEachKernel(result.findings, stop);
    });
    if (!outcome)
        result.findings.push_back(
            outcome.error().code == Code::Stopped
                ? outcome.error()
                : Finding{Code::Limit, Severity::Note,
                          fmt::format("The unoptimised build was not checked: {:.200}", outcome.error().message),
                          "To check it, run the program with -G."});
}

} // namespace wd
