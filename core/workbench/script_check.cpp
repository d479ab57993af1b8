#include "workbench/script_check.h"

#include "base/text.h"
#include "os/command_text.h"
#include "signature/matlab_script.h"

namespace fs = std::filesystem;

namespace wd {
namespace {

constexpr std::uint64_t kMostScriptBytes = 4 << 20;

/// Scripts from Windows separate folders with backslashes.
std::string fileFrom(const fs::path& script, const std::string& name) {
    return (script.parent_path() / replaced(name, "\\", "/")).lexically_normal().string();
}

bool namesSource(const std::string& text) {
    const std::string extension = extensionOf(text);
    return extension.size() > 1 && isMadeOf(extension.substr(1), "");
}

CheckedCall unfollowed(const Location& place, const std::string& why, std::string fix) {
    return {.line = place.line,
            .findings = {warning(Code::Limit, fmt::format("This CUDAKernel call is not checked: {}.", why),
                                 std::move(fix), place)}};
}

CheckedCall checkCall(const ScriptCall& call, const std::string& script, BuildRequest request, BuildClient& compiler,
                      const std::stop_token& stop) {
    const Location place{script, call.line};
    if (!call.unfollowed.empty())
        return unfollowed(place, fmt::format("only running the script would tell what {} is", call.unfollowed),
                          "Assign it from a literal, or give its files to warpdesk-cli check --matlab.");
    CheckedCall checked{.line = call.line, .isFollowed = true};
    if (call.arguments.size() < 2 || call.arguments.size() > 3) {
        checked.findings = {
            error(Code::ArgCount, fmt::format("CUDAKernel takes 2 or 3 arguments, not {}.", call.arguments.size()),
                  "Give it the PTX file, the source or a prototype, and perhaps the kernel's name.", place)};
        return checked;
    }
    request.goal = BuildRequest::Goal::Run; // Without a name, the PTX must hold one kernel.
    request.matlab = request.matlab.value_or("");
    request.kernel = call.arguments.size() == 3 ? call.arguments[2] : "";
    const auto read = [&](const std::string& name) -> TextFile {
        Result<TextFile> file = readTextFile(fileFrom(script, name));
        if (!file) checked.findings.push_back(file.error());
        return file.value_or(TextFile{});
    };
    if (namesSource(call.arguments[1]))
        request.sources.files = {read(call.arguments[1])};
    else
        request.prototype = trimmed(call.arguments[1]).empty() ? "void" : call.arguments[1];
    const bool hasSource = checked.findings.empty() && !request.prototype;
    request.ptx = read(call.arguments[0]);
    if (!checked.findings.empty() && call.mayFindFilesElsewhere) {
        if (!hasSource)
            return unfollowed(place, "a file of it is not beside the script, which may make it or look elsewhere",
                              "Give its files to warpdesk-cli check --matlab.");
        request.ptx.reset();
        checked.findings = {
            {Code::FileMissing, Severity::Note,
             fmt::format("{} is not there yet, so a fresh compile of the source was checked.", call.arguments[0])}};
    }
    if (!hasErrors(checked.findings)) {
        const Build build = compiler.build(request, stop);
        append(checked.findings, build.findings);
        if (const KernelSignature* kernel = build.chosenKernel()) checked.kernel = *kernel;
    }
    for (Finding& finding : checked.findings) {
        finding.quickFixes.clear();
        // A typed prototype and the kernel's name stand in the script itself.
        if (finding.where.line == 0 || finding.where.file.empty() || finding.code == Code::EntryAmbiguous ||
            (request.prototype && (finding.param || finding.code == Code::ParamCount)))
            finding.where = place;
        else
            finding.message += fmt::format(" (For line {} of {}.)", call.line, fileNameOf(script));
    }
    return checked;
}

} // namespace

std::string CheckedCall::summary() const {
    const std::string_view verdict = !isFollowed           ? "not followed"
                                     : hasErrors(findings) ? "would fail or give wrong results"
                                                           : "sound";
    return fmt::format("line {}: {}{}", line, kernel ? kernel->name + ", " : "", verdict);
}

bool isMatlabScript(const fs::path& path) {
    return extensionOf(path) == ".m";
}

ScriptCheck checkScript(const std::string& path, const BuildRequest& base, BuildClient& compiler,
                        const std::stop_token& stop) {
    const Result<TextFile> script = readTextFile(path);
    if (!script) return {.findings = {script.error()}};
    if (script->text.size() > kMostScriptBytes)
        return {.findings = {error(Code::Limit, fmt::format("{} is larger than {} MiB.", path, kMostScriptBytes >> 20),
                                   "Keep its data in a file of its own.", {path})}};
    if (contains(script->text, std::string_view("\0", 1)))
        return {.findings = {error(Code::BadData, fmt::format("{} is not UTF-8 text.", path),
                                   "Save it as a .m file in UTF-8.", {path})}};
    ScriptCheck check;
    for (const ScriptCall& call : findKernelCalls(*script)) {
        if (stop.stop_requested()) break;
        append(check.findings, check.calls.emplace_back(checkCall(call, path, base, compiler, stop)).findings);
    }
    if (check.calls.empty())
        check.findings.push_back(warning(Code::NoEntries,
                                         fmt::format("{} has no call of parallel.gpu.CUDAKernel.", path),
                                         "Check the script or function that makes the kernel.", {path}));
    return check;
}

} // namespace wd
