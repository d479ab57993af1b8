#include "sim/cpu_device.h"

#include "os/process.h"
#include "sim/exec/simd.h"
#include "sim/isa/instruction_table.h"
#include "sim/observed_run.h"

#include <thread>

namespace wd::sim {
namespace {

RunResult runPlainly(const LoadedLaunch& loaded, const ProgressReport& onProgress) {
    const RunOptions& options = loaded.launch.options;
    RunResult result;
    while (result.kernelMs.size() < options.repeat && result.findings.empty()) {
        loaded.reset();
        Grid grid = loaded.makeGrid(nullptr);
        const auto start = std::chrono::steady_clock::now();
        const auto overAllRepeats = [&](double fraction) {
            if (onProgress) onProgress((static_cast<double>(result.kernelMs.size()) + fraction) / options.repeat);
        };
        if (std::optional<Finding> fault = grid.run(overAllRepeats))
            result.findings.push_back(std::move(*fault));
        else
            result.kernelMs.push_back(
                std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
        result.printed = grid.takePrinted();
    }
    return result;
}

class CpuDevice : public Device {
public:
    const DeviceInfo& info() const override { return m_info; }

    RunResult run(const ptx::Module& module, const Launch& launch, std::span<const BoundBuffer> buffers,
                  const ProgressReport& onProgress) override {
        const bool isObserved = launch.options.sanitize || launch.options.profile;
        const LoadedLaunch loaded(module, launch, buffers, isObserved ? Purpose::Observing : Purpose::Running);
        RunResult result =
            isObserved ? runObserved(loaded, launch.options, onProgress) : runPlainly(loaded, onProgress);
        result.hasOutputs = true;
        result.symbols = loaded.symbols();
        return result;
    }

private:
    // A buffer is held twice, as input and as output.
    DeviceInfo m_info{.id = std::string(kCpuDeviceId),
                      .name = "the CPU device",
                      .detail =
                          fmt::format("{} host threads, {}", std::thread::hardware_concurrency(), nameOf(simdTarget())),
                      .computeCapability = 90,
                      .limits = {.memoryBytes = physicalMemoryBytes() / 2}};
};

} // namespace

std::unique_ptr<Device> makeCpuDevice() {
    return std::make_unique<CpuDevice>();
}

std::string describeInstructions() {
    return toMarkdown(InstructionTable::instance());
}

} // namespace wd::sim
