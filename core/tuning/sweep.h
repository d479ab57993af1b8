#pragma once

#include "tuning/sweep_results.h"
#include "workbench/project_run.h"

namespace wd {

/// A SweepJob holds all the inputs of a sweep. The sources are read once, so later edits do not affect it.
struct SweepJob {
    static constexpr double kDefaultTimeoutSeconds = 10;

    Project project;
    DeviceInfo device;
    RunOptions options;
    std::vector<TextFile> texts; ///< These replace the files at their paths.
    InputFiles inputs;           ///< These are the headers and data files as they were when the sweep was prepared.
};

/// Counts the variants, and completes the job: its texts and inputs, its timeout, and that each variant is measured.
/// It compiles the first variant, to learn the headers.
Result<SweepResults> prepareSweep(SweepJob& job, const SweepSpec& spec, const std::stop_token& stop = {});

/// Tries each variant, whatever becomes of the others. It fails where it is stopped or the device is lost, and can
/// then be called again for the rest. It also fails where one of the job's inputs changes.
/// `onTrial` is called on this thread.
Result<void> runSweep(const SweepJob& job, const SweepSpace& space, std::span<const Variant> variants, Player& session,
                      const std::function<void(Trial)>& onTrial, const std::stop_token& stop = {});

} // namespace wd
