#include "compiler/visual_studio.h"

#include "base/text.h"
#include "os/file_system.h"
#include "os/files.h"

#include <nlohmann/json.hpp>

#include <map>

namespace fs = std::filesystem;

namespace wd {
namespace {

constexpr auto kUsualStudios = std::to_array<std::string_view>({
    "$ProgramFiles/Microsoft Visual Studio/*/*",
    "$ProgramFiles(x86)/Microsoft Visual Studio/*/*",
    "$ProgramFiles(x86)/Microsoft Visual Studio 1*",
});

/// vswhere is asked once, because every failed compile looks for a host compiler.
std::string askVswhere(const Machine& machine) {
    static std::mutex mutex;
    static std::map<fs::path, std::string> answers;
    const std::vector<fs::path> found =
        machine.find("$ProgramFiles(x86)/Microsoft Visual Studio/Installer/vswhere.exe");
    if (found.empty()) return {};
    const std::scoped_lock lock(mutex);
    const auto [answer, isNew] = answers.try_emplace(found.front());
    if (isNew)
        answer->second =
            runProgram({found.front().generic_string(), "-products", "*", "-prerelease", "-utf8", "-format", "text"})
                .text;
    return answer->second;
}

/// Lists the folders of every edition. One may come more than once.
std::vector<fs::path> findStudios(const Machine& machine, std::string_view vswhereOutput) {
    std::vector<fs::path> studios;
    const auto add = [&](std::string_view folder) { studios.emplace_back(replaced(folder, "\\", "/")); };
    constexpr std::string_view kKey = "installationPath: ";
    for (const std::string_view line : splitLines(vswhereOutput))
        if (line.starts_with(kKey)) add(line.substr(kKey.size()));
    // The installer's records also show what was installed after vswhere was asked.
    for (const fs::path& file : machine.find("$ProgramData/Microsoft/VisualStudio/Packages/_Instances/*/state.json")) {
        const nlohmann::json record =
            nlohmann::json::parse(readTextFile(file).value_or(TextFile{}).text, nullptr, false);
        if (const auto folder = record.find("installationPath"); folder != record.end() && folder->is_string())
            add(folder->get<std::string>());
    }
    for (const std::string_view pattern : kUsualStudios)
        std::ranges::reverse_copy(machine.find(pattern), std::back_inserter(studios));
    return studios;
}

/// The plain Developer Command Prompt puts the compiler for x86 on PATH, which nvcc cannot use.
bool targetsAnotherProcessor(const fs::path& compiler) {
    const std::string target = lowercase(fileNameOf(compiler.parent_path()));
    return target == "x86" || target.starts_with("arm");
}

} // namespace

std::vector<fs::path> findMsvcCompilers(const Machine& machine, std::string_view vswhereOutput) {
    std::vector<fs::path> compilers;
    const auto add = [&](const fs::path& compiler) {
        if (!targetsAnotherProcessor(compiler) && std::ranges::count(compilers, pathKey(compiler), pathKey) == 0)
            compilers.push_back(compiler);
    };
    std::ranges::for_each(machine.find("$PATH/cl.exe"), add);
    for (const fs::path& studio : findStudios(machine, vswhereOutput.empty() ? askVswhere(machine) : vswhereOutput))
        for (const char* pattern : {"VC/Tools/MSVC/*/bin/Hostx64/x64/cl.exe", "VC/bin/amd64/cl.exe"}) {
            const std::vector<fs::path> oldestFirst = findBelow(studio, pattern);
            std::for_each(oldestFirst.rbegin(), oldestFirst.rend(), add);
        }
    return compilers;
}

/// MSVC/14.40.33807 is _MSC_VER 1940, and Visual Studio 12.0 is 1800.
int msvcVersion(const fs::path& compiler) {
    const std::string path = compiler.generic_string();
    const auto numberAfter = [&](std::string_view marker) {
        const int number = contains(path, marker) ? leadingNumber(path.substr(path.find(marker) + marker.size())) : 0;
        return number > 0 && number < 100 ? number : 0;
    };
    if (contains(path, "MSVC/14.")) return 1900 + numberAfter("MSVC/14.");
    const int studio = numberAfter("Microsoft Visual Studio ");
    return studio == 14 ? 1900 : studio == 0 ? 0 : (studio + 6) * 100;
}

std::vector<fs::path> msvcIncludeFolders(const fs::path& compiler, const Machine& machine) {
    std::vector<fs::path> folders;
    const std::string listed = machine.variable("INCLUDE");
    for (const std::string_view folder : split(listed, ';'))
        if (!folder.empty()) folders.emplace_back(folder);
    fs::path programs = compiler;
    while (programs.has_relative_path() && fileNameOf(programs) != "bin") programs = programs.parent_path();
    if (programs.has_relative_path()) folders.push_back(programs.parent_path() / "include");
    if (const std::vector<fs::path> kits = machine.find("$ProgramFiles(x86)/Windows Kits/10/Include/*/ucrt");
        !kits.empty())
        for (const char* part : {"ucrt", "um", "shared"}) folders.push_back(kits.back().parent_path() / part);
    return folders;
}

} // namespace wd
