#pragma once

#include "device/device.h"
#include "launch/run_plan.h"

namespace wd {

struct KernelTimes {
    double medianMs = 0;
    double minimumMs = 0;
    double maximumMs = 0;
};

/// All the steps of one of the plan's launches.
struct LaunchReport {
    std::uint64_t stepsDone = 0;
    std::optional<KernelTimes> times; ///< Of one step.
    std::vector<RunResult> results;   ///< Of each step, less its findings and what it printed.
};

struct RunReport {
    Findings findings;
    std::string printed;
    std::optional<KernelTimes> times; ///< Of all steps together, less the references. None unless all finished.
    DeviceInfo device;
    Geometry geometry;                  ///< Of the first step.
    std::vector<PlannedBuffer> buffers; ///< Those that can be read now.
    bool hasOutputs = false;
    std::shared_ptr<const RunPlan> plan;
    std::vector<LaunchReport> launches;  ///< One for each of the plan's.
    std::size_t stepsDone = 0;           ///< Where that is not all, the next one is the step that failed.
    std::vector<Difference> differences; ///< One for each of the plan's expectations, where all steps finished.
    std::optional<Profile> profile;      ///< Of all steps together, less the references.

    /// "Ran grid (4,1,1) of blocks (256,1,1) on the CPU device in 0.05 ms ..."
    std::string summary() const;
    /// Takes in the outcome of the next step.
    void add(RunResult result);
    /// Takes in the outcome of the next expectation.
    void add(Difference difference);
    /// Sums up the times.
    void finish();
};

} // namespace wd
