#pragma once

#include "device/commands.h"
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
    std::optional<KernelTimes> times;  ///< These are the times of one step.
    std::vector<LaunchResult> results; ///< Each step has one, without its findings and what it printed.
};

struct RunReport {
    Findings findings;
    std::string printed;
    std::optional<KernelTimes> times; ///< They sum all steps but the references, and are there only if all finished.
    DeviceInfo device;
    Geometry geometry;                  ///< It is that of the first step.
    std::vector<PlannedBuffer> buffers; ///< These can be read now.
    bool hasOutputs = false;
    std::shared_ptr<const RunPlan> plan;
    std::vector<LaunchReport> launches;  ///< Each of the plan's launches has one.
    std::size_t stepsDone = 0;           ///< Where that is not all, the next one is the step that failed.
    std::vector<Difference> differences; ///< Each expectation has one, if all steps finished.
    std::optional<Profile> profile;      ///< It sums all steps but the references.

    /// Returns text such as "Ran grid (4,1,1) of blocks (256,1,1) on the CPU device in 0.05 ms ..."
    std::string summary() const;
    /// Whether a GPU found a fault in a batch, so that the step is not known. A timeout is not worth waiting for again.
    bool hasFaultInBatch() const;
    /// Takes in the outcomes of the next steps, which were one batch.
    void add(std::vector<LaunchResult> results);
    /// Takes in the outcome of the next expectation.
    void add(Difference difference);
    /// Sums up the times.
    void finish();

private:
    void add(LaunchResult result);
    void shareOutTime(std::span<LaunchResult> batch) const;
};

} // namespace wd
