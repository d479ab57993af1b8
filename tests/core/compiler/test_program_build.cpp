#include "compiler/program_build.h"
#include "compiler/program_device_code.h"
#include "compiler/program_options.h"
#include "os/command_text.h"
#include "support/checks.h"
#include "support/command_line.h"

#include <set>
#include <thread>

namespace fs = std::filesystem;
using namespace wd;
using namespace wd::test;

namespace {

constexpr const char* kUsesTwice = R"(#include <cstdio>
extern __device__ int offset;
__device__ int twice(int);
__global__ void show() { printf("%d\n", twice(20) + offset); }
int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); })";
constexpr const char* kDefinesTwice = "__device__ int offset = 2;\n__device__ int twice(int x) { return 2 * x; }\n";

std::size_t offsetOf(const std::string& text, const Location& place) {
    std::size_t offset = 0;
    for (int line = 1; line < place.line; ++line) offset = text.find('\n', offset) + 1;
    return offset + static_cast<std::size_t>(place.column - 1);
}

} // namespace

class TestProgramBuild : public QObject {
    Q_OBJECT
    TemporaryFolder m_cache;
    std::optional<TemporaryFolder> m_folder;

    TextFile save(const std::string& name, const std::string& text) const {
        const fs::path path = m_folder->path() / name;
        fs::create_directories(path.parent_path());
        require(writeFile(path, text));
        return {path.generic_string(), text};
    }

    static BuiltProgram build(std::vector<TextFile> sources, CompileOptions options = {}) {
        return require(buildProgram({.sources = std::move(sources), .options = std::move(options)}));
    }

    static std::string outputOf(const BuiltProgram& program) {
        if (program.executable.empty()) return textOf(program.findings);
        const QJsonValue report = askCli({"exec", program.executable.generic_string(), "--device", "cpu"});
        return report["program"]["stdout"].toString().toStdString() + findingsIn(report);
    }

    /// In the test's folder, with Warpdesk's programs on the PATH.
    std::string shell(const std::string& script) const {
        return runProgram({"bash", "-c", R"(PATH=$0:$PATH; cd "$1"; )" + script, programFolder().generic_string(),
                           m_folder->path().generic_string()})
            .text;
    }

private slots:
    void initTestCase() { qputenv("XDG_CACHE_HOME", m_cache.path().c_str()); }
    void init() { m_folder.emplace(); }

    void warnsOfTextThatTheCompilerLeavesOut() {
        save("size.h", "// It ends in a backslash. \\\n#define SIZE 2\n");
        const Findings findings = build({save("a.cpp", "#include \"size.h\"\rint main() {}\r")}).findings;
        WD_VERIFY_CONTAINS(textOf(findings), "The lines end with CR alone");
        WD_VERIFY_CONTAINS(textOf(findings), "joins line 2 to the comment");
        const Result<BuiltProgram> wide = buildProgram({.sources = {save("b.cu", "\xFF\xFEi")}});
        WD_VERIFY_CONTAINS(wide.error().message, "b.cu is saved as UTF-16");
    }

    void sortsTheOptionsOfNvcc() {
        save("more.rsp", "-I\"my headers\" -lm,png");
        const NvccOptions options =
            readNvccOptions({"-gencode", "arch=compute_80,code=sm_80", "-gencode=arch=compute_90a,code=sm_90a", "-dc",
                             "-o", "k.o", "k.cu", "-Xcompiler", "-Wall,-fopenmp", "-cudart", "static", "-lineinfo",
                             "--options-file", (m_folder->path() / "more.rsp").generic_string(), "util.a"});
        QCOMPARE(options.sources, CommandLine{"k.cu"});
        QCOMPARE(options.architectures, (CommandLine{"compute_80", "compute_90a"}));
        QCOMPARE(options.compile, (CommandLine{"-Xcompiler", "-Wall,-fopenmp", "-Imy headers"}));
        QCOMPARE(options.link, (CommandLine{"-Wall", "-fopenmp", "-lm", "-lpng", "util.a"}));
        QVERIFY(options.isRelocatable);
        QVERIFY(!attempt([] { readNvccOptions({"k.cu", "-o"}); }));
    }

    void choosesOneArchitecture() {
        const auto chosen = [](const CommandLine& wanted, int capability) {
            return chooseArchitecture(wanted, capability, {.version = 13000});
        };
        QCOMPARE(*chosen({}, 86), "compute_86");
        QCOMPARE(*chosen({"sm_35", "sm_80", "sm_90a", "sm_90", "sm_120"}, 90), "compute_90a");
        QCOMPARE(*chosen({"sm_80", "sm_90"}, 89), "compute_80");
        QCOMPARE(*chosen({"sm_120", "sm_100"}, 90), "compute_100");
        QCOMPARE(chosen({"sm_20"}, 90).error().quickFixes, std::vector{chooseTargetFix(90)});
    }

    void compilesSeparatelyWhereThatIsNeeded() {
        QCOMPARE(outputOf(build({save("main.cu", kUsesTwice), save("twice.cu", kDefinesTwice)})), "42\n");
    }

    void namesWhatNoSourceDefines() {
        const BuiltProgram program = build({save("main.cu", R"(__device__ int twice(int);
__global__ void k(int* x) { *x = twice(*x); }
extern "C" int cufftPlan1d();
void helper(int);
int main() {
    helper(1);
    return cufftPlan1d();
})")},
                                           {.extra = {"-lcufft"}});
        WD_COMPARE_CODES(program.findings, "unresolved-extern unresolved-extern unresolved-extern");
        WD_VERIFY_CONTAINS(toText(program.findings[0]), "main.cu:2: error: Device code uses twice(int)");
        WD_VERIFY_CONTAINS(toText(program.findings[1]), "main.cu:6: error: The program uses helper(int)");
        WD_VERIFY_CONTAINS(toText(program.findings[2]), "main.cu:7: error: cufftPlan1d is a call of cuFFT");
        QVERIFY(program.executable.empty());
    }

    void comparesDeclarationsWithDefinitions() {
        const BuiltProgram program = build({save("main.cu", R"(struct Pair { float a; int b; };
extern "C" {
__global__ void wider(int);
__global__ void pointee(float*);
__global__ void layout(Pair);
__global__ void alike(const int*, unsigned, void*);
}
__global__ void mangled(int, int);
__global__ void mangledLayout(Pair);
int main() { mangledLayout<<<1, 1>>>({}); wider<<<1, 1>>>(0); pointee<<<1, 1>>>(0); layout<<<1, 1>>>({}); alike<<<1, 1>>>(0, 0, 0); mangled<<<1, 1>>>(0, 0); })"),
                                            save("kernels.cu", R"(struct Pair { int b; float a; };
extern "C" {
__global__ void wider(size_t) {}
__global__ void pointee(int*) {}
__global__ void layout(Pair) {}
__global__ void alike(int* __restrict__, int, float*) {}
}
__global__ void mangledLayout(Pair) {}
__global__ void mangled(int) {})")});
        std::map<int, std::string_view> codesByLine;
        for (const Finding& finding : program.findings) codesByLine[finding.where.line] = nameOf(finding.code);
        const std::map<int, std::string_view> expected{
            {3, "param-size"}, {4, "param-pointee"}, {5, "param-layout"}, {8, "param-count"}, {9, "param-layout"}};
        QVERIFY2(codesByLine == expected, textOf(program.findings).c_str());
    }

    void usesAnObjectAgainOnlyWhileItsInputsStay() {
        const TextFile source =
            save("main.c", "#include <stdio.h>\n#include \"n.h\"\nint main() { printf(\"%d\", N); }\n");
        const CompileOptions options{.includeFolders = {(m_folder->path() / "far").generic_string()}};
        const auto stored = [&] {
            std::map<fs::path, fs::file_time_type> objects;
            for (const fs::path& object : findBelow(m_cache.path(), "warpdesk/objects/*/*.o"))
                objects[object] = fs::last_write_time(object);
            return objects;
        };
        save("far/n.h", "#define N 1\n");
        QCOMPARE(outputOf(build({source}, options)), "1");
        const auto first = stored();
        QVERIFY(!first.empty());
        QCOMPARE(outputOf(build({source}, options)), "1");
        QVERIFY(stored() == first);
        save("far/n.h", "#define N 2\n");
        QCOMPARE(outputOf(build({source}, options)), "2");
        save("n.h", "#define N 3\n");
        QCOMPARE(outputOf(build({source}, options)), "3");
    }

    void compilesUnsavedTextUnderItsOwnName() {
        const std::string folder = "Käthe's $(work), 1/";
        const TextFile kernel = save(folder + "kernel.cuh", "__global__ void k() { printf(\"%s %d\\n\", TEXT, N); }\n");
        TextFile header = save(folder + "n.h", "#define N 1\n");
        TextFile source = save(folder + "my main.cu", "");
        header.text = "#define N 2\n";
        source.text = "#include <cstdio>\n#include \"n.h\"\n#include \"kernel.cuh\"\n"
                      "int main() { puts(__FILE__); k<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n";
        const BuiltProgram program = require(buildProgram({{source}, {header}, {.defines = {"TEXT=\"a, $b\""}}}));
        QCOMPARE(outputOf(program), source.path + "\na, $b 2\n");
        const ptx::Module module = readDeviceCode(program.executable).at(0);
        const ptx::Function& entry = *module.entries().at(0);
        QCOMPARE(module.locate(entry, entry.instructions.back()).file, kernel.path);
        QCOMPARE(program.inputs.size(), 3U);
    }

    void stopsAnEndlessCompile() {
        QCOMPARE(shell("mkfifo endless.h"), "");
        const ProgramBuildRequest request{{save("main.cu", "#include \"endless.h\"\n")}};
        std::stop_source stop;
        std::ofstream writer;
        // Opening the pipe waits until the compiler reads it.
        const std::jthread stopper([&] {
            writer.open(m_folder->path() / "endless.h");
            stop.request_stop();
        });
        const Result<BuiltProgram> program = buildProgram(request, stop.get_token());
        QVERIFY(!program && program.error().code == Code::Stopped);
    }

    void quickFixesMakeOldCodeRun() {
        TextFile source = save("old.cu", R"(#include <cstdio>
#define WAIT cudaThreadSynchronize()
__global__ void k(int* x) { *x = __shfl_down(1, 1) + __shfl_down(2, 1) + __any(1); }
int main() {
    cudaDeviceProp cards[1];
    cudaGetDeviceProperties(cards, 0);
    int* x;
    cudaMallocManaged(&x, sizeof(int));
    cudaMemPrefetchAsync(x, sizeof(int),
                         0, NULL);
    k<<<1, 32>>>(x);
    cudaMemPrefetchAsync(x, sizeof(int), cudaCpuDeviceId);
    WAIT;
    printf("%d %d %d\n", *x, (cards[0].clockRate > 0), !cards->deviceOverlap);
    cudaFree(x);
    return cudaThreadSynchronize();
})");
        std::set<std::string> clicked;
        BuiltProgram program = build({source});
        for (; program.executable.empty(); program = build({source})) {
            const auto fixable = std::ranges::find_if(
                program.findings, [](const Finding& finding) { return !finding.quickFixes.empty(); });
            QVERIFY2(fixable != program.findings.end(), textOf(program.findings).c_str());
            const QuickFix& fix = fixable->quickFixes.front();
            QVERIFY2(clicked.insert(fix.label).second, fix.label.c_str());
            const std::size_t begin = offsetOf(source.text, fix.begin);
            source.text.replace(begin, offsetOf(source.text, fix.end) - begin, fix.value);
        }
        QCOMPARE(clicked.size(), 6U);
        QVERIFY(clicked.contains("Use cudaDeviceSynchronize in 2 places"));
        QCOMPARE(outputOf(program), "4 1 0\n");
    }

    void standsInForNvccInAMakefile() {
        save("main.cu", kUsesTwice);
        save("twice.cu", kDefinesTwice);
        save("Makefile", "app: main.o twice.o\n\tar rc libtwice.a twice.o\n"
                         "\t$(CUDA_PATH)/bin/nvcc -dlink main.o -L. -ltwice -o link.o\n"
                         "\tg++ main.o link.o -L. -ltwice -L$(CUDA_PATH)/lib64 -lcudart -o app\n"
                         "%.o: %.cu\n\t$(CUDA_PATH)/bin/nvcc -arch=sm_20 -dc $<\n");
        const std::string made = shell("make -j2 CUDA_HOME=$(warpdesk-nvcc --print-toolkit) 'CUDA_PATH=$(CUDA_HOME)'");
        WD_VERIFY_CONTAINS(made, "cannot compile for sm_20");
        QVERIFY2(shell("./app 2>/dev/null") == "42\n", made.c_str());
    }

    void replacesNvidiasSharedRuntimeButNotItsStaticOne() {
        save("main.cu", "#include <cstdio>\n__global__ void k() { printf(\"ran\\n\"); }\n"
                        "int main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n");
        const fs::path root = require(prepareProgramToolkit({}, m_folder->path())).real.root;
        const auto linkedTo = [&](const char* pattern) {
            const std::string library = findBelow(root, pattern).at(0).generic_string();
            return shell("g++ main.o " + forBash({library}) + " -o app && warpdesk-cli exec ./app --device cpu");
        };
        QCOMPARE(shell("warpdesk-nvcc -c main.cu"), "");
        QCOMPARE(linkedTo("lib*/libcudart.so.13"), "ran\n");
        WD_VERIFY_CONTAINS(linkedTo("lib*/libcudart_static.a"), "is linked to NVIDIA's own runtime");
    }

    void standsInForNvccInCMake() {
        save("main.cu", kUsesTwice);
        save("twice.cu", kDefinesTwice);
        save("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(app CUDA)
find_package(CUDAToolkit REQUIRED)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
add_library(twice STATIC twice.cu)
add_executable(app main.cu)
target_link_libraries(app twice CUDA::cudart CUDA::cublas))");
        const std::string made = shell("cmake -B b -DCMAKE_CUDA_COMPILER=warpdesk-nvcc && cmake --build b -j2");
        QVERIFY2(shell("warpdesk-cli exec b/app --device cpu 2>/dev/null") == "42\n", made.c_str());
    }
};

QTEST_GUILESS_MAIN(TestProgramBuild)
#include "test_program_build.moc"
