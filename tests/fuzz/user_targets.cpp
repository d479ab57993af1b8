// These targets read what a user types, pastes or keeps in files. Where a reader refuses nothing, an input counts as
// accepted if the reader finds something in it.

#include "base/debug_type.h"
#include "base/source_symbols.h"
#include "base/text.h"
#include "caller/matlab/follow.h"
#include "capture/buffer_name.h"
#include "classroom/formula.h"
#include "classroom/lesson_text.h"
#include "classroom/output_comparison.h"
#include "classroom/solution_marks.h"
#include "compiler/build_for.h"
#include "compiler/explain.h"
#include "compiler/hidden_text.h"
#include "compiler/makefile.h"
#include "compiler/nearby_files.h"
#include "compiler/old_code.h"
#include "compiler/program_neighbours.h"
#include "compiler/program_options.h"
#include "export/term.h"
#include "expression/c_text.h"
#include "expression/expression.h"
#include "expression/scope.h"
#include "expression/type_table.h"
#include "formats/image.h"
#include "fuzz/properties.h"
#include "fuzz/targets.h"
#include "os/files.h"
#include "program/call_text.h"
#include "source/lookalike_characters.h"
#include "source/typing.h"
#include "tuning/history.h"
#include "tuning/sweep_results.h"
#include "workbench/source_scan.h"

#include <algorithm>
#include <array>
#include <fstream>

// NOLINTBEGIN(bugprone-suspicious-missing-comma): many seeds take several lines.
namespace wd::fuzz {
namespace {

/// A SampleScope is a stopped program with a few variables and macros, and a little memory.
class SampleScope : public Scope {
public:
    SampleScope() {
        m_pair.fields = {{"x", 0, &m_types.scalar(ScalarType::F32)}, {"next", 8, &m_types.pointerTo(m_pair)}};
    }

    std::optional<Symbol> findValue(const std::string& name) override {
        const auto address = [] { return Number(64); };
        if (name == "i") return Symbol{[] { return Number(3); }, &m_types.scalar(ScalarType::I32)};
        if (name == "p") return Symbol{address, &m_types.pointerTo(m_pair)};
        if (name == "a") return Symbol{address, &m_types.arrayOf(m_types.scalar(ScalarType::F32), 8), true};
        return std::nullopt;
    }
    const DebugType* findType(const std::string& name) override { return name == "Pair" ? &m_pair : nullptr; }
    const Macro* findMacro(const std::string& name) override {
        const auto found = m_macros.find(name);
        return found == m_macros.end() ? nullptr : &found->second;
    }
    Number load(const Number& address, ScalarType type) override {
        if (address.real() < 0 || address.real() >= 4096)
            raise(Code::OutOfBounds, "There is no memory at this address.", "Use another address.");
        return Number::fromBits(type, 64);
    }
    TypeTable& types() override { return m_types; }

private:
    TypeTable m_types;
    DebugType m_pair{DebugType::Kind::Record, "Pair", 16};
    std::map<std::string, Macro> m_macros{
        {"N", {"(2 * 4)"}}, {"SELF", {"SELF + 1"}}, {"AT", {"((r) * N + (c))", std::vector<std::string>{"r", "c"}}}};
};

/// An export can spell whatever a project can evaluate.
bool exportsTerms(const std::string& text) {
    using exporting::Language;
    using exporting::Term;
    const Result<std::vector<Number>> values = evaluateList(text, {{"n", 1000}, {"i", 3}});
    if (!isAccepted(values)) return false;
    const Result<std::vector<Term>> terms = attempt([&] {
        return exporting::parseTerms(text, [](const std::string& name) { return Term{Term::Kind::Name, name}; });
    });
    expect(terms && terms->size() == values->size(), "Every value has its term");
    for (const Language language : {Language::Python, Language::Matlab, Language::Cpp})
        for (const Term& term : *terms) expect(!exporting::spell(term, language).empty(), "A term has a spelling");
    return true;
}

bool readExpressions(const std::string& text) {
    namesIn(text);
    for (const std::size_t offset : {std::size_t{0}, text.size() / 2, text.size() - 1})
        expect(contains(text, expressionAt(text, offset)), "The expression under the pointer is a part of its line");
    SampleScope scope;
    bool isKnown = isAccepted(attempt([&] { parseTypeName(text, scope); }));
    for (const Formula::Wanted wanted : {Formula::Wanted::Number, Formula::Wanted::Object})
        isKnown |= isAccepted(attempt([&] { Formula(text, scope, wanted).typedValue(); }));
    return exportsTerms(text) || isKnown;
}

std::vector<std::string> expressionSeeds() {
    return {"a[AT(0, i)] * 2.5f + p->next[1].x",
            "*(const unsigned long *)&a[2] >> 3 & 0xffu",
            "i < N && !p ? sizeof(Pair) : (char)-i % 'a'",
            "&p[i] - p + SELF",
            "Pair *[2][N]",
            "ceil(n / 256), max(i, 2) ^ -2 % 7",
            "n > 1e+2 ? ~i << 2 : (0x10 | i) != pi"};
}

bool explainPasted(const std::string& text) {
    const Explanation explanation = explainError(text, {});
    expect(!explanation.findings.empty(), "Any text gets an answer");
    expect(explanation.corrected.empty() || !explanation.commands.empty(), "A corrected command can be pasted");
    return hasErrors(explanation.findings);
}

std::vector<std::string> pastedSeeds() {
    return {"$ nvcc -ptx -arch=sm_20 \"my k.cu\" -o $HOME/k.ptx\nnvcc fatal : Unsupported gpu architecture 'sm_20'\n",
            "C:\\work> nvcc \u2013ptx k.cu -ccbin C:\\Program Files (x86)\\VC\\bin\n"
            "nvcc fatal : Cannot find compiler 'cl.exe' in PATH\n",
            ">> k = parallel.gpu.CUDAKernel('k.ptx', 'k.cu');\nMATLAB R2020a, ToolkitVersion: 10.1\n"
            "The CUDA error code was: CUDA_ERROR_UNSUPPORTED_PTX_VERSION.\n",
            ">> mexcuda -ptx k.cu\nerror: #error -- unsupported GNU version! gcc versions later than 12 are not "
            "supported!\n",
            "RuntimeError: CUDA error: no kernel image is available for execution on the device\n"
            "torch 2.1.0+cu118, NVIDIA GeForce RTX 4090, Driver Version: 535.104 CUDA Version: 12.2\n",
            "ptxas k.ptx, line 9; fatal : Unsupported .version 8.5; current version is '8.2'\n",
            "CUDA error 700 at main.cu:31",
            "k.cu(8): error: identifier \"n\" is undefined\n"};
}

bool readOptionText(const std::string& text) {
    const bool hasFlags = !makefileFlagsFor(text, "k.cu").empty();
    const bool isDestination = isAccepted(readDestination(std::string_view(text)));
    // With this option, nvcc's command line would name a file of this machine to read.
    if (contains(text, "optf") || contains(text, "options-file")) return false;
    const std::vector<std::string_view> words = split(text, ' ');
    return isAccepted(attempt([&] { readNvccOptions(CommandLine(words.begin(), words.end())); })) || hasFlags ||
           isDestination;
}

std::vector<std::string> optionSeeds() {
    return {"-O2 -arch=sm_90 -Iinclude -DN=4 -rdc=true k.cu main.cpp util.o -lm,cublas -o app",
            "-c -x cu --generate-code arch=compute_80,code=sm_80 -Xcompiler -fopenmp,-Wall -Xlinker=-rpath,lib k.c",
            "--run -G -ccbin g++ --run-args 1,2 k.cu",
            "NVCC ?= nvcc\nARCH := 90\nNVCCFLAGS = -arch=sm_$(ARCH) \\\n  -I${INC} # note\nNVCCFLAGS += $(shell pwd)\n",
            "SRC = k.cu\nifeq ($(DEBUG),1)\nFLAGS = -G\nelse\nFLAGS = -O2\nendif\n"
            "%.o: %.cu\n\tnvcc $(FLAGS) -c $< -o $@\nk: $(SRC:.cu=.o)\n\tnvcc -DN=2 $^\n",
            "R2023a, GeForce MX130, driver 535.104"};
}

void scanLine(const std::string& text, std::string_view line, const Location& where) {
    nameAllocatedOn(line);
    nameAllocatedOn(line, 1);
    typeAllocatedOn(line);
    for (const char* function : {"cudaMalloc", "cudaMemcpy"}) {
        const CallText call(text, where, function);
        call.dropsResult();
        call.allocatesPlainBytes();
        call.findMissingSizeof(sizeof(float));
    }
    const std::string_view above(text.data(), static_cast<std::size_t>(line.data() - text.data()));
    expect(indentationAfter(above, line) >= 0, "No indentation is negative");
    if (const std::optional<std::size_t> open = openCallIn(above))
        expect(*open < above.size(), "An open call is in the text");
}

bool scanSourceText(const std::string& text) {
    // The work for one line reads the whole text, so only the first lines get it.
    constexpr int kMostScannedLines = 24;
    const TextFile file{"/no/such/folder/k.cu", text};
    const std::string code = withoutCommentsAndLiterals(text);
    const auto isSameBreak = [](char one, char other) { return (one == '\n') == (other == '\n'); };
    expect(std::ranges::equal(code, text, isSameBreak), "Every offset and line stays the same without comments");
    isAccepted(checkEncoding(file));
    findHiddenText(file);
    includesIn(text);
    seemsToDefine(text, "main");
    withCommentsToggled(withCommentsToggled(text));

    Findings errors;
    for (int number = 0; const std::string_view line : splitLines(text)) {
        if (++number > kMostScannedLines) break;
        const Location where{file.path, number, 1};
        if (!line.empty()) scanLine(text, line, where);
        errors.push_back(error(Code::CompileError, "identifier \"cudaThreadSynchronize\" is undefined", {}, where));
    }
    explainLookalikeCharacters(errors, {&file, 1});
    offerOldCodeFixes(errors, {&file, 1});

    const std::vector<ScannedFunction> functions = scanFunctions(file.path, text);
    for (const ScannedFunction& function : functions)
        expect(function.where.line >= 1 && function.where.line <= std::ranges::count(text, '\n') + 1,
               "A function is on a line of its file");
    return !functions.empty();
}

std::vector<std::string> sourceSeeds() {
    return {"__global__ void k() {}\n", R"cu(#include <vector>
#include "k.cuh" // A comment goes on \
to this line.
namespace image {
template <int N> __global__ void __launch_bounds__(256) blur(float* x) { /* { */ x[1'0] = '}'; }
extern "C" __device__ int twice(int v) { puts(R"x(")x"); return 2 * v; }
}
)cu",
            R"cu(#define COPY(to, from) cudaMemcpy(to, from, n, cudaMemcpyDefault)
int main() {
    std::vector<float> in(n);
    thrust::device_vector<int> keys(n);
    float* d_in;
    cudaError_t status = cudaMalloc((void **)&d_in, n * sizeof(float));
    CHECK(cudaMemcpy(d_in, in.data(),
                     in.size(), cudaMemcpyHostToDevice));
    COPY(in.data(), d_in);
    if (n) cudaThreadSynchronize();
}
)cu",
            "void f() {\r\n\u00a0puts(\u201chi\u201d);\r}\n"};
}

bool followScript(const std::string& text) {
    // The mark of a repository keeps the tree from reaching above this folder.
    static const std::filesystem::path kScript = [] {
        const std::filesystem::path folder = std::filesystem::absolute(scratchFolder() / "matlab").lexically_normal();
        std::filesystem::create_directories(folder / ".git");
        require(writeFile(folder / "script.m", ""));
        return folder / "script.m";
    }();
    if (contains(text, "which")) return false; // It would look for files of this machine.
    const ProjectTree tree(kScript, {{kScript.generic_string(), text}});
    const matlab::KernelUses found = matlab::followKernels({kScript}, tree);
    for (const matlab::Construction& construction : found.constructions())
        for (const std::size_t kernel : construction.kernels)
            expect(kernel < found.kernels().size(), "A construction makes kernels that are listed");
    for (const matlab::Use& use : found.uses())
        for (const auto& kernel : use.kernels)
            expect(kernel.first < found.kernels().size(), "A use is of kernels that are listed");
    return !found.kernels().empty();
}

std::vector<std::string> scriptSeeds() {
    return {R"(k = parallel.gpu.CUDAKernel('k.ptx', 'k.cu', 'add');
n = 2 ^ 10; k.ThreadBlockSize = [256 1 1]; k.GridSize = ceil(n / 256);
x = zeros(n, 1, 'single', 'gpuArray');
setConstantMemory(k, 'scale', single(0.5));
[y, ~] = feval(k, x(1:end)', int32(numel(x)));
)",
            R"(function out = script(x, precise)
names = {'a', "b"};
for i = 1:numel(names)
    s.(names{i}) = make(sprintf('%s_%d', names{i}, i));
end
switch class(x)
    case {'single', 'double'}, k = s.a;
    otherwise, k = s.b;
end
launch = @(varargin) feval(k, varargin{:});
while nargin > 1 && ~precise, try, out = launch(gpuArray(x), 1); catch, break; end, end
end
function k = make(name)
[folder, stem] = fileparts(mfilename('fullpath'));
k = parallel.gpu.CUDAKernel(fullfile(folder, [stem '.ptx']), strrep('k.c', '.c', '.cu'), name);
end
)",
            R"(classdef script < handle
properties
    kernel
end
methods
    function self = script()
        self.kernel = parallel.gpu.CUDAKernel("k" + ".ptx", 'float *, int');
    end
    function y = apply(self, x)
        if isa(x, 'single'), y = self.kernel.feval(x, 3); else, y = []; end
    end
end
end
)"};
}

bool readLessonText(const std::string& text) {
    constexpr std::string_view kOutput = "sum=1.5, took <any> ms\nDone: 3.\n";
    expect(compareOutput(text, text, 0, 0).empty(), "An output matches itself");
    compareOutput(kOutput, text, 1e-6, 1e-3);
    const bool isOutput = compareOutput(text, kOutput, 1e-6, 1e-3).empty();
    isAccepted(withoutSolution({"k.cu", text}));

    const LessonText lesson(text, "lesson");
    expect(lesson.markdown(0).size() <= lesson.markdown(lesson.hintCount()).size(), "A hint only adds text");
    const TextWithFormulas taken = takeOutFormulas(text);
    const auto isParsed = [](const TextWithFormulas::Source& formula) { return isAccepted(parseFormula(formula.tex)); };
    return std::ranges::count_if(taken.formulas, isParsed) > 0 || isOutput;
}

std::vector<std::string> lessonSeeds() {
    return {"# Sums\n\nAdd $x_i^2$ from $5 to $10, not `$y$`.\n\n## Hint\n\n```\n# $z$\n```\n\n## Hint\n\nUse \\$.\n",
            R"($$\sum_{i=0}^{n-1} \frac{a_i}{\sqrt{2 \pi}} \le \left( \log n \right) \text{ ms}$$)",
            R"($$\begin{pmatrix} 1 & \alpha \\ \mathtt{x} & \lceil n \rceil \end{pmatrix}$$)",
            "int i;\n  // BEGIN SOLUTION\n  i = 1;\n  // END SOLUTION\n",
            "sum = 1.5001, took 12 ms\r\n\r\nDone: 3e0.\n"};
}

SweepResults sampleSweep() {
    SweepResults sweep;
    sweep.space = {{"B", "n"}, {false, false}, 1, 3, 3, {{16, 100}, {32, 100}, {32, 200}}};
    sweep.launches = {"k"};
    sweep.device = "CPU";
    sweep.setup = "1a-2b";
    return sweep;
}

bool readHistoryTable(const std::string& text) {
    const Result<History> history = History::fromCsv({"history.csv", text});
    if (!isAccepted(history)) return false;
    const Result<History> again = History::fromCsv({"history.csv", history->toCsv()});
    expect(again && again->entries().size() == history->entries().size(), "A saved history keeps its runs");
    return true;
}

bool readSweepTable(const std::string& text) {
    SweepResults sweep = sampleSweep();
    if (!isAccepted(sweep.resumeFromCsv({"sweep.csv", text}))) return false;
    sweep.summary();
    sweep.curves();
    expect(sampleSweep().resumeFromCsv({"sweep.csv", sweep.toCsv()}).has_value(), "A saved sweep can be resumed");
    return true;
}

/// The first line has the values of a constant, and the others have constraints.
bool readSweepRanges(const std::string& text) {
    const std::vector<std::string_view> lines = splitLines(text);
    if (lines.empty()) return false;
    Project project;
    project.constants = {{"B", "16"}, {"n", "100"}};
    SweepSpec spec;
    spec.values.set("B", std::string(lines.front()));
    spec.constraints.assign(lines.begin() + 1, lines.end());
    const Result<SweepSpace> space = enumerate(project, spec);
    if (!isAccepted(space)) return false;
    expect(!space->variants.empty() && space->allowedCount <= space->combinationCount, "A sweep has its variants");
    return true;
}

bool readTuningText(const std::string& text) {
    return readHistoryTable(text) || readSweepTable(text) || readSweepRanges(text);
}

std::vector<std::string> tuningSeeds() {
    History history;
    history.add({"2025-03-01 14:05:09", "k<float, 2>", "4 × 256", "CPU, warm", 1.5, 0.01, 32, "=\"first\""});
    history.add({"2025-03-01 14:06:00", "k<float, 2>", "4 × 256", "CPU, warm", 0.75, 0.02, 40, ""});
    SweepResults sweep = sampleSweep();
    sweep.trials = {{{16, 100}, Trial::Status::Correct, 1.5, 0.1, 20, 30, 32, {1.5}},
                    {{32, 200}, Trial::Status::NotCompiled, 0, 0, 0, 0, 0, {}, "It has an error, at line 3."},
                    {{64, 100}, Trial::Status::Wrong, 2, 0.1, 10, 15, 40, {2}}};
    return {history.toCsv(), sweep.toCsv(), "1..8, 32..256 + 32, 2..n * 2, max(3, 0.5)\nB % 2 == 0 && B < n"};
}

/// The other formats are left out, because libraries decode them.
bool readPixmap(const std::string& bytes) {
    constexpr std::uint64_t kMostImageBytes = 1 << 20;
    if (!bytes.starts_with("P5") && !bytes.starts_with("P6")) return false;
    const std::filesystem::path path = scratchFolder() / "spoilt.pgm";
    std::ofstream(path, std::ios::binary) << bytes;
    bool isRead = false;
    for (const int channels : {0, 4}) {
        const Result<std::unique_ptr<DataReader>> reader = openImage(path.generic_string(), channels);
        if (!isAccepted(reader)) continue;
        const std::uint64_t sizeBytes = (*reader)->info().sizeBytes();
        if (sizeBytes > kMostImageBytes) continue;
        const Result<Bytes> pixels = (*reader)->read(sizeBytes);
        if (!isAccepted(pixels)) continue;
        expect(pixels->size() == sizeBytes, "All of the pixels are there");
        isRead = true;
    }
    return isRead;
}

std::vector<std::string> pixmapSeeds() {
    return {"P5\n# A comment.\n3 2\n255\nabcdef", "P5 2 2 65535\naabbccdd", "P6\n2 1\n255\nrgbrgb"};
}

constexpr auto kUserTargets = std::to_array<Target>({
    {"expression", readExpressions, expressionSeeds},
    {"explain", explainPasted, pastedSeeds},
    {"options", readOptionText, optionSeeds},
    {"source", scanSourceText, sourceSeeds},
    {"matlab", followScript, scriptSeeds},
    {"lesson", readLessonText, lessonSeeds},
    {"tuning", readTuningText, tuningSeeds},
    {"image", readPixmap, pixmapSeeds},
});

} // namespace

std::span<const Target> userTargets() {
    return kUserTargets;
}

} // namespace wd::fuzz
// NOLINTEND(bugprone-suspicious-missing-comma)
