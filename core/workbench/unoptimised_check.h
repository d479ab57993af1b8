#pragma once

// The optimiser removes some bugs from the code, such as a read of a variable that has no value. They come back with
// another compiler or another kernel around them, so a check also runs the code as it was written.

#include "capture/capture.h"
#include "compiler/program_build.h"
#include "compiler/service/build_service.h"
#include "player/player.h"
#include "program/program_run.h"

namespace wd {

/// Tells whether the build has every kernel that the plan launches.
bool canRun(const Build& build, const RunPlan& plan);

/// Runs the plan as Player::run() does. If the plan asks for a check and the run finds no bug, the report also gets the
/// bugs of the unoptimised build. The outputs and the times stay those of the plan's own code.
RunReport runAndCheck(RunPlan plan, BuildRequest request, BuildClient& compiler, Player& session,
                      const DeviceInfo& device, const std::stop_token& stop = {},
                      const ProgressReport& onProgress = {});

/// If a program was checked and no bug was found, this adds the bugs of its kernels' unoptimised build. A program may
/// read input or write files, so it does not run again. The first recorded launch of each kernel is replayed instead.
void checkUnoptimisedLaunches(ProgramResult& result, const ProgramBuildRequest& build, const ProgramRequest& request,
                              const Capture& capture, const std::stop_token& stop = {});

} // namespace wd
