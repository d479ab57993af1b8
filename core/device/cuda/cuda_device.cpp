#include "device/cuda/cuda_device.h"

#include "device/cuda/gpu_launch.h"
#include "device/cuda/stopwatch.h"
#include "os/output_capture.h"
#include "ptx/module.h"

#include <chrono>

namespace wd::cuda {
namespace {

/// An idle GPU needs about this much work to raise its clocks.
constexpr double kWarmUpSeconds = 0.025;

double secondsSince(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The driver leaves the address of the grid's barrier in %envreg1 and %envreg2 after a cooperative launch. A later
/// grid that is too large for one would then wait there forever, where it should find null and trap.
std::string withoutGridBarrier(std::string ptx) {
    for (const std::string_view name : {"%envreg1;", "%envreg2;"})
        for (std::size_t at = 0; (at = ptx.find(name, at)) != std::string::npos;) ptx.replace(at, name.size(), "0;");
    return ptx;
}

/// What stays on the GPU from one launch to the next.
class Context {
public:
    Context(const Driver& driver, const DeviceInfo& device, std::uint64_t l2Bytes, std::uint32_t multiprocessors)
        : m_driver(driver), m_device(device), m_multiprocessors(multiprocessors), m_memory(driver),
          m_stopwatch(driver, l2Bytes) {}

    RunResult run(const ptx::Module& module, const Launch& launch, std::span<const BoundBuffer> buffers) {
        if (!m_module || m_module->text() != launch.ptx) m_module.emplace(m_driver, m_device, module, launch.ptx);
        m_memory.bind(buffers);
        const bool maySyncGrid = module.reachFrom(*module.findFunction(launch.entry)).maySyncGrid();
        if (maySyncGrid && !fitsAtOnce(launch))
            m_module.emplace(m_driver, m_device, module, withoutGridBarrier(launch.ptx));
        GpuLaunch kernel(m_driver, *m_module, m_memory, launch, maySyncGrid);
        OutputCapture output;
        RunResult result{.gpu = kernel.facts()};
        const Result<void> outcome = attempt([&] {
            kernel.setVariables();
            result.kernelMs = {m_stopwatch.roughMs([&] { kernel.enqueue(); }, launch.options.timeoutSeconds)};
            result.printed = output.take();
            result.findings = m_memory.checkGuards();
            if (result.findings.empty() && (launch.options.measure || launch.options.repeat > 1))
                measure(kernel, launch.options, output, result);
            result.symbols = kernel.readSymbols();
            m_memory.download();
        });
        result.printed += output.take();
        result.hasOutputs = outcome.has_value();
        result.needsNewWorker = !outcome;
        // Waiting for a grid that was not launched for it ends in a trap.
        if (!outcome)
            result.findings.push_back(outcome.error().code == Code::Assert && kernel.lacksCooperation() &&
                                              result.printed.empty()
                                          ? gridTooLargeToSyncFinding()
                                          : outcome.error());
        return result;
    }

private:
    bool fitsAtOnce(const Launch& launch) const {
        const GpuFacts facts = GpuLaunch(m_driver, *m_module, m_memory, launch, true).facts();
        return launch.geometry.grid.volume() <=
               m_multiprocessors * static_cast<std::uint64_t>(facts.blocksPerMultiprocessor);
    }

    void measure(GpuLaunch& kernel, const RunOptions& options, OutputCapture& output, RunResult& result) {
        result.gpu.flushedL2 = options.flushL2;
        result.gpu.copyBytesPerSecond = m_stopwatch.copyBytesPerSecond();
        m_memory.prepareToRestore();
        const auto sample = [&] {
            kernel.setVariables();
            m_memory.restore();
            if (options.flushL2) m_stopwatch.flushL2();
            const double milliseconds = m_stopwatch.exactMs([&] { kernel.enqueue(); }, options.timeoutSeconds);
            output.take();
            return milliseconds;
        };
        const bool isWarm = secondsSince(m_lastMeasured) < kWarmUpSeconds;
        const double firstSeconds = result.kernelMs.front() / 1e3;
        for (const auto start = std::chrono::steady_clock::now();
             !isWarm && firstSeconds + secondsSince(start) < kWarmUpSeconds;)
            sample();

        std::vector<double> samplesMs;
        std::optional<SamplingEnd> end;
        for (const auto start = std::chrono::steady_clock::now(); !end;) {
            samplesMs.push_back(sample());
            if (options.repeat == 1)
                end = judgeSamples(samplesMs, secondsSince(start));
            else if (samplesMs.size() == options.repeat)
                end = SamplingEnd::Count;
        }
        result.kernelMs = std::move(samplesMs);
        result.gpu.end = *end;
        m_lastMeasured = std::chrono::steady_clock::now();
    }

    const Driver& m_driver;
    const DeviceInfo& m_device;
    std::uint32_t m_multiprocessors;
    std::optional<LoadedModule> m_module;
    GpuMemory m_memory;
    Stopwatch m_stopwatch;
    std::chrono::steady_clock::time_point m_lastMeasured;
};

class CudaDevice : public Device {
public:
    CudaDevice(const Driver& driver, int ordinal) : m_driver(driver) {
        driver.deviceGet(&m_device, ordinal);
        std::array<char, 256> name{};
        driver.deviceGetName(name.data(), name.size() - 1, m_device);
        std::size_t memoryBytes = 0;
        driver.deviceTotalMem(&memoryBytes, m_device);
        const auto size = [&](int first) { return Dim3{attribute(first), attribute(first + 1), attribute(first + 2)}; };
        m_info = {.id = fmt::format("cuda:{}", ordinal),
                  .name = name.data(),
                  .detail = fmt::format("{} multiprocessors, {} GiB", attribute(kMultiprocessorCount),
                                        ceilDivide(memoryBytes, 1U << 30)),
                  .computeCapability = static_cast<int>(10 * attribute(kCapabilityMajor) + attribute(kCapabilityMinor)),
                  .limits = {attribute(kMaxThreadsPerBlock), size(kMaxBlockX), size(kMaxGridX),
                             attribute(kMaxSharedPerBlockOptIn), memoryBytes}};
        driver.driverGetVersion(&m_info.driverVersion);
    }

    const DeviceInfo& info() const override { return m_info; }

    RunResult run(const ptx::Module& module, const Launch& launch, std::span<const BoundBuffer> buffers,
                  const ProgressReport&) override {
        makeCurrent();
        return m_context->run(module, launch, buffers);
    }

private:
    std::uint32_t attribute(int which) const {
        int value = 0;
        m_driver.deviceGetAttribute(&value, which, m_device);
        return static_cast<std::uint32_t>(value);
    }

    void makeCurrent() {
        if (!m_primary) m_driver.check(m_driver.devicePrimaryCtxRetain(&m_primary, m_device));
        m_driver.check(m_driver.ctxSetCurrent(m_primary));
        if (m_context) return;
        m_driver.ctxSetLimit(kLimitPrintfFifo, kMaxPrintedBytes);
        m_context = new Context(m_driver, m_info, attribute(kL2Bytes), attribute(kMultiprocessorCount));
    }

    const Driver& m_driver;
    int m_device = 0;
    DeviceInfo m_info;
    /// These two go with the process: freeing anything would wait for a kernel that may never end.
    Handle m_primary = nullptr;
    Context* m_context = nullptr;
};

} // namespace

std::vector<std::unique_ptr<Device>> findGpus() {
    std::vector<std::unique_ptr<Device>> gpus;
    const Driver* driver = Driver::instance();
    int count = 0;
    if (!driver || driver->deviceGetCount(&count) != Status::Success) return gpus;
    for (int ordinal = 0; ordinal < count; ++ordinal) gpus.push_back(std::make_unique<CudaDevice>(*driver, ordinal));
    return gpus;
}

} // namespace wd::cuda
