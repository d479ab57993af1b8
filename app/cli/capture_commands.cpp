#include "capture/capture_file.h"
#include "capture/event_text.h"
#include "cli/commands.h"
#include "cli/progress_line.h"
#include "os/file_system.h"
#include "workbench/capture_replay.h"
#include "workbench/launch_project.h"
#include "workbench/named_sources.h"
#include "workbench/program_recording.h"

namespace wd::cli {
namespace {

/// Has the capture use the sources or the PTX among `files`, if there are any.
void useNamedSources(Capture& capture, Report& report, Options options, std::vector<std::string> files,
                     RecordedCode recorded, const DeviceInfo& device = {}) {
    options.files = std::move(files);
    std::erase_if(options.files, isCaptureFile);
    if (options.files.empty()) return;
    Report reading;
    const std::optional<BuildRequest> request = requestFrom(reading, options, BuildRequest::Goal::Run, device);
    if (!request) throw Failure(reading.findings.back());
    BuildClient compiler;
    append(report.findings, require(useSources(capture, *request, recorded, compiler)));
}

/// With --launch, the capture has only that launch.
Capture captureFrom(Report& report, const Options& options, const DeviceInfo& device = {}) {
    if (std::ranges::count_if(options.files, isCaptureFile) != 1)
        raise(Code::Usage, fmt::format("Name one file that ends in {}.", Capture::kExtension),
              "Only the sources of its kernels may follow it.");
    Capture capture = require(readCapture(*std::ranges::find_if(options.files, isCaptureFile)));
    if (options.launchNumber > 0) capture = capture.only(require(capture.findLaunch(options.launchNumber)));
    useNamedSources(capture, report, options, options.files, RecordedCode::Replace, device);
    return capture;
}

} // namespace

bool namesCapture(const Options& options) {
    return std::ranges::any_of(options.files, isCaptureFile);
}

void saveCapture(Report& report, const Capture& capture, const Options& options) {
    require(writeCapture(capture, options.captureFile));
    append(report.findings, capture.omissions());
    // Without --json, standard output is the program's alone.
    if (options.json) report.written.push_back(options.captureFile);
}

Report captureCommand(const Options& options) {
    return reportOn([&](Report& report) {
        require(checkCapturePath(options.captureFile, {options.files, options.isForced}));
        for (const std::string& source : options.files) require(openForReading(source));
        ProcessCaptureRequest request = options.process;
        request.start = {.command = options.programArguments, .sharesOutput = !options.json};
        request.limitBytes = options.captureLimits.storedBytes;
        ProgramReport& program = report.program.emplace();
        request.onOutput = [&](OutputStream stream, std::string_view text) { program.keepOutput(stream, text); };
        request.onGrown = [&](const Capture& capture) { require(writeCapture(capture, options.captureFile)); };
        ProcessCapture done = require(captureProcess(request));
        program.result = {.status = done.status, .launchCount = done.capture.launches.size()};
        report.findings = std::move(done.findings);
        if (done.capture.launches.empty()) return;
        // The capture is worth keeping even if its sources are at fault.
        if (const Result<void> named =
                attempt([&] { useNamedSources(done.capture, report, options, options.files, RecordedCode::Keep); });
            !named)
            report.findings.push_back(named.error());
        saveCapture(report, done.capture, options);
        if (!options.json)
            for (const CapturedEvent& event : done.capture.events)
                printNotice(
                    fmt::format("Recorded {}{}", titleOf(event, done.capture), sizeTextOf(event, done.capture)));
    });
}

Report replayCommand(const Options& options) {
    return reportOn([&](Report& report) {
        if (options.grid || options.block || options.cluster || options.guess || options.sharedBytes > 0 ||
            !options.arguments.empty() || !options.kernel.empty() || !options.symbols.empty() ||
            !options.constants.empty() || (!options.compile.defines.empty() && options.files.size() == 1))
            raise(Code::Usage, "A capture has its own kernels, launches and data.",
                  "Name the capture, and at most its kernels' sources. To change a launch, extract it as a project.");
        Player player;
        player.setWaitReport(printNotice);
        const DeviceInfo device = require(player.findDevice(deviceToRunOn(options, report.findings)));
        const Capture capture = captureFrom(report, options, device);
        if (!options.outputFolder.empty() && capture.launches.size() != 1)
            raise(Code::Usage, "--out-dir writes the buffers of one launch.", "Choose it with --launch.");
        const auto canReplay = [&](const CapturedLaunch& launch) {
            return capture.checkReplayable(launch).has_value();
        };
        if (std::ranges::none_of(capture.launches, canReplay) && capture.launches.size() != 1) {
            report.findings = capture.omissions();
            raise(Code::NoEntries, "The capture has no launch to replay.",
                  "Record a program that launches a kernel. For a kernel without PTX, name its source too.");
        }

        ProgressLine progress;
        const RunReport& run =
            report.run.emplace(replayCapture(capture, player, device, options.run, {}, std::ref(progress)));
        append(report.findings, run.findings);
        if (!run.hasOutputs) return;
        checkRunOutputs({}, *run.plan, options);
        collectBuffers(report, run, player, options);
    });
}

Report extractCommand(const Options& options) {
    return reportOn([&](Report& report) {
        const Capture capture = captureFrom(report, options);
        const std::filesystem::path folder = wholePath(options.outputFolder);
        BuildClient compiler;
        const LaunchProject done = require(writeLaunchProject({.capture = capture,
                                                               .folder = folder,
                                                               .sources = {capture, folder / "sources"},
                                                               .isWhole = true,
                                                               .isForced = options.isForced,
                                                               .machine = options.compile},
                                                              compiler));
        append(report.findings, done.notes);
        report.written = done.written;
    });
}

} // namespace wd::cli
