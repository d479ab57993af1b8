#include "compiler/corrections.h"

#include "base/text.h"
#include "compiler/cards.h"
#include "compiler/versions.h"
#include "os/command_text.h"
#include "ptx/mangled_name.h"

#include <climits>

namespace wd::corrections {
namespace {

using Tool = PastedCommand::Tool;

/// Every toolkit from CUDA 10 on has this target.
constexpr int kLongestLivedTarget = 75;
/// CUDA 11 has older targets, but warns about them.
constexpr int kOldestUndeprecated = 52;
constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kUsualVisualStudio =
    R"(C:\Program Files\Microsoft Visual Studio\2022\Community\VC\Tools\MSVC\VERSION\bin\Hostx64\x64)";

/// Returns the letters, digits, underscores and inner dots that follow `marker`, past any quote.
std::string wordAfter(std::string_view text, std::string_view marker) {
    const std::size_t at = lowercase(text).find(marker);
    if (at == std::string_view::npos) return {};
    text.remove_prefix(std::min(text.find_first_not_of(" '\"`:(", at + marker.size()), text.size()));
    std::size_t length = 0;
    while (length < text.size() && isMadeOf(text.substr(length, 1), "_.$")) ++length;
    while (length > 0 && text[length - 1] == '.') --length;
    return std::string(text.substr(0, length));
}

/// mexcuda passes options to nvcc in a variable.
void addOption(PastedCommand& command, const CommandLine& option) {
    if (command.words.empty() || command.tool == Tool::CudaKernel) return;
    if (command.tool == Tool::Nvcc && option.size() == 1) return command.add(option.front());
    if (command.tool == Tool::Nvcc) {
        command.words.insert(command.words.end(), option.begin(), option.end());
        return;
    }
    auto flags =
        std::ranges::find_if(command.words, [](const std::string& word) { return word.starts_with("NVCCFLAGS="); });
    if (flags == command.words.end()) flags = command.words.emplace(flags, "NVCCFLAGS=$NVCCFLAGS");
    *flags += " " + forCmd(option);
}

void setCcbin(PastedCommand& command, const std::string& ccbin) {
    command.remove({"-ccbin", "--compiler-bindir"});
    addOption(command, {"-ccbin", ccbin});
}

/// If the path of -ccbin had no quotes, adding them may be the whole fix.
bool hadBareCcbin(const PastedCommand& command) {
    const std::string ccbin = command.valueOf({"-ccbin", "--compiler-bindir"});
    return !ccbin.empty() &&
           std::ranges::any_of(command.barePaths, [&](const std::string& path) { return path.ends_with(ccbin); });
}

void setArchitecture(PastedCommand& command, int target) {
    command.remove({"-arch", "--gpu-architecture", "-code", "--gpu-code", "-gencode", "--generate-code"});
    addOption(command, {fmt::format("-arch=sm_{}", target)});
}

/// If the text has only the call that loads the PTX, this turns it into a command that compiles the PTX again.
void recompile(PastedError& pasted) {
    PastedCommand& command = pasted.command;
    if (command.tool == Tool::CudaKernel) {
        const std::vector<std::string> sources = command.filesWith(".cu");
        const std::vector<std::string> outputs = command.filesWith(".ptx");
        if (sources.empty() || outputs.empty()) return;
        command = {Tool::Nvcc, {"nvcc", "-ptx", sources.front(), "-o", outputs.front()}};
    }
    pasted.wantsRerun = command.tool != Tool::CudaKernel;
}

/// Returns the newest installed compiler of that kind, up to `newest`, that is not the one that failed.
const HostCompiler* installed(const PastedError& pasted, HostCompiler::Kind kind, int newest = INT_MAX) {
    const HostCompiler* best = nullptr;
    for (const HostCompiler& compiler : pasted.hostCompilers)
        if (compiler.kind == kind && compiler.version <= newest && (!best || compiler.version > best->version) &&
            compiler.path != pasted.command.valueOf({"-ccbin", "--compiler-bindir"}))
            best = &compiler;
    return best;
}

/// Returns the capability of the card that the text names, or 0.
int namedCapability(std::string_view text) {
    for (const std::string_view marker :
         {"compute capability of", "compute capability", "cuda capability", "current target is"})
        if (const int capability = capabilityOf(wordAfter(text, marker))) return capability;
    return 0;
}

/// Removes each -gencode that the toolkit would refuse. Returns false if none would be left.
bool dropGencodes(PastedCommand& command, int target, bool isDropped) {
    const auto isGencode = [](const std::string& word) {
        return contains(word, "arch=compute_") && contains(word, "code=");
    };
    // Architectures come and go by generations, so the next error would be about a sibling.
    const int firstKept = target < 50 ? 50 : kLongestLivedTarget;
    const auto isGone = [&](int number) { return isDropped ? number < firstKept : number >= target; };
    CommandLine kept;
    for (const std::string& word : command.words) {
        if (!isGencode(word) || !isGone(leadingNumber(wordAfter(word, "arch=compute_"))))
            kept.push_back(word);
        else if (word.starts_with("arch="))
            kept.pop_back();
    }
    if (kept.size() == command.words.size() || std::ranges::none_of(kept, isGencode)) return false;
    command.words = std::move(kept);
    return true;
}

/// Returns the toolkit's version where a path or a banner in the text gives it, or 0.
int namedToolkit(std::string_view text) {
    for (const std::string_view marker : {"cuda-", "cuda\\v", "cuda/v", "release "})
        if (const int version = parseCudaVersion(wordAfter(text, marker)); version >= cudaReleases().front().version)
            return version;
    return 0;
}

/// Returns the number that is the last word of `text`.
std::optional<int> numberEnding(std::string_view text) {
    text = trimmed(text);
    return parseNumber<int>(text.substr(text.find_last_not_of(kDigits) + 1));
}

ptx::Version versionAfter(std::string_view text, std::string_view marker) {
    const int number = parseCudaVersion(wordAfter(text, marker));
    return {number / 1000, number % 1000 / 10};
}

} // namespace

void useOlderGcc(PastedError& pasted, Finding& finding) {
    int newest = leadingNumber(wordAfter(pasted.text, "later than"));
    if (newest == 0)
        // This reads "gcc 4.9 and up are not supported".
        newest = leadingNumber(wordAfter(pasted.text, "version! gcc")) - 1;
    if (newest <= 0) return;
    const HostCompiler* gcc = installed(pasted, HostCompiler::Kind::Gcc, newest);
    finding.message += fmt::format(" This toolkit takes GCC {} or earlier.", newest);
    if (!gcc) finding.fix = fmt::format("Install g++-{} first. {}", newest, finding.fix);
    setCcbin(pasted.command, gcc ? gcc->path : fmt::format("g++-{}", newest));
}

void useWorkingCompiler(PastedError& pasted, Finding& finding) {
    if (const std::string ccbin = pasted.command.valueOf({"-ccbin", "--compiler-bindir"}); !ccbin.empty())
        finding.message += fmt::format(" -ccbin names {}.", ccbin);
    if (hadBareCcbin(pasted.command)) return;
    if (isFromWindows(pasted.text)) return useVisualStudio(pasted, finding);
    const HostCompiler* gcc = installed(pasted, HostCompiler::Kind::Gcc);
    setCcbin(pasted.command, gcc ? gcc->path : "g++");
}

void useVisualStudio(PastedError& pasted, Finding& finding) {
    if (hadBareCcbin(pasted.command)) return;
    const HostCompiler* msvc = installed(pasted, HostCompiler::Kind::Msvc);
    if (!msvc && !pasted.command.words.empty())
        finding.fix += " The corrected command shows the usual folder: put in your edition, and for VERSION the folder "
                       "that you find there.";
    setCcbin(pasted.command,
             msvc ? std::filesystem::path(msvc->path).parent_path().string() : std::string(kUsualVisualStudio));
}

void useLocalEnvironment(PastedError& pasted, Finding& /*finding*/) {
    pasted.command.remove({"-ccbin", "--compiler-bindir"});
    addOption(pasted.command, {"--use-local-env"});
}

void allowVisualStudio(PastedError& pasted, Finding& /*finding*/) {
    addOption(pasted.command, {"-allow-unsupported-compiler"});
    if (contains(pasted.text, "STL1002")) addOption(pasted.command, {"-D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH"});
}

void dropCcbin(PastedError& pasted, Finding& /*finding*/) {
    pasted.command.remove({"-ccbin", "--compiler-bindir"});
}

void passToHostCompiler(PastedError& pasted, Finding& finding) {
    for (std::string& word : pasted.command.words) {
        if (!contains(pasted.text, fmt::format("option '{}'", word))) continue;
        finding.message += fmt::format(" Here it is {}.", word);
        if (word.starts_with("-f") || word.starts_with("-W") || word.starts_with("-m") || word == "-pthread")
            word = "-Xcompiler=" + replaced(word, ",", "\\,");
    }
}

void replaceArchitecture(PastedError& pasted, Finding& finding) {
    int target = 0;
    for (const std::string& name :
         {wordAfter(pasted.text, "unsupported gpu architecture"), wordAfter(pasted.text, "value '"),
          pasted.command.valueOf({"-arch", "--gpu-architecture"})})
        if (target == 0) target = ptx::architectureNumber(name);
    if (releasesFor(target).empty()) {
        finding.fix = "Spell the target as sm_ and the card's compute capability without its dot, such as -arch=sm_75.";
        return;
    }
    const int version = namedToolkit(pasted.text);
    const std::vector<int> offered = version == 0 ? std::vector{kLongestLivedTarget} : targetsOf(version);
    const bool isDropped = target < offered.front();
    const int instead = isDropped ? *std::ranges::lower_bound(offered, std::min(kOldestUndeprecated, offered.back()))
                                  : newestTargetFor(offered, target - 1);
    finding.message = fmt::format("This toolkit is too {} for sm_{}, which takes {}.", isDropped ? "new" : "old",
                                  target, releasesFor(target));
    if (isDropped)
        finding.fix =
            fmt::format("Compile for your card's own architecture: CUDA 11 and 12 have sm_50 and up, and CUDA 13 "
                        "sm_75 and up. An sm_{0} card needs the older toolkit: see warpdesk-cli build-for sm_{0}.",
                        target);
    else
        finding.fix =
            "Install a newer toolkit, or compile for an older architecture: its PTX runs on the newer card too.";
    if (instead == 0) return;
    if (!dropGencodes(pasted.command, target, isDropped)) setArchitecture(pasted.command, instead);
}

void lowerArchitecture(PastedError& pasted, Finding& finding) {
    const int capability = namedCapability(pasted.text);
    if (capability != 0)
        finding.message += fmt::format(" The card is sm_{}, which takes {}.", capability, releasesFor(capability));
    if (finding.code == Code::ArchUnsupported) return;
    recompile(pasted);
    if (capability != 0) return setArchitecture(pasted.command, capability);
    pasted.command.remove({"-arch", "--gpu-architecture", "-code", "--gpu-code", "-gencode", "--generate-code"});
    addOption(pasted.command, {"-arch=native"});
}

void raiseArchitecture(PastedError& pasted, Finding& finding) {
    const int needed = ptx::architectureNumber(wordAfter(pasted.text, "requires .target"));
    const int target = needed == 0 ? 60 : needed; // sm_60 introduced atomicAdd for double.
    finding.fix = fmt::format("Compile with -arch=sm_{} or newer, if your card is that new.", target);
    setArchitecture(pasted.command, target);
}

void nameVersions(PastedError& pasted, Finding& finding) {
    const CudaRelease* writer = firstReleaseWith(versionAfter(pasted.text, "unsupported .version"));
    const ptx::Version loadable = versionAfter(pasted.text, "current version is");
    const CudaRelease* reader = firstReleaseWith(loadable);
    if (loadable.major == 0 || !reader) return;
    finding.message +=
        fmt::format(" Here the limit is PTX {}, that of CUDA {}.", toText(loadable), cudaName(reader->version));
    finding.fix =
        fmt::format("Update the driver{0}, or compile with CUDA {1} or earlier: warpdesk-cli compile FILE.cu "
                    "--build-for \"driver {1}\".",
                    writer ? fmt::format(" to {} or later", writer->driverBranch) : "", cudaName(reader->version));
}

void compileToPtx(PastedError& pasted, Finding& finding) {
    PastedCommand& command = pasted.command;
    if (command.tool == Tool::CudaKernel && command.words.size() > 1 && extensionOf(command.words[1]) == ".cu") {
        finding.message =
            "CUDAKernel takes the PTX file first and the source second, but the source stands first here.";
        finding.fix = "Compile the source with nvcc -ptx, and name the PTX first.";
        if (command.words.size() > 2 && extensionOf(command.words[2]) == ".ptx")
            std::swap(command.words[1], command.words[2]);
        else
            command.words.insert(command.words.begin() + 1,
                                 std::filesystem::path(command.words[1]).replace_extension(".ptx").string());
        return;
    }
    recompile(pasted);
    if (command.words.empty() || command.tool == Tool::CudaKernel) return;
    if (std::ranges::count(command.words, "-ptx") + std::ranges::count(command.words, "--ptx") > 0) return;
    finding.message += " This command lacks -ptx, so it writes none.";
    std::erase_if(command.words, [](const std::string& word) { return word == "-c" || word == "-cubin"; });
    command.words.insert(command.words.begin() + 1, "-ptx");
}

void compareCounts(PastedError& pasted, Finding& finding) {
    // The text is "2 inputs in the PTX, 0 in the C prototype" or "inputs to the PTX code (2) ... prototype (0)".
    const std::string rest =
        replaced(replaced(lowercase(pasted.text.substr(pasted.at)), " inputs in", " in"), " input in", " in");
    std::optional<int> inPtx = parseNumber<int>(wordAfter(rest, "ptx code"));
    if (!inPtx) inPtx = numberEnding(pasted.text.substr(0, pasted.at));
    std::optional<int> inC = numberEnding(rest.substr(0, rest.find("in the c prototype")));
    if (!inC) inC = parseNumber<int>(wordAfter(rest, "c prototype"));
    recompile(pasted);
    if (!inPtx || !inC) return;
    const std::string counts = fmt::format("The PTX entry takes {}, and the C side {}.",
                                           counted(static_cast<std::uint64_t>(*inPtx), "parameter"), *inC);
    finding.message = *inC == 0 ? fmt::format("{} {}", counts, finding.message)
                                : counts + " The PTX is older than the source, or the prototype or the entry's name "
                                           "belongs to another kernel.";
    if (*inC != 0)
        finding.fix = "Compile the PTX again. warpdesk-cli check FILE.ptx FILE.cu shows the two lists side by side.";
}

void use64Bits(PastedError& pasted, Finding& /*finding*/) {
    recompile(pasted);
    std::erase(pasted.command.words, "-m32");
    pasted.command.remove({"-m", "--machine"});
    addOption(pasted.command, {"-m64"});
}

void nameExtern(PastedError& pasted, Finding& finding) {
    const std::string mangled = wordAfter(pasted.text, "unresolved extern function");
    if (mangled.empty()) return;
    const std::string name = ptx::demangle(mangled).qualified;
    finding.message = fmt::format("The kernel calls {}() ({}), which is declared but not defined in its source. A PTX "
                                  "module must hold every function that it calls.",
                                  name, mangled);
    if (name.starts_with("mwGet"))
        finding.message += " GPU Coder defines it in MWCudaDimUtility.cu, beside the generated kernel.";
    PastedCommand& command = pasted.command;
    recompile(pasted);
    pasted.wantsRerun = false;
    const bool makesPtx = std::ranges::count(command.words, "-ptx") + std::ranges::count(command.words, "--ptx") > 0;
    if (!makesPtx) return addOption(command, {"-rdc=true"});
    if (name.starts_with("mwGet")) addOption(command, {"-include", "MWCudaDimUtility.cu"});
}

} // namespace wd::corrections
