// From an edit of a small kernel to its result on a warm GPU, by the window's path, beside CuPy's RawKernel. The two
// take turns, and no source is ever compiled twice, so that no cache has it.

#include "project/project_file.h"
#include "support/paths.h"
#include "workbench/project_run.h"

#include <iostream>

namespace {

using namespace wd;
using Clock = std::chrono::steady_clock;

constexpr int kRounds = 61;
constexpr const char* kProject = R"(format = 1
sources = ["k.cu"]
[buffers]
x = { shape = 1024, fill = "ramp" }
y = { shape = 1024 }
[[launch]]
grid = 4
block = 256
args = { a = 2, n = 1024 }
)";

std::string editedSource() {
    return fmt::format("extern \"C\" __global__ void axpy(float *y, const float *x, float a, int n) {{\n"
                       "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                       "    if (i < n) y[i] = a * x[i] + {}.0f;\n}}\n",
                       Clock::now().time_since_epoch().count() / 1000 % 10'000'000);
}

double millisecondsSince(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

} // namespace

int main() {
    BuildClient compiler;
    Player session;
    const DeviceInfo gpu = require(session.findDevice("cuda:0"));
    const Project project = require(parseProject({"p.warpdesk", kProject}));
    ServerProcess cupy({"python3", test::repositoryFile("tests/benchmarks/gpu/raw_kernel.py")});
    require(cupy.start());

    std::vector<double> buildMs;
    std::vector<double> oursMs;
    std::vector<double> cupyMs;
    for (int round = 0; round < kRounds; ++round) {
        const Clock::time_point start = Clock::now();
        const Build build =
            compiler.build(require(requestFor(project, gpu, std::array{TextFile{"k.cu", editedSource()}})));
        buildMs.push_back(millisecondsSince(start));
        const RunReport run = session.run(require(planRun(project, moduleOf(build)).plan), gpu);
        if (!run.findings.empty()) throw Failure(run.findings.front());
        require(session.buffers().read(0, Stage::Output, 0, 4096));
        oursMs.push_back(millisecondsSince(start));

        cupy.channel().send(editedSource());
        cupyMs.push_back(std::stod(cupy.channel().receive().value()));
    }
    const double ours = distributionOf(oursMs).median;
    const double theirs = distributionOf(cupyMs).median;
    std::cout << fmt::format("{}: edit to result {:.1f} ms, of which the build {:.1f}; CuPy's RawKernel {:.1f} ms; "
                             "ratio {:.2f} (medians of {})\n",
                             gpu.name, ours, distributionOf(buildMs).median, theirs, ours / theirs, kRounds);
}
