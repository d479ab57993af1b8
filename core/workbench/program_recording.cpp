#include "workbench/program_recording.h"

#include "capture/capture_file.h"
#include "compiler/surroundings.h"
#include "workbench/unoptimised_check.h"

namespace wd {

Result<void> checkCapturePath(const std::filesystem::path& path, const WriteGuard& guard) {
    if (!isCaptureFile(path))
        return fail(Code::Usage, fmt::format("A capture's name ends in {}.", Capture::kExtension),
                    fmt::format("Name it {}{}.", path.stem().generic_string(), Capture::kExtension));
    if (std::error_code ignored; !std::filesystem::is_directory(std::filesystem::absolute(path).parent_path(), ignored))
        return fail(Code::FileUnwritable, fmt::format("There is no folder {}.", path.parent_path().generic_string()),
                    "Make it, or name another.");
    return guard.check(markedOutput(path, "a capture", kCaptureMark));
}

DeviceReader deviceReaderOf(worker::Client& worker, const std::stop_token& stop) {
    return {[&worker, stop](MemoryRange range) {
                return require(worker.ask(worker::ReadMemory{{range.start, range.sizeBytes}}, stop));
            },
            [&worker, stop] { return require(worker.ask(worker::DescribeHeap{}, stop)); }};
}

std::vector<std::string> recordedOptionWords(const CompileOptions& options) {
    std::vector<std::string> words;
    if (!options.architecture.empty()) words.push_back("-arch=" + options.architecture);
    for (const std::string& define : options.defines) words.push_back("-D" + define);
    for (const std::string& folder : options.includeFolders) words.push_back("-I" + recordedPathOf(folder));
    words.insert(words.end(), options.extra.begin(), options.extra.end());
    return words;
}

void describeProgram(Recorder& recorder, const ProgramBuildRequest& build, const BuiltProgram& built,
                     const DeviceInfo& device) {
    // A launch is later compiled far from the Makefile that may have given it options.
    CompileOptions options = build.options;
    if (std::ranges::any_of(build.sources, [](const TextFile& file) { return extensionOf(file.path) == ".cu"; })) {
        Sources sources{build.sources, build.unsavedHeaders, {}, options};
        InputFiles buildFiles;
        adoptSurroundings(options, {.options = inferOptions(sources, buildFiles)});
    }

    // The recorder skips those of these that are sources.
    std::vector<TextFile> headers;
    for (const InputFile& input : built.inputs) {
        const auto unsaved = std::ranges::find(build.unsavedHeaders, input.path, &TextFile::path);
        if (Result<TextFile> file = unsaved == build.unsavedHeaders.end() ? readTextFile(input.path) : *unsaved)
            headers.push_back(std::move(*file));
    }
    recorder.describeProgram(fileNameOf(built.executable), device.name, recordedOptionWords(options), build.sources,
                             headers);
}

ProgramResult buildAndRunProgram(const ProgramBuildRequest& build, ProgramRequest request, Recorder& recorder,
                                 ProgramListener& listener, const std::stop_token& stop) {
    Findings findings;
    ProgramResult result;
    const Result<void> outcome = attempt([&] {
        const BuiltProgram built = require(buildProgram(build, stop));
        findings = built.findings;
        if (built.executable.empty()) return;
        worker::Client worker(worker::localWorker());
        request.device = require(worker.findDevice(request.device.address(), stop));
        request.sources = build.sources;
        request.start.environment = built.environment;
        request.start.command.insert(request.start.command.begin(), built.executable.generic_string());
        describeProgram(recorder, build, built, request.device);
        result = runCudaProgram(request, worker, listener, stop);
        checkUnoptimisedLaunches(result, build, request, recorder.capture(), stop);
    });
    if (!outcome) findings.push_back(outcome.error());
    result.findings.insert(result.findings.begin(), findings.begin(), findings.end());
    return result;
}

ProgramResult recordScript(const ScriptRun& script, ProgramRequest request, Recorder& recorder,
                           ProgramListener& listener, const std::stop_token& stop) {
    const Result<ProgramResult> result = attempt([&] {
        worker::Client worker(worker::localWorker());
        request.device = require(worker.findDevice(request.device.address(), stop));
        describeProgram(recorder, {{script.script}}, {script.script.path}, request.device);
        return runScript(script, request, worker, listener, stop);
    });
    return result ? *result : ProgramResult{{result.error()}};
}

} // namespace wd
