#include "workbench/script_run.h"

#include "caller/python/script_server.h"
#include "caller/python/support_files.h"
#include "compiler/program_toolkit.h"
#include "os/file_system.h"

#include <algorithm>

namespace wd {
namespace {

/// Leaves out what the runtime says only because a script is not a C++ program, or says in less detail.
Findings mergeFindings(Findings ofScript, const Findings& ofRuntime) {
    const bool isExplained = hasErrors(ofScript) || std::ranges::any_of(ofRuntime, [](const Finding& finding) {
                                 return finding.severity == Severity::Error && finding.code != Code::ExitStatus;
                             });
    const Findings own = ofScript;
    for (const Finding& finding : ofRuntime) {
        const bool isRepeat = std::ranges::any_of(own, [&](const Finding& other) {
            const bool isSameLine = other.where.file == finding.where.file && other.where.line == finding.where.line;
            return other.severity == Severity::Error &&
                   (finding.code == Code::ArgCount || (other.code == finding.code && isSameLine));
        });
        if (!isRepeat && finding.code != Code::Leak && !(finding.code == Code::ExitStatus && isExplained))
            ofScript.push_back(finding);
    }
    return ofScript;
}

} // namespace

ProgramResult runScript(const ScriptRun& run, ProgramRequest request, worker::Client& worker, ProgramListener& listener,
                        const std::stop_token& stop) {
    const Result<ProgramResult> outcome = attempt([&] {
        const python::SupportFiles support;
        require(writeFile(support.path("script.txt"), run.script.text));
        ProgramStart& start = request.start;
        start.command.insert(start.command.begin(), {require(python::findInterpreter(run.python)),
                                                     support.path("run_script.py"), run.script.path});
        start.environment["WARPDESK_RUNTIME_LIBRARY"] = require(findRuntimeLibrary()).generic_string();
        start.environment["WARPDESK_LOCAL_GPU"] =
            request.device.isGpu() && request.device.remote.empty() ? request.device.id : "";
        start.environment["WARPDESK_REPEATS_LAUNCHES"] = run.showsEveryLaunch ? "1" : "";
        if (!start.sharesOutput) start.environment["PYTHONUNBUFFERED"] = "1";
        if (kOnWindows && !start.sharesOutput) start.environment["PYTHONIOENCODING"] = "utf-8";
        std::error_code ignored;
        request.sources.push_back({wholePath(run.script.path).generic_string(), run.script.text});

        CompileOptions options = run.options;
        options.deviceCapability = request.device.computeCapability;
        options.driverVersion = request.device.driverVersion;
        BuildCache builds;
        python::ScriptServer server(
            options, start.folder.empty() ? std::filesystem::current_path(ignored) : start.folder, builds, stop);
        request.answer = [&](const std::string& question) {
            const std::size_t knownCount = server.check().findings.size();
            std::string answer = server.answer(question);
            for (const Finding& finding : std::span(server.check().findings).subspan(knownCount))
                listener.onFinding(finding);
            return answer;
        };
        ProgramResult result = runCudaProgram(request, worker, listener, stop);
        result.findings = mergeFindings(server.check().findings, result.findings);
        result.calls = server.check().calls;
        return result;
    });
    return outcome ? *outcome : ProgramResult{.findings = {outcome.error()}, .status = 1};
}

} // namespace wd
