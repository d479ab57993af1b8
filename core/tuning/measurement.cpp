#include "tuning/measurement.h"

#include "base/text.h"

namespace wd {
namespace {

/// Each buffer counts once for being read and once for being written, and once where the PTX shows neither.
double estimateBytes(const RunPlan& plan, const PlannedStep& step, const KernelSignature& kernel) {
    struct Use {
        bool reads = false;
        bool writes = false;
    };
    std::map<BufferId, Use> uses;
    for (std::size_t i = 0; i < step.arguments.size() && i < kernel.usage.params.size(); ++i)
        for (const PackedValue::Pointer& pointer : step.arguments[i].pointers) {
            Use& use = uses[pointer.buffer];
            if (step.arguments[i].bytes.size() != sizeof(std::uint64_t))
                continue; // A struct's fields are not told apart.
            for (const ptx::Access& access : kernel.usage.params[i].accesses)
                (access.writes ? use.writes : use.reads) = true;
        }
    double bytes = 0;
    for (const auto& [id, use] : uses)
        bytes += (use.reads && use.writes ? 2 : 1) * static_cast<double>(plan.buffers[id].info.sizeBytes());
    return bytes;
}

std::string rateText(double rate) {
    return rate < 100 ? fmt::format("{:.3g}", rate) : fmt::format("{:.0f}", rate);
}

} // namespace

std::string Measurement::timeText() const {
    if (ms.count < 2 || ms.median <= 0) return durationText(ms.median);
    return fmt::format("{} ± {:.1f}%", durationText(ms.median), 50 * ms.spread / ms.median);
}

std::string Measurement::samplingText() const {
    if (gpu.registers == 0) return "on the CPU device, which says nothing of a GPU's time";
    if (gpu.end == SamplingEnd::Single)
        return steps > 1 ? fmt::format("{} steps, not warmed up", steps) : std::string(reasonFor(gpu.end));
    const std::string_view cache = gpu.flushedL2 ? "with L2 flushed" : "with a warm L2";
    if (steps > 1) return fmt::format("each of {} steps, {}", steps, cache);
    return fmt::format("{} {}; {}", counted(ms.count, "sample"), cache, reasonFor(gpu.end));
}

std::string Measurement::bandwidthText() const {
    if (gigabytesPerSecond() == 0) return {};
    std::string text = fmt::format("{}{} GB/s", areBytesEstimated ? "about " : "", rateText(gigabytesPerSecond()));
    if (const double copy = gpu.copyBytesPerSecond / 1e9; copy > 0)
        text += fmt::format(", {:.0f}% of a copy's {}", 100 * gigabytesPerSecond() / copy, rateText(copy));
    return text;
}

std::string Measurement::flopsText() const {
    return gigaflops() > 0 ? rateText(gigaflops()) + " GFLOP/s" : "";
}

std::vector<Measurement> measurementsOf(const RunReport& run, std::span<const KernelSignature> kernels) {
    std::vector<Measurement> measurements;
    for (std::size_t i = 0; run.times && i < run.launches.size(); ++i) {
        const PlannedLaunch& planned = run.plan->launches[i];
        const std::vector<LaunchResult>& results = run.launches[i].results;
        Measurement& measurement = measurements.emplace_back(
            Measurement{.kernel = planned.kernel, .steps = results.size(), .isReference = planned.isReference});
        if (results.empty()) continue;
        std::vector<double> mediansMs;
        for (const LaunchResult& result : results)
            measurement.totalMs += mediansMs.emplace_back(distributionOf(result.kernelMs).median);
        measurement.ms = distributionOf(results.size() == 1 ? results.front().kernelMs : mediansMs);
        measurement.gpu = results.front().gpu;
        const auto kernel = std::ranges::find(kernels, planned.entry, &KernelSignature::entry);
        if (!run.device.isGpu() || kernel == kernels.end()) continue;
        measurement.operations = planned.operations.value_or(0);
        measurement.areBytesEstimated = !planned.bytes;
        measurement.bytes = planned.bytes.value_or(
            estimateBytes(*run.plan, *std::ranges::find(run.plan->steps, i, &PlannedStep::launch), *kernel));
    }
    return measurements;
}

Measurement totalOf(std::span<const Measurement> launches) {
    Measurement total;
    for (const Measurement& launch : launches) {
        if (launch.isReference || launch.steps == 0) continue;
        const auto steps = static_cast<double>(launch.steps);
        if (total.kernel.empty()) std::tie(total.gpu, total.ms.count) = std::tie(launch.gpu, launch.ms.count);
        total.kernel += (total.kernel.empty() ? "" : " + ") + launch.kernel;
        total.gpu.registers = std::max(total.gpu.registers, launch.gpu.registers);
        total.totalMs += launch.totalMs;
        total.ms = {total.totalMs, total.ms.minimum + steps * launch.ms.minimum,
                    total.ms.maximum + steps * launch.ms.maximum, total.ms.spread + steps * launch.ms.spread,
                    std::min(total.ms.count, launch.ms.count)};
        total.bytes += steps * launch.bytes;
        total.operations += steps * launch.operations;
        total.areBytesEstimated |= launch.areBytesEstimated;
    }
    return total;
}

} // namespace wd
