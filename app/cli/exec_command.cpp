#include "cli/commands.h"

#include "cli/progress_line.h"
#include "workbench/program_recording.h"
#include "workbench/unoptimised_check.h"

namespace wd::cli {
namespace {

class TerminalListener : public ProgramListener {
public:
    explicit TerminalListener(ProgramReport& report) : m_report(report) {}

    void onOutput(OutputStream stream, std::string_view text) override { m_report.keepOutput(stream, text); }
    void onProgress(const Event&, double fraction) override { (*m_progress)(fraction); }
    void beforeEvent(const Event& event, worker::Client& worker) override {
        if (recorder) recorder->before(event, deviceReaderOf(worker));
        m_progress.emplace();
    }
    void afterEvent(const Event& event, const LaunchResult* result, worker::Client& worker) override {
        m_progress.reset();
        if (recorder) recorder->after(event, result, deviceReaderOf(worker));
    }

    std::optional<Recorder> recorder; ///< It is there with --capture, and for the check of the unoptimised build.

private:
    ProgramReport& m_report;
    std::optional<ProgressLine> m_progress;
};

bool isSource(const std::string& path) {
    constexpr std::array kExtensions{".cu", ".cpp", ".cc", ".cxx", ".c"};
    return std::ranges::count(kExtensions, extensionOf(path)) > 0;
}

BuiltProgram buildSources(ProgramBuildRequest& build, ProgramRequest& request, const Options& options) {
    build.options.deviceCapability = request.device.computeCapability;
    build.options.driverVersion = request.device.driverVersion;
    for (const std::string& file : options.files) {
        if (!isSource(file))
            raise(Code::Usage, fmt::format("exec takes sources or one program, and {} is no source.", file),
                  "Put the program's own arguments after --.");
        build.sources.push_back(require(readTextFile(file)));
    }
    request.sources = build.sources;
    return require(buildProgram(build));
}

BuiltProgram findBuilt(const std::string& name, const CompileOptions& options) {
    std::error_code ignored;
    const std::filesystem::path path = std::filesystem::absolute(
        std::filesystem::exists(name, ignored) ? std::filesystem::path(name) : findOnPath(name).value_or(name));
    require(openForReading(path));
    return inspectProgram(path, options);
}

} // namespace

Report execCommand(const Options& options) {
    return reportOn([&](Report& report) {
        worker::Client worker(worker::localWorker());
        worker.setWaitReport(printNotice);
        ProgramRequest request{.start = {.sharesOutput = !options.json},
                               .device = require(worker.findDevice(deviceToRunOn(options, report.findings))),
                               .options = options.run};
        if (request.device.driverFault) report.findings.push_back(*request.device.driverFault);
        const bool isBuilt = options.files.size() == 1 && !isSource(options.files.front());
        ProgramBuildRequest build{.options = options.compile};
        if (!options.captureFile.empty())
            require(checkCapturePath(options.captureFile, {options.files, options.isForced}));
        const bool isScript = isBuilt && isPythonScript(options.files.front());
        if (isScript) build.sources = {require(readTextFile(options.files.front()))};
        const BuiltProgram built = isScript  ? BuiltProgram{options.files.front()}
                                   : isBuilt ? findBuilt(options.files.front(), options.compile)
                                             : buildSources(build, request, options);
        append(report.findings, built.findings);
        if (options.compile.verbose) printNotice(built.log);
        if (hasErrors(report.findings)) return;

        request.start.environment = built.environment;
        if (!isScript) request.start.command = {built.executable.generic_string()};
        std::ranges::copy(options.programArguments, std::back_inserter(request.start.command));
        ProgramReport& program = report.program.emplace(ProgramReport{request.device});
        TerminalListener listener(program);
        if (!options.captureFile.empty())
            describeProgram(listener.recorder.emplace(options.captureLimits), build, built, request.device);
        else if (options.run.sanitize && !isBuilt)
            listener.recorder.emplace(CaptureLimits{.readBytes = 0});
        program.result =
            isScript
                ? runScript({build.sources.front(), options.python, options.compile, listener.recorder.has_value()},
                            request, worker, listener)
                : runCudaProgram(request, worker, listener);
        if (listener.recorder) checkUnoptimisedLaunches(program.result, build, request, listener.recorder->capture());
        if (options.json) report.scripts.calls = program.result.calls;
        append(report.findings, program.result.findings);
        if (!options.captureFile.empty()) saveCapture(report, listener.recorder->capture(), options);
        if (program.isOutputFull())
            report.findings.push_back(warning(
                Code::Limit,
                fmt::format("Only the first {} MiB of the output are kept.", ProgramReport::kMostOutputBytes >> 20),
                "Run it without --json."));
    });
}

} // namespace wd::cli
