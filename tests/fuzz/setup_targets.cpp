// These targets read what describes a user's setup: build files, remote machines and a class's exercises.

#include "base/text.h"
#include "classroom/exercise.h"
#include "classroom/platform_names.h"
#include "classroom/reference_sources.h"
#include "compiler/build_files.h"
#include "compiler/visual_studio.h"
#include "fuzz/properties.h"
#include "fuzz/targets.h"
#include "os/command_text.h"
#include "os/files.h"
#include "project/project_file.h"
#include "worker/remote_settings.h"

#include <QByteArray>

#include <algorithm>
#include <array>
#include <fstream>

// NOLINTBEGIN(bugprone-suspicious-missing-comma): many seeds take several lines.
namespace wd::fuzz {
namespace {

bool readCompileCommands(const std::string& text) {
    static const std::filesystem::path kSource = [] {
        const std::filesystem::path folder = std::filesystem::absolute(scratchFolder() / "repository");
        std::filesystem::create_directories(folder / ".git");
        std::filesystem::create_directories(folder / "my headers");
        require(writeFile(folder / "k.cu", ""));
        return folder / "k.cu";
    }();
    if (contains(text, "options-file")) return false; // It would read files of this machine.
    std::ofstream(kSource.parent_path() / "compile_commands.json", std::ios::binary) << text;
    InputFiles inputs;
    const std::vector<InferredOption> options = readBuildFiles(kSource.string(), NearbyFolders(kSource), inputs);
    for (const InferredOption& inferred : options)
        expect(inferred.option.starts_with('-') || isMadeOf(inferred.option, "-_"), "Only options are inferred");
    return !options.empty();
}

std::vector<std::string> compileCommandSeeds() {
    return {R"([{"directory": ".", "file": "k.cu",
 "command": "nvcc -I\"my headers\" -isystem=. -D 'N=4' -DS=\\\"a\\\" -std=c++20 --expt-relaxed-constexpr -c k.cu"}])",
            R"([{"file": "main.cpp"}, {"directory": "my headers", "file": "../k.cu",
 "arguments": ["nvcc", "-I", ".", "--generate-code=arch=compute_90a,code=sm_90a", "--use_fast_math"]}])"};
}

bool readVisualStudios(const std::string& listing) {
    static const std::filesystem::path kStudio = [] {
        const std::filesystem::path folder = std::filesystem::absolute(scratchFolder() / "studio");
        const std::filesystem::path programs = folder / "VC/Tools/MSVC/14.40.33807/bin/Hostx64/x64";
        std::filesystem::create_directories(programs);
        require(writeFile(programs / "cl.exe", ""));
        return folder;
    }();
    const Machine machine{System::Windows, scratchFolder(), [](const char*) { return std::string(); }};
    msvcVersion(listing);
    msvcIncludeFolders(listing, machine);
    return !findMsvcCompilers(machine, replaced(listing, "STUDIO", kStudio.string())).empty();
}

std::vector<std::string> visualStudioSeeds() {
    return {"instanceId: 1a2b\r\ninstallationPath: STUDIO\r\n\r\ninstallationPath: C:\\Build Tools\r\n",
            "C:/Program Files/Microsoft Visual Studio 12.0/VC/bin/amd64/cl.exe",
            "C:/Studio/VC/Tools/MSVC/14.40.33807/bin/Hostx64/x64/cl.exe"};
}

bool readRemoteSettings(const std::string& text) {
    qputenv("XDG_CONFIG_HOME", QByteArray::fromStdString(scratchFolder().string()));
    std::filesystem::create_directories(remote::settingsFile().parent_path());
    std::ofstream(remote::settingsFile(), std::ios::binary) << text;
    const Result<std::vector<remote::Remote>> remotes = remote::loadRemotes();
    if (!isAccepted(remotes) || remotes->empty()) return false;
    expect(remote::saveRemote(remotes->front()).has_value(), "A machine that was read can be saved");
    const Result<std::vector<remote::Remote>> again = remote::loadRemotes();
    expect(again && again->size() == remotes->size(), "Saving one machine keeps the others");
    return true;
}

std::vector<std::string> remoteSeeds() {
    return {R"toml([[remote]]
name = 'lab'
host = 'me@gpu1'
worker = 'bin/warpdesk-worker'
[[remote.device]]
id = 'lab:cuda:0'
name = 'H100'
capability = 90
driver = 13000
shared_bytes = 232448
memory_bytes = 85029158912

[[remote]]
name = 'cluster'
partition = 'gpu'
slurm_options = ['--gres=gpu:1', '--time=10']
)toml"};
}

bool readExerciseFile(const std::string& text) {
    mentionsFunction(text, "solve");
    const Result<Project> project = parseProject({"/no/such/folder/p.warpdesk", text});
    if (!isAccepted(project)) return false;
    const Result<Exercise> exercise = readExercise(*project);
    if (!isAccepted(exercise)) return false;
    expect(!exercise->cases.empty(), "An exercise has a case");
    expect(blankChecklist(*project, *exercise).cases.size() == exercise->cases.size(), "Every case is listed");
    referenceNames(*project);
    return true;
}

std::vector<std::string> exerciseSeeds() {
    std::vector<std::string> seeds = samples(".warpdesk");
    std::erase_if(seeds, [](const std::string& seed) { return !contains(seed, "[exercise"); });
    return seeds;
}

/// Each line is the name of a file in a class's download.
bool readPlatformNames(const std::string& text) {
    const std::vector<std::string_view> lines = splitLines(text);
    const std::vector<std::string> names(lines.begin(), lines.end());
    const std::string title = blackboardTitleOf(names);
    return std::ranges::count_if(names, [&](const std::string& name) {
               return readPlatformName(name, title).has_value();
           }) == std::ssize(names);
}

std::vector<std::string> platformNameSeeds() {
    return {"Ada Lovelace_1234_assignsubmission_file_\nlovelaceada_LATE_12_345_scale-2.cu\n",
            "Lab_1_ada_l_attempt_2025-03-01-14-05-09_scale.cu\nLab_1_bob_attempt_2025-03-02-10-00-00.txt\n",
            "123-456 - Ada Lovelace - Mar 1, 2025 205 PM - scale.cu\n"};
}

constexpr auto kSetupTargets = std::to_array<Target>({
    {"compile-commands", readCompileCommands, compileCommandSeeds},
    {"visual-studio", readVisualStudios, visualStudioSeeds},
    {"remotes", readRemoteSettings, remoteSeeds},
    {"exercise", readExerciseFile, exerciseSeeds},
    {"submissions", readPlatformNames, platformNameSeeds},
});

} // namespace

std::span<const Target> setupTargets() {
    return kSetupTargets;
}

} // namespace wd::fuzz
// NOLINTEND(bugprone-suspicious-missing-comma)
