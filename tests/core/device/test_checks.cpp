// The bug checker. Each faulty kernel has a repaired twin, on which it must stay silent.

#include "core/device/kernel_cases.h"

#include <numeric>

using namespace wd;

namespace {

/// The body's first line is line 3. It is compiled with BUG as 1 and as 0, optimised and with -G.
struct Twin {
    const char* name;
    const char* body;
    const char* codes;
    int line;
    const char* words;
    const char* declarations = "";
};

// `out` has 128 zeros, and `raw` 128 unwritten ints. The grid is 2 blocks of 64; `t` and `i` are the usual indices.
const std::vector<Twin> kTwins{
    {"past the end", "out[i + 3 * BUG] = 1;", "out-of-bounds", 3,
     "Thread (61,0,0) of block (1,0,0) writes out[128], but out has 128 elements"},
    {"local array into its neighbour",
     "int a[4], b[4]; for (int k = 0; k < 4; ++k) { a[(k + out[i]) % 4] = k; b[(k + out[i]) % 4] = t; }\n"
     "out[i] = a[3 + BUG + out[i]] + b[out[i]] + b[3 + BUG + out[i]];",
     "out-of-bounds", 4, "a local array"},
    {"past an allocation", "volatile int* p = (int*)malloc(12); p[2 + BUG] = t; out[i] = p[2 + BUG]; free((void*)p);",
     "out-of-bounds", 3, "byte 12 of an allocation of 12 bytes"},
    {"after free", "volatile int* p = (int*)malloc(4); *p = t; if (BUG) free((void*)p); out[i] = *p;", "out-of-bounds",
     3, "freed"},

    {"no barrier", "__shared__ int s[64]; s[t] = t;\nif (!BUG) __syncthreads();\nout[i] = s[63 - t];", "race", 5,
     "reads s[63], which thread (63,0,0) of the same block writes at line 3"},
    {"no barrier before reuse",
     "__shared__ int s[64]; for (int k = 0; k < 2 + out[i]; ++k) { s[t] = k; __syncthreads();\nraw[i] = s[t ^ 32]; if "
     "(!BUG) __syncthreads(); }",
     "race", 3, "reads at line 4"},
    {"lockstep", "__shared__ volatile int s[64]; s[t] = t; if (!BUG) __syncwarp(); out[i] = s[t ^ 1];", "race", 3,
     "the same warp"},
    {"a warp's barrier for a block",
     "__shared__ int s[64]; s[t] = t; if (BUG) __syncwarp(); else __syncthreads(); out[i] = s[t ^ 32];", "race", 3,
     "the same block"},
    {"half a warp's barrier",
     "__shared__ int s[64]; s[t] = t; __syncwarp(t & 16 ? 0xffff0000 : 0xffff); out[i] = s[t ^ (BUG ? 16 : 8)];",
     "race", 3, "the same warp"},
    {"a shuffle orders nothing",
     "__shared__ int s[64]; s[t] = t; int u = __shfl_xor_sync(~0u, t, 1); if (!BUG) __syncwarp(); out[i] = s[u];",
     "race", 3, "s["},
    {"between blocks", "out[BUG ? t : i] = i;", "race", 3, "of block (0,0,0) writes on this same line"},
    {"read long before the write", "int x = out[BUG ? 127 : i];\nif (i == 127) out[i] = x + 1; else raw[i] = x;",
     "race", 4, "reads at line 3"},
    {"waits for only some readers",
     "__shared__ int s; if (t == 0) s = 1; __syncthreads(); out[i] = s;\n"
     "if (!BUG) __syncthreads(); else if (t % 32 < 1 || t % 32 > 30) __syncwarp(0x80000001);\nif (t == 0) s = 2 + "
     "out[i];\n__syncthreads(); raw[i] = s;",
     "race", 5, "reads at line 3"},
    {"waits for only some volatile readers",
     "__shared__ volatile int s; if (t == 0) s = 1; __syncthreads(); out[i] = s;\n"
     "if (!BUG) __syncthreads(); else if (t % 32 < 1 || t % 32 > 30) __syncwarp(0x80000001);\nif (t == 0) s = 2;",
     "race", 5, "reads at line 3"},
    {"overlapping widths",
     "if (t == 0) ((short*)out)[4 * blockIdx.x + 2 - BUG] = 1;\nif (t == 40) out[2 * blockIdx.x] = 2;", "race", 0,
     "out["},
    {"cleared with no barrier", "__shared__ int s; if (t == 0) s = 0;\nif (!BUG) __syncthreads();\natomicAdd(&s, 1);",
     "race", 5, "atomically updates s,"},
    {"atomic, then a plain read",
     "atomicAdd(out + blockIdx.x, 1);\nif (!BUG) __syncthreads();\nraw[i] = out[blockIdx.x];", "race", 5,
     "atomically updates"},
    {"atomics of a block's scope", "atomicAdd_block(out + (BUG ? 0 : blockIdx.x), 1);", "race", 3, "block (0,0,0)"},
    {"lock with no fences",
     "if (t == 0) { while (atomicCAS(out, 0, 1)) {} if (!BUG) __threadfence();\nout[1] += 1;\nif (!BUG) "
     "__threadfence(); atomicExch(out, 0); }",
     "race", 4, "out[1]"},
    {"lock with a block's fences",
     "if (t == 0) { while (atomicCAS(out, 0, 1)) {} BUG ? __threadfence_block() : __threadfence();\nout[1] += 1;\n"
     "BUG ? __threadfence_block() : __threadfence(); atomicExch(out, 0); }",
     "race", 4, "out[1]"},
    {"written after the fence",
     "__shared__ bool last; if (!BUG) out[i] = 1; __threadfence(); if (BUG) out[i] = 1; __syncthreads();\n"
     "if (t == 0) last = atomicAdd(&tickets, 1) == 1; __syncthreads();\nif (last) raw[t] = ((volatile int*)out)[t];",
     "race", 5, "block (0,0,0)", "__device__ int tickets;"},
    {"relaxed flag",
     "cuda::atomic_ref<int, cuda::thread_scope_device> flag(out[0]);\n"
     "if (i == 64) { out[1] = 5; flag.store(1, BUG ? cuda::memory_order_relaxed : cuda::memory_order_release); }\n"
     "if (i == 0) { while (!flag.load(cuda::memory_order_acquire)) {} raw[0] = out[1]; }",
     "race", 5, "out[1]", "#include <cuda/atomic>"},
    {"volatile flag",
     "volatile int* v = out; if (i == 64) { v[1] = 5; if (!BUG) __threadfence(); v[0] = 1; }\nif (i == 0) { while "
     "(!v[0]) {} raw[0] = v[1]; }",
     "race", 3, "line 4"},
    {"update outside a compare-and-swap loop",
     "int old = *out, seen;\nif (BUG) atomicExch(out, old + 1); else do { seen = old; old = atomicCAS(out, seen, seen "
     "+ 1); } while (old != seen);",
     "race", 4, "out[0]"},
    {"written after arriving",
     "__shared__ int s[32]; if (t < 32) { if (!BUG) s[t] = t; asm volatile(\"bar.arrive 1, 64;\" ::: \"memory\"); if "
     "(BUG) s[t] = t; }\n"
     "else { asm volatile(\"bar.sync 1, 64;\" ::: \"memory\"); out[i] = s[t - 32]; }",
     "race", 0, "s["},
    {"copy not waited for",
     "__shared__ int s[2][64]; for (int k = 0; k < 2; ++k) { __pipeline_memcpy_async(&s[k][t], out + i, 4); "
     "__pipeline_commit(); }\n"
     "__pipeline_wait_prior(1); __syncthreads();\nraw[i] = s[BUG][t];",
     "race", 5, "is still copying to", "#include <cuda_pipeline.h>"},
    {"copy that only one warp waits for",
     "__shared__ int s[64]; __pipeline_memcpy_async(s + t, out + i, 4); __pipeline_commit();\n"
     "if (t < 32 || !BUG) __pipeline_wait_prior(0); __syncthreads();\nraw[i] = s[63 - t];",
     "race", 5, "is still copying to", "#include <cuda_pipeline.h>"},
    {"mbarrier not waited for",
     "__shared__ int s[64]; __shared__ __mbarrier_t b; if (t == 0) __mbarrier_init(&b, 64); __syncthreads();\n"
     "s[t] = t; auto token = __mbarrier_arrive(&b); while (!BUG && !__mbarrier_test_wait(&b, token)) {}\nout[i] = s[63 "
     "- t];",
     "race", 5, "s[63]", "#include <cuda_awbarrier_primitives.h>"},

    {"unwritten buffer", "if (!BUG) raw[i] = out[i];\nraw[i] += 1;", "uninitialized", 4,
     "reads raw[0], which nothing has written"},
    {"unwritten, through a copy", "out[i] = BUG ? raw[i] : 1; __syncthreads();\nraw[i] = 2 * out[i ^ 1];",
     "uninitialized", 4, "out[1]"},
    {"unwritten, through a call", "int x = raw[i];\nout[i] = pass(x) + BUG;", "uninitialized", 3, "raw[0]",
     "__device__ __noinline__ int pass(int x) { return x; }"},
    {"unwritten, through a shuffle", "int x = t % 32 == 5 ? raw[i] : 0;\nout[i] = 3 * __shfl_sync(~0u, x, 4 + BUG);",
     "uninitialized", 3, "raw[5]"},
    {"unwritten, through shared memory",
     "__shared__ int s[64]; if (t < 32) s[t] = t; __syncthreads();\ns[t] *= 3; __syncthreads();\n"
     "out[i] = s[t % 32 + 32 * BUG];",
     "uninitialized", 4, "s[32]"},
    {"unwritten bins", "__shared__ int s[4]; if (t < 4 - BUG) s[t] = 0; __syncthreads();\natomicAdd(s + t % 4, 1);",
     "uninitialized", 4, "s[3]"},
    {"unwritten flags", "if (!BUG) raw[i] = out[i];\nraw[i] |= 4;", "uninitialized", 4, "raw[0]"},
    {"unwritten condition", "if ((BUG ? raw : out)[i] > 5) atomicAdd(out + i, 1);", "uninitialized", 3, "raw[0]"},
    {"unwritten local array", "int a[8]; for (int k = 0; k < 8 - BUG + out[i]; ++k) a[k] = k;\nout[i] = 3 * a[t % 8];",
     "uninitialized", 4, "a local array"},
    {"forgotten __shared__, only copied", "BUG_OR_SHARED int s[64]; s[t] = t; __syncthreads();\nout[i] = s[63 - t];",
     "uninitialized", 0, "a local array",
     "#define BUG_OR_SHARED CAT(SPACE, BUG)\n#define CAT(a, b) JOIN(a, b)\n"
     "#define JOIN(a, b) a##b\n#define SPACE0 __shared__\n#define SPACE1"},
    {"half a tile, only copied",
     "__shared__ int s[64]; if (t < 64 - 32 * BUG) s[t] = t; __syncthreads();\nout[i] = s[63 - t];", "uninitialized", 4,
     "reads s["},
    {"unwritten memory passes through a tile",
     "__shared__ int s[64]; s[t] = raw[i]; __syncthreads();\nout[i] = s[63 - t] + BUG;", "uninitialized", 4, "s["},
    {"unwritten allocation", "volatile int* p = (int*)malloc(8); p[0] = t;\nout[i] = 3 * p[BUG];", "uninitialized", 4,
     "malloc"},
    {"unwritten, but discarded", "int x = ((volatile int*)raw)[i] * 3;\nout[i] = out[i] == !BUG ? x : 0;",
     "uninitialized", 3, "raw[0]"},
    {"padding",
     "struct alignas(4) P { char a; short b; }; P* p = (P*)raw; p[i].a = 1; p[i].b = 2; __syncthreads();\n"
     "int x = raw[i ^ 1]; out[i] = ((x >> (BUG ? 8 : 16)) & 0xff) * 3;",
     "uninitialized", 4, "raw[1]"},

    {"two barriers in a warp",
     "if (t % (BUG ? 2 : 64) < (BUG ? 1 : 32)) { asm volatile(\"bar.sync 0; // one\"); out[i] = 1; }\n"
     "else { raw[i] = 2; asm volatile(\"bar.sync 0; // other\"); }",
     "barrier", 0, "same warp"},
    {"lane not in its mask", "out[i] = __any_sync(BUG ? 0xffff : ~0u, t);", "barrier", 3, "lane 16"},
    {"mask names lanes that skip the call",
     "int x = t; if (t % 32 < 16) x = __shfl_sync(BUG ? ~0u : 0xffff, x, 0);\nout[i] = x;", "barrier", 3, "goes past"},
    {"mask names lanes at a barrier", "if (t % 32 < 16) __syncwarp(BUG ? ~0u : 0xffff);\n__syncthreads();", "barrier",
     3, "never come"},
    {"shuffle from a lane that has left",
     "if (t % 32 >= 20) return;\nint x = __shfl_down_sync(~0u, t, 4); if (BUG || t % 32 < 16) out[i] = x;", "barrier",
     4, "takes no part"},

    {"division by zero", "out[i] = 100 / (t + out[i] + !BUG);", "division-by-zero", 3, "Thread (0,0,0)"},
    {"unsigned index that overflows",
     "out[(out[i] + 70000) * (out[i] + BUG * 70000) + threadIdx.x + blockIdx.x * 64] = 1;", "out-of-bounds", 3,
     "overflows"},
    {"index that overflows", "out[(out[i] + 0x10000) * (out[i] + BUG * 0x8000) + i] = 1;", "out-of-bounds", 3,
     "overflow"},

    {"lock never released", "if (t == 0) {\nwhile (atomicCAS(out, 0, 1)) {}\nif (!BUG) atomicExch(out, 0); }",
     "timeout", 4, "deadlock"},
};

} // namespace

class TestChecks : public QObject {
    Q_OBJECT

    test::Bench m_bench;

    RunReport check(const std::string& declarations, const std::string& body,
                    const std::vector<std::string>& options = {}) {
        const std::string source = fmt::format("{}\n__global__ void k(int* out, int* raw) {{ const int t = "
                                               "threadIdx.x, i = blockIdx.x * 64 + t; (void)i;\n{}\n}}",
                                               declarations, body);
        RunReport report = m_bench.run(
            m_bench.build(source, "k", options),
            {{2}, {64}, {"zeros:i32:128", "empty:i32:128"}, 0, {}, {.timeoutSeconds = 500, .sanitize = true}});
        // Most of these kernels have no reason to fill `raw`.
        std::erase_if(report.findings, [](const Finding& finding) { return finding.code == Code::Unwritten; });
        return report;
    }

    /// Checks 1024 blocks, which are merged and shared out among the host's threads. `out` counts from 0.
    RunReport checkLargeGrid(const std::string& body, std::uint32_t hostThreads = 0) {
        return m_bench.run("__global__ void k(int* out) { const int t = threadIdx.x, i = blockIdx.x * 64 + t;\n" +
                               body + "}",
                           {{1024}, {64}, {"iota:i32:65536"}, 0, {}, {.hostThreads = hostThreads, .sanitize = true}});
    }

    /// Checks a project whose kernel takes `in` and `out`, as the window and the command line do.
    Findings checkProject(const std::string& source, const std::string& launch, const std::string& shape = "100") {
        const std::string tables = fmt::format("[buffers]\nin = {{ shape = [{0}], fill = 'ones' }}\nout = {{ shape = "
                                               "[{0}], fill = 'empty' }}\n[[launch]]\n{1}",
                                               shape, launch);
        return m_bench.runProject(source, tables, {.sanitize = true}).findings;
    }

private slots:
    void tellsTwinsApart_data() {
        QTest::addColumn<std::size_t>("index");
        QTest::addColumn<bool>("isDebug");
        for (std::size_t i = 0; i < kTwins.size(); ++i) {
            QTest::addRow("%s", kTwins[i].name) << i << false;
            QTest::addRow("%s -G", kTwins[i].name) << i << true;
        }
    }
    void tellsTwinsApart() {
        QFETCH(std::size_t, index);
        QFETCH(bool, isDebug);
        const Twin& twin = kTwins[index];
        const auto findingsWith = [&](const char* define) {
            std::vector<std::string> options{define};
            if (isDebug) options.emplace_back("-G");
            return check(twin.declarations, twin.body, options).findings;
        };
        WD_COMPARE_CODES(findingsWith("-DBUG=0"), "");
        const Findings findings = findingsWith("-DBUG=1");
        WD_COMPARE_CODES(findings, twin.codes);
        WD_VERIFY_CONTAINS(findings[0].message, twin.words);
        if (twin.line > 0) QCOMPARE(findings[0].where.line, twin.line);
        QVERIFY(!findings[0].fix.empty());
    }

    void soundKernelsStayClean_data() { test::addKernelRows(); }
    void soundKernelsStayClean() { test::checkKernelRow(m_bench, true); }

    void aRareBugInALargeGridIsFoundAtOneMoment_data() {
        QTest::addColumn<std::string>("body");
        QTest::addColumn<std::string>("words");
        const auto row = [](const char* name, const std::string& body, const std::string& words) {
            QTest::newRow(name) << body << words;
        };
        row("far blocks", "out[i == 65535 ? 3 : i] = i;", "block (1023,0,0) writes out[3]");
        row("merged blocks", "out[i == 40000 ? i - 64 : i] = i;", "of block (624,0,0) writes");
        row("one block's own pattern", "out[i] = out[blockIdx.x == 700 ? i ^ 1 : i] + 1;", "block (700,0,0)");
        row("a read of what a later block writes", "out[i] = out[i == 5 ? 60000 : i] + 1;", "writes out[60000]");
        row("a byte among words", "out[i] = 1; if (i == 50000) ((char*)out)[41] = 2;", "writes out[10]");
        row("a read among atomics", "atomicAdd(out + t, i == 60000 ? out[63] : 1);", "reads out[63]");
        row("shared memory",
            "__shared__ int s[64]; s[t] = i; if (blockIdx.x != 900) __syncthreads(); out[i] = s[63 - t];",
            "block (900,0,0) reads s[63]");
        row("a long loop",
            "if (blockIdx.x == 0) for (int k = 0; k < 4000; ++k) ((volatile int*)out)[(t * 3 + (k == 3999 && t == 9)) "
            "% "
            "64] = k;",
            "writes out[28]");
        row("an overrun", "out[i + (i > 65000) * 10] = 1;", "Thread (54,0,0) of block (1023,0,0) writes out[65536]");
    }
    void aRareBugInALargeGridIsFoundAtOneMoment() {
        QFETCH(std::string, body);
        QFETCH(std::string, words);
        const Findings findings = checkLargeGrid(body).findings;
        QVERIFY(hasErrors(findings));
        WD_VERIFY_CONTAINS(findings[0].message, words);
        const Findings onOneThread = checkLargeGrid(body, 1).findings;
        QCOMPARE(test::textOf(findings), test::textOf(onOneThread));
        QCOMPARE(findings[0].occurrence->instructionCount, onOneThread[0].occurrence->instructionCount);
    }

    void aLaunchThatStartsAgainHasItsEffectOnce() {
        WD_COMPARE_CODES(checkLargeGrid("out[i] += 5; if (i == 65535) out[i + 1] = 0;").findings, "out-of-bounds");
        std::vector<int> expected(65536);
        std::iota(expected.begin(), expected.end(), 5);
        QCOMPARE(m_bench.values<int>(0), expected);
    }

    void blocksThatCanTellTheirOrderRunInOrder() {
        std::string expected;
        for (int block = 0; block < 1024; ++block) expected += fmt::format("{} ", block);
        QCOMPARE(checkLargeGrid(R"(if (t == 0) printf("%d ", i / 64);)").printed, expected);
        WD_COMPARE_CODES(checkLargeGrid("if (t == 0 && atomicAdd(out, 1) != i / 64) __trap();").findings, "");
    }

    void remembersAccessesFromLongAgo() {
        const auto findingsWith = [&](const char* order) {
            const std::string source = fmt::format(R"(__device__ unsigned done;
                __global__ void k(int* out) {{
                    const int i = blockIdx.x * 256 + threadIdx.x;
                    out[i] = i; {0} __syncthreads();
                    if (threadIdx.x > 0 || atomicAdd(&done, 1) < gridDim.x - 1) return;
                    {0} out[0] = out[12345];
                }})",
                                                   order);
            return m_bench.run(source, {{1024}, {256}, {"zeros:i32:262144"}, 0, {}, {.sanitize = true}}).findings;
        };
        WD_COMPARE_CODES(findingsWith("__threadfence();"), "");
        WD_VERIFY_CONTAINS(test::textOf(findingsWith("")), "reads out[12345], which thread (57,0,0) of block (48,0,0)");
    }

    void storesOfOneValueAreOnlyAWarning() {
        const Findings equal = check("", "out[0] = 7;").findings;
        WD_COMPARE_CODES(equal, "race");
        QCOMPARE(equal[0].severity, Severity::Warning);
        QVERIFY(hasErrors(check("", "out[0] = 7 + (i == 100);").findings));
        QVERIFY(hasErrors(check("", "if (i < 100) out[0] = 7; else raw[i] = out[0];").findings));
    }

    void aFlagThatManySetMustBeClearedBeforeABarrier() {
        const auto findingsWith = [&](const char* flag, const char* clearer, const char* barrier) {
            return check(flag, fmt::format("if ({} == 0) flag = 0;\n{} if (out[i] == 0) flag = 1;", clearer, barrier))
                .findings;
        };
        WD_COMPARE_CODES(findingsWith("__shared__ volatile int flag;", "t", "__syncthreads();"), "race");
        QVERIFY(!hasErrors(findingsWith("__shared__ volatile int flag;", "t", "__syncthreads();")));
        for (const Findings& findings : {findingsWith("__shared__ volatile int flag;", "t", ""),
                                         findingsWith("__device__ int flag;", "i", "__syncthreads();")}) {
            QVERIFY(hasErrors(findings));
            WD_VERIFY_CONTAINS(test::textOf(findings), "writes at line 3");
        }
    }

    void aCounterIsCompleteOnlyForTheThreadThatKnowsItCameLast() {
        const auto findingsWith = [&](const char* body) { return check("__device__ int count;", body).findings; };
        WD_VERIFY_CONTAINS(test::textOf(findingsWith("out[atomicAdd(&count, 1)] = i; if (i == 127) raw[0] = count;")),
                           "reads count, which thread (0,0,0) of block (0,0,0) atomically updates");
        WD_COMPARE_CODES(findingsWith("if (atomicAdd(&count, 1) == 127) count = 0;"), "");
    }

    void theUnoptimisedBuildIsCheckedToo() {
        const auto findingsWith = [&](const char* declaration) {
            return checkProject(fmt::format("__global__ void k(const float* in, float* out) {{\n{};\n"
                                            "for (int k = 0; k < 4; ++k) sum += in[k];\nout[threadIdx.x] = sum; }}",
                                            declaration),
                                "grid = 1\nblock = 100");
        };
        WD_COMPARE_CODES(findingsWith("float sum = 0"), "");
        const Findings findings = findingsWith("float sum");
        WD_COMPARE_CODES(findings, "uninitialized");
        WD_VERIFY_CONTAINS(findings[0].message, "has not been given a value");
        WD_VERIFY_CONTAINS(findings[0].fix, "__shared__");
    }

    void aVariableThatOneLaneSetsMayBeBroadcast() {
        WD_COMPARE_CODES(
            check("", "int x; if (t % 32 == 0) x = out[i]; raw[i] = 2 * __shfl_sync(~0u, x, 0);", {"-G"}).findings, "");
    }

    void threadsMayReturnBeforeABarrierButNotGoRoundIt() {
        const auto findingsWith = [&](const char* branch) {
            return checkProject(fmt::format("__global__ void k(const int* in, int* out) {{ out[threadIdx.x] = "
                                            "0;\n{}\nout[threadIdx.x] = in[0]; }}",
                                            branch),
                                "grid = 1\nblock = 100");
        };
        WD_COMPARE_CODES(findingsWith("if (threadIdx.x >= 32) return; __syncthreads();"), "");
        const Findings findings = findingsWith("if (threadIdx.x < 32) __syncthreads();");
        WD_COMPARE_CODES(findings, "barrier");
        WD_VERIFY_CONTAINS(findings[0].message, "goes round");
    }

    void oneBufferForTwoRestrictedPointersIsAWarning() {
        for (const char* source : {"__global__ void k(const int* __restrict__ in, int* __restrict__ out) { "
                                   "out[threadIdx.x] = in[threadIdx.x] + 1; }",
                                   "__global__ void k(int* __restrict__ in, int* __restrict__ out) { "
                                   "out[threadIdx.x] = in[threadIdx.x] + 1; in[threadIdx.x] *= 2; }"}) {
            WD_COMPARE_CODES(checkProject(source, "grid = 1\nblock = 100"), "");
            WD_COMPARE_CODES(checkProject(source, "grid = 1\nblock = 100\nargs = { out = 'in' }"), "aliasing");
            WD_COMPARE_CODES(
                checkProject(source,
                             "grid = 1\nblock = 100\nargs = { out = 'in' }\n[[expect]]\nbuffer = 'in'\nvalue = 9"),
                "aliasing expectation");
        }
        WD_COMPARE_CODES(checkProject("__global__ void k(int* __restrict__ a, int* __restrict__ b, int* out) { "
                                      "out[threadIdx.x] = a[threadIdx.x] * b[threadIdx.x]; }",
                                      "grid = 1\nblock = 100\nargs = { a = 'in', b = 'in' }"),
                         "");
    }

    void anOutputLeftUnwrittenGetsItsLikelyCause() {
        const std::string source = R"(__global__ void k(const int* in, int* out, int width, int height) {
            const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
            if (x < width && y < height) out[y * width + x] = in[0]; })";
        const auto findingsWith = [&](const char* grid, int width, int height) {
            return checkProject(
                source,
                fmt::format("grid = [{}]\nblock = [8, 8]\nargs = {{ width = {}, height = {} }}", grid, width, height),
                fmt::format("{}, {}", height, width));
        };
        WD_COMPARE_CODES(findingsWith("4, 2", 32, 16), "");
        WD_VERIFY_CONTAINS(findingsWith("2, 4", 32, 16).at(0).message, "swapped");
        WD_VERIFY_CONTAINS(findingsWith("4, 2", 36, 16).at(0).message, "rounded down");
    }

    void missingColumnsOfBytesAreNoPadding() {
        const auto findingsWith = [&](const std::string& type, const std::string& store, Dim3 grid) {
            return m_bench
                .run("struct Padded { char a; short b; };\n__global__ void k(" + type + "* out) { const int i = " +
                         "(blockIdx.y * 4 + threadIdx.y) * 20 + blockIdx.x * 8 + threadIdx.x; " + store + " }",
                     {grid, {8, 4}, {type == "char" ? "empty:i8:160" : "empty:u8:640"}, 0, {}, {.sanitize = true}})
                .findings;
        };
        WD_VERIFY_CONTAINS(test::textOf(findingsWith("char", "out[i] = 1;", {2, 2})), "rounded down along x");
        WD_COMPARE_CODES(
            findingsWith("Padded", "if (blockIdx.x * 8 + threadIdx.x < 20) out[i].a = out[i].b = 1;", {3, 2}), "");
    }

    void anOverrunOfBytesNamesTheTypePointedTo() {
        const Findings findings =
            m_bench
                .run("struct Pair { int key; float value; };\n__global__ void k(Pair* p) { p[threadIdx.x].key = 1; }",
                     {{1}, {16}, {"zeros:u8:16"}})
                .findings;
        WD_COMPARE_CODES(findings, "out-of-bounds");
        WD_VERIFY_CONTAINS(findings[0].message, "Pair, which has 8 bytes");
    }

    void aNullPointerFromAnExhaustedHeapIsCalledThat() {
        const Findings findings = check("", "volatile int* p = (int*)malloc(1 << 20); *p = t;").findings;
        WD_COMPARE_CODES(findings, "limit out-of-bounds");
        WD_VERIFY_CONTAINS(findings[1].message, "no room on the heap");
    }

    void repeatsFoldIntoACount() {
        const Findings findings = check("", "raw[i + 24] = 1;").findings;
        WD_COMPARE_CODES(findings, "out-of-bounds");
        const Occurrence occurrence = findings[0].occurrence.value();
        QCOMPARE(occurrence.count, 24);
        QCOMPARE(occurrence.buffer, 1);
        QCOMPARE(occurrence.offsetBytes, 128 * 4);
    }

    void manyBugsAreCutShortButEveryKindShows() {
        std::string body;
        for (int line = 0; line < 15; ++line) body += fmt::format("out[{} + i] = 1;\n", 200 * (line + 1));
        const Findings findings = check("", body + "raw[i] += 1;").findings;
        QCOMPARE(findings.size(), 11);
        QCOMPARE(findings[9].code, Code::Uninitialized);
        WD_VERIFY_CONTAINS(findings[10].message, "6 more findings");
    }

    void aSearchThatRunsOffTheEndStillEnds() {
        WD_COMPARE_CODES(check("", "int k = 0; while (out[k] != 7) ++k; raw[i] = k;").findings, "out-of-bounds");
    }

    void aLoopThatRepeatsItselfIsEndless() {
        const Findings findings =
            check("", "for (unsigned char k = 0; k < 300 + out[i]; ++k) asm volatile(\"\");").findings;
        WD_COMPARE_CODES(findings, "timeout");
        WD_VERIFY_CONTAINS(findings[0].message, "never leaves this loop");
    }
};

QTEST_GUILESS_MAIN(TestChecks)
#include "test_checks.moc"
