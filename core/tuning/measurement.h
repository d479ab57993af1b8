#pragma once

#include "player/run_report.h"
#include "signature/kernel_signature.h"

namespace wd {

/// The time of one of a run's launches, and what it achieved in that time.
struct Measurement {
    std::string kernel;
    std::size_t steps = 1;
    Distribution ms; ///< Of one step: over its samples or, where the launch repeats, over the steps' medians.
    double totalMs = 0;
    GpuFacts gpu;
    double bytes = 0; ///< These two are a step's, and 0 where they are not known.
    double operations = 0;
    bool areBytesEstimated = false;
    bool isReference = false;

    double gigabytesPerSecond() const { return ms.median > 0 ? bytes / ms.median / 1e6 : 0; }
    double gigaflops() const { return ms.median > 0 ? operations / ms.median / 1e6 : 0; }

    /// "52.31 µs ± 0.4%"
    std::string timeText() const;
    /// "20 samples with L2 flushed; the spread is under 1%"
    std::string samplingText() const;
    /// "2710 GB/s, 89% of a copy's 3041". Empty, as the next is, where there is nothing to say.
    std::string bandwidthText() const;
    std::string flopsText() const;
};

/// One for each launch, where all have finished. Only a GPU's have rates.
std::vector<Measurement> measurementsOf(const RunReport& run, std::span<const KernelSignature> kernels);

/// All steps as one, less the references.
Measurement totalOf(std::span<const Measurement> launches);

} // namespace wd
