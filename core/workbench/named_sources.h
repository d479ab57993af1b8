#pragma once

#include "capture/capture.h"
#include "compiler/service/build_service.h"
#include "ptx/module.h"

namespace wd {

enum class RecordedCode : std::uint8_t {
    Keep,    ///< The sources give code only to the launches that have none.
    Replace, ///< They give it to every launch whose kernel they define.
};

/// Has the build make the instances of templates that were launched, where the sources seem to have the template.
void requestLaunched(BuildRequest& request, const Capture& capture);

/// Returns whether the launch's kernel, as `module` has it, reads a variable that the launch has no value of.
bool lacksVariable(const ptx::Module& module, const Capture& capture, const CapturedLaunch& launch);

/// Compiles sources that the user names for a capture, and makes them the capture's own. It fails if they do not
/// compile, or define none of its kernels. Returns notes on what may differ from the recorded process. A launch
/// that gets other code also has its stale outputs renewed (stale_outputs.h).
Result<Findings> useSources(Capture& capture, BuildRequest request, RecordedCode recorded, BuildClient& compiler,
                            const std::stop_token& stop = {});

} // namespace wd
