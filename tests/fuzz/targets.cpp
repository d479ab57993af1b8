#include "fuzz/targets.h"

#include "base/text.h"
#include "caller/python/script_module.h"
#include "compiler/program_paths.h"
#include "compiler/ptx_lines.h"
#include "export/private_paths.h"
#include "formats/csv.h"
#include "formats/npy.h"
#include "fuzz/properties.h"
#include "listing/line_table.h"
#include "os/files.h"
#include "project/planner.h"
#include "project/project_file.h"
#include "ptx/parser.h"
#include "ptx/texture_references.h"
#include "signature/data_flow.h"
#include "support/paths.h"

#include <sstream>

namespace wd::fuzz {
namespace {

/// Does all that `check` and an export do with PTX alone.
bool readPtx(const std::string& text) {
    const TextFile file{"k.ptx", text};
    const PtxLines lines(file);
    for (const int line : {0, 1, static_cast<int>(std::ranges::count(text, '\n') / 2)}) lines.sourceOf(line);
    withPlainFileDirectives(text);
    python::notedPrototype(text, "k");
    isAccepted(attempt([&] { exporting::withoutFolders(file); }));
    const Result<ptx::Module> module = ptx::parse(text, "k.ptx");
    if (!isAccepted(module)) return false;
    expect(std::ranges::count(ptx::withReferencesAsObjects(text), '\n') == std::ranges::count(text, '\n'),
           "Every line keeps its number");
    return isAccepted(attempt([&] {
        readLineTable(*module);
        for (const ptx::Function* entry : module->entries()) {
            expect(compareSignature(*module, *entry, std::nullopt, false).ptxParams.size() == entry->paramCount,
                   "Every parameter has its row");
            const DataFlow flow = analyzeDataFlow(*module, *entry);
            expect(!findSwap(flow, flow), "A kernel does not differ from itself");
        }
    }));
}

/// What a reader announces, it delivers.
bool readWhole(const Result<std::unique_ptr<DataReader>>& reader) {
    if (!isAccepted(reader)) return false;
    const BufferInfo& info = (*reader)->info();
    expect(info.isSound(), "The layout is sound");
    const Result<Bytes> bytes = (*reader)->read(info.sizeBytes());
    expect(bytes && bytes->size() == info.sizeBytes(), "All of the data is there");
    return true;
}

bool readNpy(const std::string& bytes) {
    return readWhole(openNpy(std::make_unique<std::istringstream>(bytes), bytes.size(), "x.npy", ScalarType::F32));
}

std::vector<std::string> npySeeds() {
    const std::vector<CellField> fields{{"id", ScalarType::I32, 0}, {"at.x", ScalarType::F64, 8}};
    std::vector<std::string> seeds;
    for (const BufferInfo& info :
         {BufferInfo{ScalarType::F32, {2, 3}}, BufferInfo{ScalarType::I16, {3, 1, 2}, true},
          BufferInfo{ScalarType::F64, {2}, false, true}, BufferInfo{ScalarType::U8, {2, 16}, false, false, fields}})
        seeds.push_back(npyHeader(info) + std::string(info.sizeBytes(), '\1'));
    return seeds;
}

bool readTable(const std::string& text) {
    const std::vector<CellField> fields{{"id", ScalarType::I32, 0}, {"x", ScalarType::F32, 4}};
    readWhole(readCsv({"x.csv", text}, {ScalarType::I8}));
    readWhole(readCsv({"x.csv", text}, {ScalarType::U8, {1, 8}, false, false, fields}));
    readWhole(readCsv({"x.csv", text}, {ScalarType::F32, {}, false, true}));
    return readWhole(readCsv({"x.csv", text}, {ScalarType::F64}));
}

std::vector<std::string> csvSeeds() {
    return {"1,2\n3,4\n",
            "\xef\xbb\xbfTitle\r\nid;x\r\n1;2,5\r\n\r\n3;-4e2\r\n",
            "sep=;\n\"1\";\"nan\"\n",
            "# note\n1\t2\n0x10\tinf\n",
            "1+2i, 3-4j\n",
            ",a,b\n0,\"1,000.5\",2\n"};
}

struct SampleModule {
    TextFile ptx{"k.ptx", ".version 8.0\n.target sm_90\n.address_size 64\n"
                          ".entry _Z1kPfifP6float2(.param .u64 x, .param .u32 n, .param .f32 a, .param .u64 y) {}"};
    ptx::Module module = require(ptx::parse(ptx.text, ptx.path));
    KernelSignature kernel = compareSignature(module, *module.entries().front(), std::nullopt, false);
};

/// A project that is read can be planned or refused, and means the same once saved.
bool readProjectFile(const std::string& text) {
    static const SampleModule kSample;
    const Result<Project> project = parseProject({"/no/such/folder/p.warpdesk", text});
    if (!isAccepted(project)) return false;
    const Result<Project> again = parseProject({project->path, toToml(*project)});
    expect(again && *again == *project, "A saved project reads as it was: " + toToml(*project));
    Project planned = *project;
    for (ProjectLaunch& launch : planned.launches) launch.kernel.clear();
    isAccepted(planRun(planned, {kSample.ptx, {&kSample.kernel, 1}}).plan);
    return true;
}

std::vector<std::string> projectSeeds() {
    std::vector<std::string> seeds = samples(".warpdesk");
    seeds.emplace_back(R"toml(format = 1
sources = ["k.cu"]
constants = { n = 12, blocks = "ceil(n / 4)" }
buffers.x = { shape = ["n", 2], value = "sin(x) * y", cells = { 3 = 2.5 } }
buffers.y = { values = [[1, 2], [3, 4]] }
buffers.z = { shape = "x.size", type = "f32", fill = "random", seed = 7 }
launch = [{ grid = "blocks", block = [4, 1], args = ["x + 1", "n + step", 0.5, "y"], repeat = 3, swap = ["x", "z"] }]
expect = [{ buffer = "x", equals = "z", ulps = 2 }, { buffer = "y", fields = { x = "i" } }]
)toml");
    return seeds;
}

bool readValue(const std::string& text) {
    const CType number = CType::of(ScalarType::F16);
    isAccepted(parseValueList(text));
    isAccepted(evaluateSizes(text, {{"n", 1000}, {"blockDim.x", 256}}));
    if (contains(text, "@")) return false; // It would read files of this machine.
    const Result<Value> value = parseValue(text);
    if (!isAccepted(value)) return false;
    for (const CType& type : {number, CType::of(ScalarType::I64), CType::pointerTo(number),
                              CType::arrayOf(CType::arrayOf(CType::of(ScalarType::U8), 2), 2)})
        if (const Result<PackedValue> packed = packValue(*value, {"p", type}); isAccepted(packed))
            expect(packed->bytes.size() == type.sizeBytes, "A value fills its parameter");
    return true;
}

std::vector<std::string> valueSeeds() {
    return {"42",
            "-1.5e3f",
            "0xff",
            "true",
            "null",
            "{{1, 2}, {3, 4}}",
            "zeros:f16:64x48",
            "ceil(n / blockDim.x), n > 2 ? 2 ^ 3 : n % 7"};
}

constexpr auto kTargets = std::to_array<Target>({
    {"ptx", readPtx, kernelSeeds},
    {"npy", readNpy, npySeeds, false},
    {"csv", readTable, csvSeeds},
    {"project", readProjectFile, projectSeeds},
    {"value", readValue, valueSeeds},
    {"capture", readCaptureFile, captureSeeds, false},
    {"capture-index", readCaptureIndex, captureIndexSeeds},
    {"messages", serveRequests, requestSeeds, false},
    {"cpu", runKernel, kernelSeeds},
});

} // namespace

std::span<const Target> targets() {
    static const std::vector<Target> kAll = [] {
        std::vector<Target> all(kTargets.begin(), kTargets.end());
        for (const std::span<const Target> more : {toolTargets(), userTargets(), setupTargets()})
            all.insert(all.end(), more.begin(), more.end());
        return all;
    }();
    return kAll;
}

const std::filesystem::path& scratchFolder() {
    static const TemporaryFolder kFolder;
    return kFolder.path();
}

std::vector<std::string> samples(std::string_view extension) {
    std::vector<std::string> texts;
    for (const char* folder : {"resources/lessons", "tests/kernels", "tests/projects"})
        for (const auto& entry : std::filesystem::recursive_directory_iterator(test::repositoryFile(folder)))
            if (entry.path().extension() == extension) texts.push_back(require(readTextFile(entry.path())).text);
    std::ranges::sort(texts);
    return texts;
}

} // namespace wd::fuzz
