#pragma once

#include "device/device.h"
#include "launch/run_plan.h"

namespace wd {

/// Refuses a run that the device, or the worker's host, has too little memory for.
Result<void> checkMemory(const RunPlan& plan, const DeviceInfo& device);
/// Whether the host also has room for a few more copies of every buffer: earlier results, and a checkpoint.
bool hasRoomForCopies(const RunPlan& plan);

} // namespace wd
