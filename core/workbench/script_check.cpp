#include "workbench/script_check.h"

#include "caller/matlab/check.h"
#include "caller/matlab/code_base.h"
#include "caller/python/check.h"
#include "os/file_system.h"

#include <set>

namespace fs = std::filesystem;

namespace wd {
namespace {

Result<void> checkReadable(const Result<TextFile>& script) {
    if (!script) return fail(script.error());
    if (script->text.size() > matlab::kMostScriptBytes)
        return fail(Code::Limit, fmt::format("{} is larger than {} MiB.", script->path, matlab::kMostScriptBytes >> 20),
                    "Keep its data in a file of its own.", {script->path});
    if (contains(script->text, std::string_view("\0", 1)))
        return fail(Code::BadData, fmt::format("{} is not UTF-8 text.", script->path), "Save it in UTF-8.",
                    {script->path});
    return {};
}

ScriptCheck checkPath(const fs::path& path, const ScriptCheckRequest& request, BuildCache& builds,
                      const std::stop_token& stop) {
    std::error_code ignored;
    const bool isFolder = fs::is_directory(path, ignored);
    const ProjectTree tree(path, request.unsaved);
    std::set<fs::path> matlabScripts;
    std::vector<TextFile> pythonScripts;
    Findings unreadable;
    for (const fs::path& file : isFolder ? listTree(path) : std::vector{path}) {
        if (!isScript(file)) continue;
        Result<TextFile> script = tree.read(file);
        if (const Result<void> readable = checkReadable(script); !readable)
            unreadable.push_back(readable.error());
        else if (extensionOf(file) == ".m")
            matlabScripts.insert(file);
        else if (python::mayHoldKernels(script->text) || (!isFolder && contains(script->text, "__global__")))
            pythonScripts.push_back(std::move(*script));
    }
    ScriptCheck check = matlab::checkScripts(matlabScripts, tree, request.base, builds, stop);
    check.add(python::checkScripts(pythonScripts, request.python, request.base.sources.options, builds, stop));
    // A repository may keep data in a file that only looks like a script.
    for (Finding& finding : isFolder ? unreadable : std::span<Finding>()) finding.severity = Severity::Warning;
    check.addFindings(unreadable);
    if (check.calls.empty() && check.findings.empty())
        check.findings.push_back(warning(
            Code::NoEntries,
            fmt::format("{} makes no kernel with CUDAKernel, CuPy or PyCUDA, and launches none.", fileNameOf(path)),
            isFolder ? "To check CUDA sources, name their files."
                     : "Check the script or function that makes the kernel.",
            {path.generic_string()}));
    return check;
}

} // namespace

bool isScript(const fs::path& path) {
    return extensionOf(path) == ".m" || extensionOf(path) == ".py";
}

ScriptCheck checkScripts(const ScriptCheckRequest& request, BuildCache& builds, const std::stop_token& stop) {
    ScriptCheck all;
    for (const std::string& given : request.paths) all.add(checkPath(wholePath(given), request, builds, stop));
    return all;
}

} // namespace wd
