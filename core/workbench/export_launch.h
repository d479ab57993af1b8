#pragma once

#include "export/export.h"
#include "workbench/project_run.h"

namespace wd {

struct ExportRequest {
    ExportTarget target = ExportTarget::Matlab;
    std::filesystem::path folder;
    /// This indexes the plan's launches. The default is the first that is not a reference.
    std::optional<std::size_t> launch;
    WriteGuard guard; ///< The files that the build and the plan read are added to its inputs.
};

/// Runs the plan as far as that launch's first step, and exports the step with the data before and after it.
Result<ExportReport> exportLaunch(RunPlan plan, const Build& build, const DeviceInfo& device,
                                  const ExportRequest& request, Player& session, const std::stop_token& stop = {});

/// Compiles and plans the project, and then exports it. `texts` replace the files at their paths.
Result<ExportReport> exportProject(const Project& project, std::span<const TextFile> texts, const DeviceInfo& device,
                                   const ExportRequest& request, Player& session, const std::stop_token& stop = {});

/// Builds for the oldest target that gives the very code that the device runs, unless the request names a target or
/// the device is a GPU. The CPU device's own target would keep the export from most cards.
Build buildForExport(BuildRequest request, const DeviceInfo& device, const std::stop_token& stop = {});

} // namespace wd
