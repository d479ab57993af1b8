#pragma once

#include "device/device.h"

#include <memory>

namespace wd::sim {

/// The CPU device executes PTX on the host. docs/cpu-device.md describes it.
std::unique_ptr<Device> makeCpuDevice();

/// Returns the text of docs/instructions.md.
std::string describeInstructions();

} // namespace wd::sim
