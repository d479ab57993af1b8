#pragma once

#include "player/run_report.h"
#include "signature/kernel_signature.h"

namespace wd {

/// A Measurement holds the time and the rates of one of a run's launches.
struct Measurement {
    std::string kernel;
    std::size_t steps = 1;
    Distribution ms; ///< This is one step's time, over its samples or, if the launch repeats, over the steps' medians.
    double totalMs = 0;
    GpuFacts gpu;
    double bytes = 0; ///< Bytes and operations are per step, and 0 if unknown.
    double operations = 0;
    bool areBytesEstimated = false;
    bool isReference = false;

    double gigabytesPerSecond() const { return ms.median > 0 ? bytes / ms.median / 1e6 : 0; }
    double gigaflops() const { return ms.median > 0 ? operations / ms.median / 1e6 : 0; }

    /// Returns text such as "52.31 µs ± 0.4%".
    std::string timeText() const;
    /// Returns text such as "20 samples with L2 flushed; the spread is under 1%".
    std::string samplingText() const;
    /// Returns text such as "2710 GB/s, 89% of a copy's 3041". This and flopsText() are empty if the rate is unknown.
    std::string bandwidthText() const;
    std::string flopsText() const;
};

/// Returns a measurement for each launch, if all have finished. Only a GPU gives rates.
std::vector<Measurement> measurementsOf(const RunReport& run, std::span<const KernelSignature> kernels);

/// Adds up all steps other than those of reference launches.
Measurement totalOf(std::span<const Measurement> launches);

} // namespace wd
