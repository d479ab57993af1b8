#include "workbench/named_sources.h"

#include "capture/event_text.h"
#include "capture/recorder.h"
#include "ptx/mangled_name.h"
#include "ptx/parser.h"
#include "workbench/program_recording.h"
#include "workbench/project_run.h"
#include "workbench/recorded_launch.h"
#include "workbench/stale_outputs.h"

#include <set>

namespace wd {
namespace {

void keepTexts(Capture& capture, const BuildRequest& request, const Build& build) {
    const auto add = [&](std::vector<CapturedText>& texts, const TextFile& file) {
        const std::string path = recordedPathOf(file.path);
        std::erase_if(capture.headers, [&](const CapturedText& text) { return text.path == path; });
        if (std::ranges::count(capture.sources, path, &CapturedText::path) == 0)
            texts.push_back({path, capture.data->add(file.text)});
    };
    capture.sources.clear();
    for (const TextFile& source : request.sources.files) add(capture.sources, source);
    for (const InputFile& input : build.inputs)
        if (const Result<TextFile> header = readTextFile(input.path)) add(capture.headers, *header);
    CompileOptions options = request.sources.options;
    adoptSurroundings(options, build.surroundings);
    capture.compilerOptions = recordedOptionWords(options);
}

} // namespace

void requestLaunched(BuildRequest& request, const Capture& capture) {
    for (const CapturedLaunch& launch : capture.launches)
        if (const ptx::MangledName name = ptx::demangle(launch.entry); std::ranges::any_of(
                request.sources.files, [&](const TextFile& file) { return contains(file.text, name.plain()); }))
            requestKernels(request, {&name.qualified, 1});
}

bool lacksVariable(const ptx::Module& module, const Capture& capture, const CapturedLaunch& launch) {
    const auto isRecorded = [&](const ptx::Variable& variable) {
        return std::ranges::any_of(launch.states, [&](const MemoryState& state) {
            return capture.memories[state.memory].name == ptx::demangle(variable.name).qualified;
        });
    };
    return std::ranges::any_of(
        module.reachFrom(*module.findFunction(launch.entry)).variables, [&](const ptx::Variable* variable) {
            return (variable->space == ptx::Space::Global || variable->space == ptx::Space::Const) &&
                   variable->initialBytes.empty() && !isRecorded(*variable);
        });
}

Result<Findings> useSources(Capture& capture, BuildRequest request, RecordedCode recorded, BuildClient& compiler,
                            const std::stop_token& stop) {
    return attempt([&] {
        request.goal = BuildRequest::Goal::Browse;
        request.sources.options.lineInfo = true;
        requestLaunched(request, capture);
        const Build build = compiler.build(request, stop);
        for (const Finding& finding : build.findings)
            if (finding.severity == Severity::Error || finding.code == Code::Stopped) throw Failure(finding);
        const auto isDefined = [&](const CapturedLaunch& launch) {
            return findLaunchedKernel(build, launch) != nullptr;
        };
        if (std::ranges::none_of(capture.launches, isDefined))
            raise(
                Code::EntryNotFound, "No kernel of the sources has the name and the parameters of a recorded launch.",
                fmt::format("Name the source of a kernel such as {}.",
                            capture.launches.empty() ? "those" : ptx::demangle(capture.launches.front().entry).full()));

        if (!request.sources.files.empty()) keepTexts(capture, request, build);
        capture.modules.push_back({build.ptx.path, capture.data->add(build.ptx.text)});
        const ptx::Module module = require(ptx::parse(build.ptx.text, build.ptx.path));
        std::vector<std::size_t> replaced;
        std::vector<std::size_t> supplied;
        for (std::size_t index = 0; index < capture.launches.size(); ++index) {
            const CapturedLaunch& launch = capture.launches[index];
            const bool hasCode = capture.modules[launch.module].whyMissing.empty();
            if (isDefined(launch) && (!hasCode || recorded == RecordedCode::Replace))
                (hasCode ? replaced : supplied).push_back(index);
        }
        // Only the recorded code knows which values a launch writes, so this comes before it is replaced.
        Findings findings = renewStaleOutputs(capture, replaced, true, stop).findings;
        replaced.insert(replaced.end(), supplied.begin(), supplied.end());
        std::set<std::string> lacking;
        for (const std::size_t index : replaced) {
            CapturedLaunch& launch = capture.launches[index];
            launch.entry = findLaunchedKernel(build, launch)->entry;
            launch.module = static_cast<std::uint32_t>(capture.modules.size() - 1);
            if (launch.whyLeftOut.empty() && lacksVariable(module, capture, launch))
                lacking.insert(shortKernelName(launch.entry));
        }
        append(findings, renewStaleOutputs(capture, supplied, false, stop).findings);
        if (!lacking.empty())
            findings.push_back(
                warning(Code::Limit,
                        fmt::format("The capture lacks the __device__ and __constant__ variables of {}, so they "
                                    "hold zeros.",
                                    join(lacking, ", ")),
                        "Build the program with PTX, and capture it again."));
        return findings;
    });
}

} // namespace wd
