#pragma once

#include "device/device.h"

#include <memory>

namespace wd::sim {

/// The device that executes PTX itself. docs/cpu-device.md describes it.
std::unique_ptr<Device> makeCpuDevice();

/// The text of docs/instructions.md.
std::string describeInstructions();

} // namespace wd::sim
