// bench_cpu [KERNEL...]: the CPU device beside PoCL and Numba's simulator, as the tables of docs/performance.md.
// bench_cpu --sanitize [KERNEL...]: the bug checker and the profiler beside a plain run.
// bench_cpu --threads: the CPU device with 1, 2, 4 and so on up to all of the machine's threads. It needs no PoCL.

#include "base/text.h"
#include "os/files.h"
#include "support/bench.h"
#include "support/paths.h"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <thread>

namespace wd {
namespace {

constexpr std::uint32_t kRounds = 5;
constexpr std::uint32_t kLaunchesPerRound = 3;

/// Every kernel takes buffers, of which the last is its result, and then `n`.
struct Workload {
    std::string kernel;
    Dim3 grid;
    Dim3 block;
    std::vector<std::string> buffers;
    std::uint32_t n;
};

std::string floats(std::string_view fill, std::uint32_t count) {
    return fmt::format("{}:f32:{}", fill, count);
}

Workload saxpy(std::uint32_t n) {
    return {"saxpy", {n / 256}, {256}, {floats("random", n), floats("random", n)}, n};
}

Workload matmul(std::uint32_t n) {
    return {"matmul",
            {n / 16, n / 16},
            {16, 16},
            {floats("random", n * n), floats("random", n * n), floats("zeros", n * n)},
            n};
}

std::vector<Workload> workloads() {
    constexpr std::uint32_t kLong = 1 << 24;
    constexpr std::uint32_t kKeys = 1 << 20;
    return {saxpy(kLong),
            matmul(512),
            {"mandelbrot", {64, 64}, {16, 16}, {floats("zeros", 1 << 20)}, 1024},
            {"reduce", {kLong / 256}, {256}, {floats("random", kLong), floats("zeros", kLong / 256)}, kLong},
            {"stencil", {256, 256}, {16, 16}, {floats("random", kLong), floats("zeros", kLong)}, 4096},
            {"nbody", {16}, {256}, {floats("random", 4 * 4096), floats("zeros", 4 * 4096)}, 4096},
            {"histogram", {256}, {256}, {floats("random", kLong), "zeros:i32:256"}, kLong},
            {"search",
             {kKeys / 256},
             {256},
             {floats("iota", kKeys), floats("random", kKeys), floats("zeros", kKeys)},
             kKeys},
            {"wgmma", {8, 8}, {128}, matmul(512).buffers, 512}};
}

Workload handover(std::uint32_t n) {
    return {"handover",
            {n / 256},
            {256},
            {floats("random", n), floats("zeros", n), "zeros:u32:1", floats("zeros", 256)},
            n};
}

std::string sourceOf(const char* name) {
    return require(readTextFile(test::repositoryFile("tests/benchmarks/cpu") / name)).text;
}

class Warpdesk {
public:
    double bestMs(const Workload& workload, std::uint32_t hostThreads) {
        return bestMs(workload, {.repeat = kLaunchesPerRound, .hostThreads = hostThreads});
    }
    double bestMs(const Workload& workload, const RunOptions& options) {
        auto [known, isNew] = m_builds.try_emplace(workload.kernel);
        if (isNew)
            known->second =
                m_bench.compiler.build({.goal = BuildRequest::Goal::Run,
                                        .sources = {.files = {{"k.cu", sourceOf("kernels.cu")}},
                                                    .options = {.architecture = "sm_90a", .lineInfo = true}},
                                        .kernel = workload.kernel});
        test::Call call{workload.grid, workload.block, workload.buffers};
        call.arguments.push_back(std::to_string(workload.n));
        call.options = options;
        const RunReport report = m_bench.run(known->second, call);
        if (hasErrors(report.findings)) throw Failure(report.findings.front());
        return report.times->minimumMs;
    }

    std::vector<float> buffer(std::size_t index, Stage stage) {
        return m_bench.values<float>(static_cast<BufferId>(index), stage);
    }
    const DeviceInfo& device() const { return m_bench.device; }

private:
    test::Bench m_bench;
    std::map<std::string, Build> m_builds;
};

class Pocl {
public:
    Pocl()
        : m_device(findDevice()), m_context(m_device), m_queue(m_context, m_device, CL_QUEUE_PROFILING_ENABLE),
          m_program(m_context, sourceOf("opencl_prelude.cl") + sourceOf("kernels.cu"), true) {}

    /// Replaces the last buffer with the result. The time is that of the kernel alone.
    double bestMs(const Workload& workload, std::vector<std::vector<float>>& buffers) {
        cl::Kernel kernel(m_program, workload.kernel.c_str());
        std::vector<cl::Buffer> memory;
        for (const std::vector<float>& buffer : buffers) {
            memory.emplace_back(m_context, CL_MEM_READ_WRITE, buffer.size() * sizeof(float));
            kernel.setArg(static_cast<cl_uint>(memory.size() - 1), memory.back());
        }
        kernel.setArg(static_cast<cl_uint>(memory.size()), workload.n);
        double best = HUGE_VAL;
        for (std::uint32_t launch = 0; launch < kLaunchesPerRound; ++launch) {
            for (std::size_t i = 0; i < buffers.size(); ++i)
                m_queue.enqueueWriteBuffer(memory[i], CL_TRUE, 0, buffers[i].size() * sizeof(float), buffers[i].data());
            cl::Event event;
            m_queue.enqueueNDRangeKernel(
                kernel, cl::NullRange,
                {std::size_t{workload.grid.x} * workload.block.x, std::size_t{workload.grid.y} * workload.block.y},
                {workload.block.x, workload.block.y}, nullptr, &event);
            event.wait();
            const auto elapsedNs = event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                   event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
            best = std::min(best, static_cast<double>(elapsedNs) / 1e6);
        }
        m_queue.enqueueReadBuffer(memory.back(), CL_TRUE, 0, buffers.back().size() * sizeof(float),
                                  buffers.back().data());
        return best;
    }

    std::string describe() const {
        return fmt::format("PoCL {} on {}, {}", m_device.getInfo<CL_DRIVER_VERSION>(),
                           m_device.getInfo<CL_DEVICE_NAME>(),
                           counted(m_device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), "thread"));
    }

private:
    static cl::Device findDevice() {
        setenv("POCL_MAX_PTHREAD_COUNT", "1", 1);
        std::vector<cl::Platform> platforms;
        cl::Platform::get(&platforms);
        for (const cl::Platform& platform : platforms) {
            if (platform.getInfo<CL_PLATFORM_NAME>() != "Portable Computing Language") continue;
            std::vector<cl::Device> devices;
            platform.getDevices(CL_DEVICE_TYPE_CPU, &devices);
            return devices.at(0);
        }
        raise(Code::DeviceError, "PoCL is not installed.", "Run scripts/install test.");
    }

    cl::Device m_device;
    cl::Context m_context;
    cl::CommandQueue m_queue;
    cl::Program m_program;
};

/// The two compilers fuse other products, which moves a few of Mandelbrot's points. A histogram's counts read as
/// subnormal floats, and so compare in proportion too.
bool agree(const std::vector<float>& ours, const std::vector<float>& theirs) {
    std::size_t differing = 0;
    for (std::size_t i = 0; i < ours.size(); ++i)
        differing += !(std::abs(ours[i] - theirs[i]) <= 1e-3F * std::abs(theirs[i]));
    return differing <= ours.size() / 1000;
}

void compareWithPocl(Warpdesk& warpdesk, const std::vector<std::string>& chosen) {
    Pocl pocl;
    std::cout << fmt::format(
        "CPU device: {}. {}.\n\n| kernel | PoCL, ms | 1 thread, ms | over PoCL | 2 threads, ms | speed-up |\n"
        "| --- | ---: | ---: | ---: | ---: | ---: |\n",
        warpdesk.device().detail, pocl.describe());
    std::vector<double> ratios;
    for (const Workload& workload : workloads()) {
        if (!chosen.empty() && std::ranges::count(chosen, workload.kernel) == 0) continue;
        double theirs = HUGE_VAL, one = HUGE_VAL, two = HUGE_VAL;
        for (std::uint32_t round = 0; round < kRounds; ++round) {
            two = std::min(two, warpdesk.bestMs(workload, 2));
            one = std::min(one, warpdesk.bestMs(workload, 1));
            std::vector<std::vector<float>> buffers;
            for (std::size_t i = 0; i < workload.buffers.size(); ++i)
                buffers.push_back(warpdesk.buffer(i, Stage::Input));
            theirs = std::min(theirs, pocl.bestMs(workload, buffers));
            if (round == 0 && !agree(warpdesk.buffer(buffers.size() - 1, Stage::Output), buffers.back()))
                raise(Code::DeviceError, fmt::format("PoCL computes another {}.", workload.kernel),
                      "Find which is wrong.");
        }
        ratios.push_back(one / theirs);
        std::cout << fmt::format("| {} | {:.1f} | {:.1f} | {:.2f} | {:.1f} | {:.2f} |\n", workload.kernel, theirs, one,
                                 ratios.back(), two, one / two);
    }
    double mean = 1;
    for (const double ratio : ratios) mean *= std::pow(ratio, 1.0 / static_cast<double>(ratios.size()));
    std::cout << fmt::format("| geometric mean | | | {:.2f} | | |\n", mean);
}

void compareThreadCounts() {
    constexpr std::uint32_t kThreadRounds = 2;
    const std::uint32_t most = std::max(1U, std::thread::hardware_concurrency());
    std::vector<std::uint32_t> counts;
    for (std::uint32_t count = 1; count < most; count *= 2) counts.push_back(count);
    counts.push_back(most);

    Warpdesk warpdesk;
    std::string header = "| kernel | n | 1 thread, ms |";
    std::string rule = "| --- | ---: | ---: |";
    for (const std::uint32_t count : std::span(counts).subspan(1)) {
        header += fmt::format(" speed-up with {} |", count);
        rule += " ---: |";
    }
    std::cout << fmt::format("CPU device: {}.\n\n{}\n{}\n", warpdesk.device().detail, header, rule);

    std::vector<Workload> chosen{matmul(1024)};
    std::ranges::copy_if(workloads(), std::back_inserter(chosen), [](const Workload& workload) {
        return workload.kernel == "matmul" || workload.kernel == "mandelbrot" || workload.kernel == "search";
    });
    chosen.push_back(saxpy(1 << 24));
    for (const Workload& workload : chosen) {
        std::vector<double> best(counts.size(), HUGE_VAL);
        for (std::uint32_t round = 0; round < kThreadRounds; ++round)
            for (std::size_t i = 0; i < counts.size(); ++i)
                best[i] = std::min(best[i], warpdesk.bestMs(workload, counts[i]));
        std::cout << fmt::format("| {} | {} | {:.1f} |", workload.kernel, workload.n, best[0]);
        for (const double milliseconds : std::span(best).subspan(1))
            std::cout << fmt::format(" {:.2f} |", best[0] / milliseconds);
        std::cout << '\n' << std::flush;
    }
}

void compareWithNumba(Warpdesk& warpdesk) {
    const std::array small{saxpy(4096), matmul(32)};
    const ProgramOutput output =
        runProgram({"/usr/bin/python3", test::repositoryFile("tests/benchmarks/cpu/numba_simulator.py"),
                    std::to_string(small[0].n), std::to_string(small[1].n)});
    if (!output.succeeded) raise(Code::DeviceError, output.text, "Run scripts/install test.");
    std::cout << fmt::format(
        "\n| kernel | n | Numba's simulator, ms | CPU device, ms |\n| --- | ---: | ---: | ---: |\n");
    for (std::size_t i = 0; i < small.size(); ++i)
        std::cout << fmt::format("| {} | {} | {:.0f} | {:.2f} |\n", small[i].kernel, small[i].n,
                                 parseNumber<double>(splitLines(output.text).at(i)).value(),
                                 warpdesk.bestMs(small[i], 1));
}

/// The kibibytes at which the memory of this program's worker has peaked. Linux alone can say.
std::string workerPeak() {
    for (const std::filesystem::path& task : listFolder("/proc/self/task")) {
        std::ifstream children(task / "children");
        for (std::string child; children >> child;) {
            std::ifstream status("/proc/" + child + "/status");
            bool isWorker = false;
            for (std::string word; status >> word;) {
                isWorker |= word == "warpdesk-worker";
                if (isWorker && word == "VmHWM:" && status >> word) return word;
            }
        }
    }
    return "unknown";
}

/// Every row of the grid works on the same buffers, so they stay the same while it grows.
void showScaling() {
    Warpdesk warpdesk;
    std::cout << fmt::format("\n| blocks | ms | worker's peak memory, KiB |\n| ---: | ---: | ---: |\n");
    for (const std::uint32_t blocks : {50'000U, 500'000U, 5'000'000U}) {
        Workload workload = saxpy(256 * 100);
        workload.grid = {100, blocks / 100};
        const double milliseconds = warpdesk.bestMs(workload, 1);
        std::cout << fmt::format("| {} | {:.1f} | {} |\n", blocks, milliseconds, workerPeak());
    }
}

/// Each kernel has a worker of its own, whose peak is read after one plain launch and after the observed ones.
void compareWithChecking(const std::vector<std::string>& chosen) {
    std::cout
        << "| kernel | plain, ms | checked, ms | times | on all cores, ms | profiled, ms | times | on all cores, ms "
           "| more memory, KiB | for each byte |\n| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | "
           "---: |\n";
    const std::array<RunOptions, 5> modes{{{.hostThreads = 1},
                                           {.hostThreads = 1, .sanitize = true},
                                           {.sanitize = true},
                                           {.hostThreads = 1, .profile = true},
                                           {.profile = true}}};
    double checkedProduct = 1, profiledProduct = 1, count = 0;
    std::vector<Workload> all = workloads();
    all.push_back(handover(1 << 22));
    for (const Workload& workload : all) {
        if (!chosen.empty() && std::ranges::count(chosen, workload.kernel) == 0) continue;
        Warpdesk warpdesk;
        warpdesk.bestMs(workload, RunOptions());
        const double plainKib = parseNumber<double>(workerPeak()).value_or(NAN);
        std::array<double, modes.size()> best{};
        best.fill(HUGE_VAL);
        for (std::uint32_t round = 0; round < kRounds; ++round)
            for (std::size_t mode = 0; mode < modes.size(); ++mode)
                best[mode] = std::min(best[mode], warpdesk.bestMs(workload, modes[mode]));
        const double moreKib = parseNumber<double>(workerPeak()).value_or(NAN) - plainKib;
        double bufferKib = 0;
        for (std::size_t i = 0; i < workload.buffers.size(); ++i)
            bufferKib += static_cast<double>(warpdesk.buffer(i, Stage::Input).size() * sizeof(float)) / 1024;
        const auto [plain, checked, checkedOnAll, profiled, profiledOnAll] = best;
        checkedProduct *= checked / plain;
        profiledProduct *= profiled / plain;
        ++count;
        std::cout << fmt::format(
            "| {} | {:.1f} | {:.0f} | {:.1f} | {:.0f} | {:.0f} | {:.1f} | {:.0f} | {:.0f} | {:.2f} |\n",
            workload.kernel, plain, checked, checked / plain, checkedOnAll, profiled, profiled / plain, profiledOnAll,
            moreKib, moreKib / bufferKib);
    }
    std::cout << fmt::format("| geometric mean | | | {:.1f} | | | {:.1f} | | | |\n",
                             std::pow(checkedProduct, 1 / count), std::pow(profiledProduct, 1 / count));
}

} // namespace
} // namespace wd

int main(int argc, char** argv) {
    const std::vector<std::string> chosen(argv + 1, argv + argc);
    const wd::Result<void> outcome = wd::attempt([&] {
        if (!chosen.empty() && chosen.front() == "--sanitize")
            return wd::compareWithChecking({chosen.begin() + 1, chosen.end()});
        if (chosen == std::vector<std::string>{"--threads"}) return wd::compareThreadCounts();
        {
            wd::Warpdesk warpdesk;
            wd::compareWithPocl(warpdesk, chosen);
            if (!chosen.empty()) return;
            wd::compareWithNumba(warpdesk);
        }
        wd::showScaling();
    });
    if (!outcome) std::cerr << toText(outcome.error()) << '\n';
    return outcome ? 0 : 1;
}
