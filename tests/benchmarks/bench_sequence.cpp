// The time of one step in a long sequence, with the inputs on the device, and for a whole run from the project.
// On the CPU device, a tiny kernel alone stands beside the same one in a large module and with large buffers.
// On a GPU, a heat equation stands beside the same kernel in a loop of CuPy.

#include "os/files.h"
#include "project/project_file.h"
#include "support/paths.h"
#include "workbench/project_run.h"

#include <iostream>

namespace {

using namespace wd;
using Clock = std::chrono::steady_clock;

constexpr int kRounds = 7;
constexpr int kSteps = 20'000;

struct Sequence {
    std::string source;
    std::string kernel;
    int side = 0; ///< Both buffers are squares of this side.
    std::string grid;
    std::string block;
};

struct StepTimes {
    double wallUs = 0;
    double kernelUs = 0;
    double checksum = 0;
};

class Runner {
public:
    Runner(const Sequence& sequence, const std::string& deviceId) : m_device(require(m_player.findDevice(deviceId))) {
        m_project = require(parseProject(
            {"p.warpdesk", fmt::format(R"(format = 1
            sources = ["k.cu"]
            constants = {{ n = {} }}
            buffers = {{ u = {{ shape = ["n", "n"], fill = "ones" }}, next = {{ shape = ["n", "n"] }} }}
            launch = [{{ kernel = "{}", grid = [{}], block = [{}], repeat = {}, swap = ["u", "next"] }}])",
                                       sequence.side, sequence.kernel, sequence.grid, sequence.block, kSteps)}));
        m_build = BuildClient().build(
            require(requestFor(m_project, m_device, std::array{TextFile{"k.cu", sequence.source}})));
    }

    const DeviceInfo& device() const { return m_device; }

    /// With `fromInputs`, the time includes planning and putting the inputs on the device.
    StepTimes time(bool fromInputs) {
        const Clock::time_point start = Clock::now();
        RunPlan plan = require(planRun(m_project, moduleOf(m_build)).plan);
        if (!fromInputs) {
            require(m_player.load(std::move(plan), m_device));
            const Clock::time_point loaded = Clock::now();
            require(m_player.seek(kSteps));
            return {microsecondsPerStep(loaded)};
        }
        const RunReport run = m_player.run(std::move(plan), m_device);
        const double wallUs = microsecondsPerStep(start);
        if (!run.findings.empty()) throw Failure(run.findings.front());
        const BufferId u = std::ranges::find(run.buffers, "u", &PlannedBuffer::label)->id;
        return {wallUs, 1e3 * run.times->medianMs / kSteps,
                require(m_player.buffers().summarize(u, Stage::Output)).mean};
    }

private:
    static double microsecondsPerStep(Clock::time_point start) {
        return std::chrono::duration<double, std::micro>(Clock::now() - start).count() / kSteps;
    }

    Player m_player;
    DeviceInfo m_device;
    Project m_project;
    Build m_build;
};

double median(const std::vector<double>& samples) {
    return distributionOf(samples).median;
}

void timeCpu() {
    const std::string tiny = "extern \"C\" __global__ void tiny(float *next, const float *u) {\n"
                             "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n    next[i] = u[i] + 1;\n}\n";
    std::string large = tiny;
    for (int i = 0; i < 1000; ++i)
        large += fmt::format(
            "__device__ float t{0}[256];\n__global__ void k{0}(float *x) {{ x[threadIdx.x] *= t{0}[threadIdx.x]; }}\n",
            i);
    for (const auto& [name, sequence] :
         {std::pair("one warp, alone", Sequence{tiny, "tiny", 32, "1", "32"}),
          std::pair("4 blocks of 256", Sequence{tiny, "tiny", 32, "4", "256"}),
          std::pair("one warp, among 1,000 kernels", Sequence{large, "tiny", 32, "1", "32"}),
          std::pair("one warp, with 2 buffers of 256 MiB", Sequence{tiny, "tiny", 8192, "1", "32"})}) {
        Runner runner(sequence, "cpu");
        std::vector<double> stepsUs;
        std::vector<double> wholeUs;
        for (int round = 0; round < kRounds; ++round) {
            stepsUs.push_back(runner.time(false).wallUs);
            wholeUs.push_back(runner.time(true).wallUs);
        }
        std::cout << fmt::format("CPU device, {}: {:.1f} µs a step; {:.1f} µs with planning and inputs\n", name,
                                 median(stepsUs), median(wholeUs));
    }
}

void timeGpu(int side) {
    const std::string sourcePath = test::repositoryFile("tests/benchmarks/gpu/heat.cu");
    Runner runner({require(readTextFile(sourcePath)).text, "heat", side, "\"n / 32\", \"n / 8\"", "32, 8"}, "cuda:0");
    ServerProcess cupy({"python3", test::repositoryFile("tests/benchmarks/gpu/heat_loop.py"), sourcePath});
    require(cupy.start());
    std::vector<double> stepsUs;
    std::vector<double> oursUs;
    std::vector<double> kernelUs;
    std::vector<double> cupyUs;
    for (int round = 0; round < kRounds; ++round) {
        stepsUs.push_back(runner.time(false).wallUs);
        const StepTimes ours = runner.time(true);
        cupy.channel().send(fmt::format("{} {}", side, kSteps));
        const std::string answer = cupy.channel().receive().value();
        if (std::abs(std::stod(answer.substr(answer.find(' '))) - ours.checksum) > 1e-6)
            raise(Code::Expectation, fmt::format("Our mean is {}, and CuPy answers {}.", ours.checksum, answer), {});
        oursUs.push_back(ours.wallUs);
        kernelUs.push_back(ours.kernelUs);
        cupyUs.push_back(std::stod(answer));
    }
    // CuPy's loop starts with its inputs on the GPU, as the first of our times does.
    std::cout << fmt::format("{}, heat {} x {}: {:.2f} µs a step, CuPy {:.2f}, ratio {:.2f}; {:.2f} µs on the GPU; "
                             "{:.2f} µs with planning and inputs\n",
                             runner.device().name, side, side, median(stepsUs), median(cupyUs),
                             median(stepsUs) / median(cupyUs), median(kernelUs), median(oursUs));
}

} // namespace

int main() {
    std::cout << std::unitbuf;
    std::cout << fmt::format("Medians of {} runs of {} steps.\n", kRounds, kSteps);
    timeCpu();
    if (!require(Player().findDevice("")).isGpu()) {
        std::cout << "There is no GPU, so the comparison with CuPy is skipped.\n";
        return 0;
    }
    for (const int side : {2048, 256}) timeGpu(side);
}
