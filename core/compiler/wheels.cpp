#include "compiler/wheels.h"

#include "base/text.h"

namespace fs = std::filesystem;

namespace wd {

/// The build embeds these lists from resources/wheels, which scripts/install reads too.
std::span<const EmbeddedFile> wheelLists();

namespace {

constexpr const char* kOffline = "--no-index";

CommandLine requirements() {
    CommandLine all;
    for (const EmbeddedFile& list : wheelLists())
        for (const std::string_view line : splitLines(trimmed(list.text))) all.emplace_back(line);
    return all;
}

std::string downloadCommand() {
    return "pip download --no-deps " + join(requirements(), " ");
}

CommandLine pipCommand(const fs::path& scratch, const Machine& machine) {
    CommandLine command{"env", "TMPDIR=" + scratch.string()};
    // Desktops come with Python but without pip, so the relocatable archive brings one.
    for (const fs::path& pip : findBelow(programFolder(), "../share/warpdesk/pip-*.whl"))
        command.push_back("PYTHONPATH=" + pip.string());
    // scripts/install and the .deb give the system's Python a pip.
    const std::vector<fs::path> system = machine.find("/usr/bin/python3");
    command.insert(command.end(),
                   {system.empty() ? "python3" : system.front().string(), "-m", "pip", "install", "--quiet",
                    "--disable-pip-version-check", "--no-cache-dir", "--no-deps", "--only-binary=:all:"});
    return command;
}

} // namespace

Result<Toolkit> installWheels(const CommandLine& wanted, const fs::path& folder, const Machine& machine) {
    std::error_code ignored; // The check for a whole toolkit below catches any failure.
    fs::create_directories(folder.parent_path(), ignored);
    std::optional<TemporaryFolder> scratch;
    if (const Result<void> made = attempt([&] { scratch.emplace(folder.parent_path()); }); !made)
        return fail(made.error());
    const fs::path draft = scratch->path() / "toolkit";
    CommandLine command = pipCommand(scratch->path(), machine);
    command.insert(command.end(), {"--target", draft.string()});
    command.insert(command.end(), wanted.begin(), wanted.end());
    const ProgramOutput output = runProgram(command);
    if (!output.succeeded) {
        const std::vector<std::string_view> lines = splitLines(trimmed(output.text));
        return fail(Code::ToolkitMissing,
                    fmt::format("NVIDIA's wheels could not be installed. {}", lines.empty() ? "" : lines.back()),
                    fmt::format("Check that Python has pip, that {} and that the disk has room. Or run this on another "
                                "Linux machine, and take the compiler from that folder: {}",
                                wanted.front() == kOffline ? "the wheels are whole" : "the network is up",
                                downloadCommand()));
    }
    if (toolkitAt(draft, machine.system)) {
        fs::remove_all(folder, ignored);
        fs::rename(draft, folder, ignored);
        if (std::optional<Toolkit> toolkit = toolkitAt(folder, machine.system)) return std::move(*toolkit);
    }
    return fail(Code::ToolkitMissing, "Those wheels hold neither NVRTC nor nvcc.",
                "Get them with: " + downloadCommand());
}

Result<Toolkit> fetchCompiler(const fs::path& wheelFolder, const Machine& machine) {
    if (wheelFolder.empty()) return installWheels(requirements(), fetchedCompilerFolder(machine), machine);
    CommandLine files{kOffline};
    std::error_code ignored;
    for (const fs::path& wheel : findBelow(fs::absolute(wheelFolder, ignored), "nvidia_*.whl"))
        files.push_back(wheel.string());
    if (files.size() == 1)
        return fail(Code::FileMissing, fmt::format("There is no nvidia_*.whl in {}.", wheelFolder.string()),
                    "Fill the folder with: " + downloadCommand());
    return installWheels(files, fetchedCompilerFolder(machine), machine);
}

Finding compilerMissing(std::string message) {
    Finding finding = error(Code::ToolkitMissing, std::move(message),
                            "Fetch NVIDIA's compiler, which comes under NVIDIA's own licence (warpdesk-cli "
                            "fetch-compiler), or set CUDA_PATH to a toolkit.");
    finding.quickFixes = {{QuickFix::Action::FetchCompiler, "Fetch NVIDIA's compiler"},
                          {QuickFix::Action::TakeCompilerFromFolder, "Take it from a folder…"}};
    return finding;
}

} // namespace wd
