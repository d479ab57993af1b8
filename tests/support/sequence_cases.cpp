#include "player/access_trace.h"
#include "support/checks.h"
#include "support/session_cases.h"

namespace wd::test {
namespace {

/// Returns the table of a launch by one thread.
std::string launchOf(std::string_view kernel, std::string_view more = {}) {
    return fmt::format("[[launch]]\nkernel = \"{}\"\ngrid = 1\nblock = 1\n{}\n", kernel, more);
}

constexpr const char* kTwoBuffers = "[buffers]\nu = { shape = 4 }\nnext = { shape = 4 }\n";

} // namespace

void checkStateLasts(Bench& bench) {
    constexpr const char* kSource = R"(
        struct Shape { __device__ virtual int corners() const { return 0; } };
        struct Square : Shape { __device__ int corners() const override { return 4; } };
        struct Stats { const char *label; int count; };
        __device__ Stats stats = {"hits", 0};
        __constant__ int table[2] = {5, 6};
        __device__ const int *entry;
        __device__ int *onHeap;
        __device__ Shape *shape;
        __device__ __noinline__ int calls() { static int count = 0; return ++count; }
        __global__ void make(int **slot, int *a) {
            *slot = a;
            *(onHeap = (int *)malloc(4)) = 8;
            entry = &table[1];
            shape = new Square;
        }
        __global__ void bump() { ++stats.count; calls(); }
        __global__ void report(int *out, int *b, int **slot) {
            b[0] = 0;
            out[0] = **slot; out[1] = *onHeap; out[2] = *entry; out[3] = shape->corners();
            out[4] = stats.count; out[5] = stats.label[1]; out[6] = calls();
        })";
    const std::string tables = "[buffers]\nslot = { shape = 1 }\na = { shape = 1, value = 7 }\n"
                               "b = { shape = 1, value = 99 }\nout = { shape = 7 }\n" +
                               launchOf("make") + launchOf("bump", "repeat = 5") + launchOf("report");
    std::vector<RunOptions> ways{{}, {.repeat = 3}};
    if (!bench.device.isGpu()) ways.insert(ways.end(), {{.sanitize = true}, {.profile = true}});
    for (const RunOptions& options : ways) {
        const RunReport report = bench.runProject(kSource, tables, options);
        QVERIFY2(!hasErrors(report.findings), textOf(report.findings).c_str());
        QCOMPARE(bench.values<int>(bench.idOf("out")), (std::vector<int>{7, 8, 6, 4, 5, 'i', 6}));
        QCOMPARE(bench.values<int>(bench.idOf("stats"), Stage::Input)[2], 0);
        QCOMPARE(bench.values<int>(bench.idOf("stats"))[2], 5);
    }
}

void checkRunsStartAfresh(Bench& bench) {
    // Two of these allocations do not fit in the heap.
    const Build build =
        bench.build("__device__ int runs; __device__ void *kept;\n"
                    "__global__ void k(int *x) { kept = malloc(5 << 20); x[0] = !!kept; x[1] = ++runs; }");
    for (int run = 0; run < 3; ++run) {
        WD_COMPARE_CODES(bench.run(build, {.arguments = {"zeros:i32:2"}}).findings, "");
        QCOMPARE(bench.values<int>(0), (std::vector{1, 1}));
    }
}

void checkLongSequences(Bench& bench) {
    constexpr const char* kSource = R"(
        struct View { const int *data; };
        __device__ int total[4];
        __global__ void add(int *next, const int *u, int amount) { next[0] = u[0] + amount; }
        __global__ void addViewed(int *next, const View *view) { next[0] = view->data[0] + 1; }
        __global__ void addTotal(int *next) { next[0] = total[0] + 1; }
        __global__ void look(const int *u, int *sum) { *sum += u[0]; })";
    const std::string swapped = "repeat = 3001\nswap = [\"u\", \"next\"]\n";
    const auto first = [&](const char* name) { return bench.values<int>(bench.idOf(name))[0]; };

    RunReport report = bench.runProject(kSource, kTwoBuffers + ("sum = { shape = 1 }\n" +
                                                                launchOf("add", swapped + "args = { amount = 1 }") +
                                                                launchOf("look", "same_loop = true")));
    WD_COMPARE_CODES(report.findings, "");
    QCOMPARE(report.stepsDone, 6002U);
    QVERIFY(report.times && report.launches[1].times && report.launches[1].times->medianMs > 0);
    QCOMPARE(first("sum"), 3001 * 3002 / 2);
    // Some of these seeks start from a checkpoint, and some lie before it.
    for (const int steps : {5000, 4999, 4970, 4961, 5501, 1, 0, 777, 6002}) {
        require(bench.session.seek(static_cast<std::size_t>(steps)));
        QCOMPARE(bench.session.position(), static_cast<std::size_t>(steps));
        QCOMPARE(first("u"), (steps + 1) / 2);
        QCOMPARE(first("sum"), steps / 2 * (steps / 2 + 1) / 2);
    }

    report = bench.runProject(kSource, kTwoBuffers + launchOf("add", swapped + "args = { amount = \"step\" }"));
    WD_COMPARE_CODES(report.findings, "");
    QCOMPARE(first("u"), 3000 * 3001 / 2);

    // A pointer that the project puts in a buffer follows the name.
    report = bench.runProject(
        kSource, kTwoBuffers + ("view = { shape = 1, fields = { data = \"u\" } }\n" + launchOf("addViewed", swapped)));
    WD_COMPARE_CODES(report.findings, "");
    QCOMPARE(first("u"), 3001);

    report =
        bench.runProject(kSource, kTwoBuffers + ("[symbols]\ntotal = [10]\n" +
                                                 launchOf("addTotal", "repeat = 9\nswap = [\"total\", \"next\"]")));
    WD_COMPARE_CODES(report.findings, "");
    QCOMPARE(first("total"), 19);
}

void checkFaultsNameTheirStep(Bench& bench) {
    constexpr const char* kSource =
        "__global__ void k(int *next, const int *u, long long far) { next[u[0] == 701 ? far : 0] = u[0] + 1; }";
    for (const char* index : {"4", "68719476736"}) {
        const RunReport report = bench.runProject(
            kSource, kTwoBuffers + launchOf("k", fmt::format("repeat = 2000\nswap = [\"u\", \"next\"]\n"
                                                             "args = {{ far = {} }}",
                                                             index)));
        WD_COMPARE_CODES(report.findings, "out-of-bounds");
        WD_VERIFY_CONTAINS(report.findings[0].message, "In k, step 701:");
        QCOMPARE(report.stepsDone, 701U);
        if (*index == '4') WD_VERIFY_CONTAINS(report.findings[0].message, "next[4]");
    }
}

void checkTimeoutInASequence(Bench& bench) {
    constexpr const char* kSource = "struct View { const int *data; };\n"
                                    "__global__ void k(int *next, const volatile int *u, const View *view) {\n"
                                    "    while (u[0] == 3000) {}\n    next[0] = u[0] + 1;\n}";
    // With a pointer to a swapped buffer, a GPU has copies between its launches.
    for (const char* data : {"null", "u"}) {
        const std::string tables = kTwoBuffers +
                                   fmt::format("view = {{ shape = 1, fields = {{ data = \"{}\" }} }}\n", data) +
                                   launchOf("k", "repeat = 50000\nswap = [\"u\", \"next\"]");
        WD_COMPARE_CODES(bench.runProject(kSource, tables, {.timeoutSeconds = 1}).findings, "timeout");
    }
}

void checkLastWriteInASequence(Bench& bench) {
    const RunReport report = bench.runProject(R"(__device__ int latest;
        __global__ void k(int *next, const int *u, int step) {
            next[0] = u[0] + 1;
            if (step == 3) next[1] = 42;
            if (step == 150) latest = 5;
        })",
                                              kTwoBuffers + launchOf("k", "repeat = 200\nswap = [\"u\", \"next\"]"));
    WD_COMPARE_CODES(report.findings, "");
    const auto lastWrite = [&](const char* name, std::uint64_t index) {
        const std::optional<LastWrite> last = require(findLastWrite(bench.session, {bench.idOf(name), 4 * index}));
        return last ? fmt::format("{} in step {}", last->value, last->step) : "none";
    };
    QCOMPARE(lastWrite("u", 0), "200 in step 199");
    QCOMPARE(lastWrite("u", 1), "42 in step 3");
    QCOMPARE(lastWrite("next", 1), "none");
    QCOMPARE(lastWrite("latest", 0), "5 in step 150");
    QCOMPARE(bench.session.position(), 200U);
    require(bench.session.seek(101));
    QCOMPARE(lastWrite("next", 0), "100 in step 99");
    QCOMPARE(lastWrite("next", 1), "42 in step 3");
    QCOMPARE(bench.values<int>(bench.idOf("u"))[0], 101);

    const std::string thenRefused = kTwoBuffers + launchOf("k") + "[[launch]]\ngrid = 1\nblock = 2000";
    WD_COMPARE_CODES(bench.runProject("__global__ void k(int *u) { *u = 3; }", thenRefused).findings, "launch-config");
    QCOMPARE(lastWrite("u", 0), "3 in step 0");
}

} // namespace wd::test
