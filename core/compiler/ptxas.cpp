#include "compiler/ptxas.h"

#include "base/text.h"
#include "compiler/toolkit.h"
#include "compiler/versions.h"
#include "compiler/wheels.h"

namespace fs = std::filesystem;

namespace wd {
namespace {

std::optional<fs::path> findTool(const Toolkit& toolkit, const std::string& name) {
    for (const char* folder : {"bin/", "cuda_nvcc/bin/", "sys/cuda/*/cuda/bin/"})
        if (const std::vector<fs::path> found = findBelow(toolkit.root, folder + name); !found.empty())
            return found.front();
    return std::nullopt;
}

Result<Toolkit> toolkitWithPtxas(const CompileOptions& options) {
    std::vector<Toolkit> candidates = installedToolkits();
    if (const Result<Toolkit> chosen = chooseToolkit(options)) candidates.insert(candidates.begin(), *chosen);
    for (const Toolkit& toolkit : candidates)
        if (findTool(toolkit, "ptxas")) return toolkit;
    return fail(compilerMissing("No CUDA toolkit with ptxas was found, so PTX cannot be assembled."));
}

std::string knownTarget(const std::string& wanted, const Toolkit& toolkit) {
    const std::vector<int> known = targetsOf(toolkit.version);
    const int number = ptx::architectureNumber(wanted);
    const auto next = std::ranges::lower_bound(known, number);
    if (next != known.end() && *next != number) return fmt::format("sm_{}", *next);
    return "sm_" + wanted.substr(wanted.find('_') + 1);
}

/// Reads lines such as `ptxas k.ptx, line 62; error   : message` and `ptxas fatal   : message`.
Findings readLog(std::string_view log, const std::string& ptxPath) {
    constexpr std::string_view kLine = ", line ";
    Findings findings;
    for (const std::string_view line : splitLines(log)) {
        const std::size_t colon = line.find(" : ");
        if (!line.starts_with("ptxas") || colon == std::string_view::npos) continue;
        const std::string_view heading = trimmed(line.substr(0, colon));
        const std::string message(trimmed(line.substr(colon + 3)));
        if (heading.ends_with("info") || message.starts_with("Ptx assembly aborted")) continue;
        Location where{ptxPath};
        if (const std::size_t at = heading.rfind(kLine); at != std::string_view::npos)
            where.line = parseNumber<int>(split(heading.substr(at + kLine.size()), ';').front()).value_or(0);
        findings.push_back(heading.ends_with("warning") ? warning(Code::CompileWarning, "ptxas: " + message, {}, where)
                                                        : error(Code::CompileError, "ptxas: " + message, {}, where));
    }
    return findings;
}

std::optional<fs::path> findNvdisasm() {
    // scripts/install puts the wheel here. An nvdisasm reads the code of older toolkits too, so the newest comes first.
    for (const fs::path& fetched : findBelow(Machine().dataFolder(), "disassembler/nvidia/*/bin/nvdisasm"))
        return fetched;
    for (const Toolkit& toolkit : installedToolkits())
        if (std::optional<fs::path> tool = findTool(toolkit, "nvdisasm")) return tool;
    return findOnPath("nvdisasm");
}

} // namespace

Result<Assembly> assemble(const TextFile& ptx, const std::string& target, const CompileOptions& options) {
    return attempt([&] {
        const Toolkit toolkit = require(toolkitWithPtxas(options));
        const TemporaryFolder folder;
        const fs::path input = folder.path() / "module.ptx";
        const fs::path output = folder.path() / "module.cubin";
        require(writeFile(input, withoutByteOrderMark(ptx.text)));
        Assembly assembly{.target = knownTarget(target, toolkit), .assembler = "ptxas " + cudaName(toolkit.version)};
        const ProgramOutput run = runProgram({findTool(toolkit, "ptxas")->string(), "--verbose", "--generate-line-info",
                                              "--gpu-name", assembly.target, "--output-file", output, input});
        if (contains(run.text, "Unsupported .version"))
            raise(Code::ToolkitMissing, fmt::format("This PTX is newer than {}.", assembly.assembler),
                  "Choose a newer toolkit.");
        assembly.log = run.text;
        assembly.findings = readLog(run.text, ptx.path);
        if (run.succeeded)
            assembly.cubin = require(readTextFile(output)).text;
        else if (!hasErrors(assembly.findings))
            assembly.findings.push_back(error(Code::CompileError, "ptxas failed. " + run.text, {}, {ptx.path}));
        return assembly;
    });
}

Result<std::string> disassemble(std::string_view cubin) {
    return attempt([&] {
        const std::optional<fs::path> nvdisasm = findNvdisasm();
        if (!nvdisasm)
            raise(Code::ToolkitMissing, "SASS needs NVIDIA's nvdisasm, which was not found.",
                  "Run warpdesk-cli fetch-compiler, which brings it, or put it on the PATH.");
        const TemporaryFolder folder;
        const fs::path input = folder.path() / "module.cubin";
        require(writeFile(input, cubin));
        ProgramOutput run = runProgram({nvdisasm->string(), "--print-code", "--print-line-info-ptx", input});
        if (!run.succeeded)
            raise(Code::CompileError, std::string(trimmed(run.text)), "Choose a target that this nvdisasm knows.");
        return std::move(run.text);
    });
}

} // namespace wd
