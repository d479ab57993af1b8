#include "compiler/wheels.h"

#include "base/text.h"
#include "compiler/versions.h"
#include "compiler/wheels_windows.h"
#include "os/file_system.h"

#include <cassert>

namespace fs = std::filesystem;

namespace wd {

/// The build embeds these lists from resources/wheels, which scripts/install reads too.
std::span<const EmbeddedFile> wheelLists();

namespace {

constexpr std::string_view kNotInstalled = "NVIDIA's wheels could not be installed. ";

std::string wheelFile(std::string_view name) {
    const auto file = std::ranges::find(wheelLists(), name, &EmbeddedFile::name);
    assert(file != wheelLists().end());
    return std::string(file->text);
}

CommandLine packagesIn(const std::string& list, int cudaVersion = 0) {
    const std::string text =
        replaced(replaced(list, "{release}", cudaName(cudaVersion)), "{major}", std::to_string(cudaVersion / 1000));
    const std::vector<std::string_view> lines = splitLines(trimmed(text));
    return {lines.begin(), lines.end()};
}

CommandLine defaultWheels() {
    return packagesIn(wheelFile("compiler.txt") + wheelFile("disassembler.txt"));
}

std::string downloadCommand(const CommandLine& wheels) {
    return fmt::format("pip download --no-deps {}{}", kOnWindows ? "--platform win_amd64 " : "", join(wheels, " "));
}

std::string lastLineOf(const ProgramOutput& output) {
    const std::vector<std::string_view> lines = splitLines(trimmed(output.text));
    return lines.empty() ? "" : std::string(lines.back());
}

/// An Installation fills a draft beside a toolkit's folder, which it replaces at the end. It throws Failures.
class Installation {
public:
    Installation(fs::path folder, const Machine& machine)
        : m_folder(std::move(folder)), m_machine(machine), m_scratch(madeParentOf(m_folder)) {}

    void addRequirements(const CommandLine& requirements) const {
        if constexpr (kOnWindows)
            explain(attempt([&] { unpackWheels(downloadWheels(requirements, m_scratch.path(), m_machine), draft()); }),
                    requirements);
        else
            installWithPip(requirements, "the network is up", requirements);
    }

    void addFiles(std::span<const fs::path> wheels) const {
        if constexpr (kOnWindows) {
            explain(attempt([&] { unpackWheels(wheels, draft()); }), defaultWheels());
        } else {
            CommandLine wanted{"--no-index"};
            for (const fs::path& wheel : wheels) wanted.push_back(wheel.generic_string());
            installWithPip(wanted, "the wheels are whole", defaultWheels());
        }
    }

    /// Adds nvcc and nvdisasm to the wheels of an older release. The toolkit is of use without them.
    Findings addCondaTools(int cudaVersion) const {
        const fs::path client = m_scratch.path() / "client";
        const fs::path root = draft() / "nvidia";
        ProgramOutput output = runPip(packagesIn(wheelFile("older/conda_client.txt")), client);
        if (output.succeeded) {
            CommandLine command = python(client);
            command.insert(command.end(), {"-c", wheelFile("older/conda_install.py"), root.generic_string(),
                                           (m_scratch.path() / "conda").generic_string()});
            std::ranges::move(packagesIn(wheelFile("older/conda.txt"), cudaVersion), std::back_inserter(command));
            output = runProgram(command);
        }
        if (!output.succeeded)
            return {warning(Code::ToolkitMissing,
                            "NVRTC was installed, but nvcc and nvdisasm could not be fetched from conda-forge. " +
                                lastLineOf(output),
                            "Fetch the compiler again to get them. Until then there is no SASS for a card before "
                            "Turing, and sources that need nvcc do not compile.")};
        gatherHeaders(root);
        return {};
    }

    std::string finish() const {
        if (toolkitAt(draft(), m_machine.system)) {
            replaceFolder();
            if (const std::optional<Toolkit> toolkit = toolkitAt(m_folder, m_machine.system))
                return toolkit->root.generic_string();
        }
        raise(Code::ToolkitMissing, "Those wheels hold neither NVRTC nor nvcc.",
              "Get them with: " + downloadCommand(defaultWheels()));
    }

private:
    static fs::path madeParentOf(const fs::path& folder) {
        std::error_code ignored; // The temporary folder then says what is wrong.
        fs::create_directories(folder.parent_path(), ignored);
        return folder.parent_path();
    }

    static void explain(const Result<void>& outcome, const CommandLine& requirements) {
        if (!outcome)
            raise(Code::ToolkitMissing, fmt::format("{}{}", kNotInstalled, outcome.error().message),
                  fmt::format("{} Or run this on a machine that has Python, and take the compiler from that folder: {}",
                              outcome.error().fix, downloadCommand(requirements)));
    }

    /// `wanted` is what pip takes: requirements, files and options.
    void installWithPip(const CommandLine& wanted, std::string_view condition, const CommandLine& requirements) const {
        if (const ProgramOutput output = runPip(wanted, draft()); !output.succeeded)
            raise(Code::ToolkitMissing, fmt::format("{}{}", kNotInstalled, lastLineOf(output)),
                  fmt::format("Check that Python has pip, that {} and that the disk has room. Or run this on another "
                              "Linux machine, and take the compiler from that folder: {}",
                              condition, downloadCommand(requirements)));
    }

    /// The old toolkit is moved away whole. Windows would otherwise delete all of it but the files that are in use.
    void replaceFolder() const {
        std::error_code ignored; // There may be no old toolkit. One that stays makes the second step fail.
        if constexpr (kOnWindows)
            fs::rename(m_folder, m_scratch.path() / "old", ignored);
        else
            removeAll(m_folder);
        std::error_code failure;
        fs::rename(draft(), m_folder, failure);
        if (failure)
            raise(Code::FileUnwritable,
                  fmt::format("{} cannot be replaced: {}.", m_folder.generic_string(), failure.message()),
                  "Close any other Warpdesk, and any program that has a file open there. Then try again.");
    }

    /// Each older wheel has its own folder of headers, and nvcc looks in only one.
    static void gatherHeaders(const fs::path& root) {
        for (const fs::path& headers : findBelow(root, "*/include")) {
            if (headers.parent_path().filename() == "nvvm") continue;
            std::error_code failure;
            copyMissingFiles(headers, root / "include", failure);
            if (failure)
                raise(Code::ToolkitMissing, fmt::format("The headers could not be copied: {}.", failure.message()),
                      "Check that the disk has room.");
            removeAll(headers);
        }
    }

    fs::path draft() const { return m_scratch.path() / "toolkit"; }

    CommandLine python(const fs::path& modules) const {
        CommandLine command{"env", "TMPDIR=" + m_scratch.path().generic_string()};
        if (!modules.empty()) command.push_back("PYTHONPATH=" + modules.generic_string());
        // scripts/install and the .deb give the system's Python a pip.
        const std::vector<fs::path> system = m_machine.find("/usr/bin/python3");
        command.push_back(system.empty() ? "python3" : system.front().generic_string());
        return command;
    }

    ProgramOutput runPip(const CommandLine& wanted, const fs::path& target) const {
        // Desktops come with Python but without pip, so the relocatable archive brings one.
        const std::vector<fs::path> pips = findBelow(programFolder(), "../share/warpdesk/pip-*.whl");
        CommandLine command = python(pips.empty() ? fs::path() : pips.front());
        command.insert(command.end(),
                       {"-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-cache-dir", "--no-deps",
                        "--only-binary=:all:", "--target", target.generic_string()});
        command.insert(command.end(), wanted.begin(), wanted.end());
        return runProgram(command);
    }

    fs::path m_folder;
    const Machine& m_machine;
    TemporaryFolder m_scratch;
};

std::vector<fs::path> wheelFilesIn(const fs::path& folder) {
    std::error_code ignored;
    std::vector<fs::path> files = findBelow(fs::absolute(folder, ignored), "nvidia_*.whl");
    if (files.empty())
        raise(Code::FileMissing, fmt::format("There is no nvidia_*.whl in {}.", folder.generic_string()),
              "Fill the folder with: " + downloadCommand(defaultWheels()));
    return files;
}

/// conda-forge's client needs Python.
Finding lacksToolsOnWindows(int cudaVersion) {
    return {Code::ToolkitMissing, Severity::Note,
            fmt::format("NVIDIA's wheels of CUDA {} have NVRTC and ptxas, but neither nvcc nor nvdisasm.",
                        cudaName(cudaVersion)),
            "Kernels compile and run without them. For whole programs and SASS, install that toolkit from NVIDIA."};
}

} // namespace

int defaultCudaVersion() {
    const std::string nvrtc = defaultWheels().front();
    return parseCudaVersion(nvrtc.substr(nvrtc.rfind('=') + 1));
}

Result<FetchedCompiler> fetchCompiler(const fs::path& wheelFolder, const Machine& machine) {
    return attempt([&] {
        const std::vector<fs::path> files = wheelFolder.empty() ? std::vector<fs::path>() : wheelFilesIn(wheelFolder);
        const Installation installation(fetchedCompilerFolder(machine), machine);
        if (files.empty())
            installation.addRequirements(defaultWheels());
        else
            installation.addFiles(files);
        return FetchedCompiler{installation.finish()};
    });
}

Result<FetchedCompiler> fetchRelease(int cudaVersion, const Machine& machine) {
    if (cudaVersion == defaultCudaVersion()) return fetchCompiler({}, machine);
    return attempt([&] {
        const CudaRelease* release = findCudaRelease(cudaVersion);
        if (!release || !release->hasWheels || cudaVersion > defaultCudaVersion())
            raise(Code::Usage, fmt::format("Warpdesk cannot fetch CUDA {}.", cudaName(cudaVersion)),
                  "Let warpdesk-cli build-for choose the release, or install this one from NVIDIA.");
        const Installation installation(spareToolkitsFolder(machine) / ("cuda-" + cudaName(cudaVersion)), machine);
        installation.addRequirements(packagesIn(wheelFile("older/compiler.txt"), cudaVersion));
        Findings findings =
            kOnWindows ? Findings{lacksToolsOnWindows(cudaVersion)} : installation.addCondaTools(cudaVersion);
        return FetchedCompiler{installation.finish(), std::move(findings)};
    });
}

Finding compilerMissing(std::string message, int cudaVersion) {
    const std::string release = cudaVersion == 0 || cudaVersion == defaultCudaVersion() ? "" : cudaName(cudaVersion);
    Finding finding = error(Code::ToolkitMissing, std::move(message),
                            fmt::format("Fetch NVIDIA's compiler, which comes under NVIDIA's own licence (warpdesk-cli "
                                        "fetch-compiler{}), or set CUDA_PATH to a toolkit.",
                                        release.empty() ? "" : " --cuda " + release));
    finding.quickFixes = {{QuickFix::Action::FetchCompiler,
                           release.empty() ? "Fetch NVIDIA's compiler" : "Fetch CUDA " + release, release},
                          {QuickFix::Action::TakeCompilerFromFolder, "Take it from a folder…"}};
    return finding;
}

} // namespace wd
