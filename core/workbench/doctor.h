#pragma once

#include "compiler/host_compiler.h"
#include "device/device.h"

#include <stop_token>

namespace wd {

/// A toolkit with one thing that it needs: its own NVRTC, a host compiler for its nvcc, or a GPU.
struct Combination {
    std::string toolkitRoot;
    std::string name;             ///< "NVRTC", "nvcc with GCC 12", "on cuda:0, NVIDIA H100"
    std::optional<Finding> fault; ///< Why it does not work, and what to do.
};

/// A kernel that was compiled and run, and whose output was right.
struct Proof {
    std::string compiler;
    DeviceInfo device;
    std::uint64_t copiedBytes = 0;
    std::optional<double> gigabytesPerSecond; ///< Read and written together. Only of a GPU.

    std::string summary() const;
};

struct Diagnosis {
    Findings findings; ///< Errors only where the chosen toolkit and device do not work.
    std::vector<Toolkit> toolkits;
    std::vector<HostCompiler> hostCompilers;
    std::string driver; ///< Its version, or why there is none.
    std::vector<DeviceInfo> devices;
    std::vector<Combination> combinations;
    std::string chosenRoot;
    std::optional<Proof> proof;
};

/// Tries every compiler, and proves the toolkit that `options` choose on the device, by default the first GPU. It
/// blocks for seconds, and compiles and runs in other processes.
Diagnosis diagnose(CompileOptions options = {}, const std::string& deviceId = {}, const std::stop_token& stop = {});

/// Why the driver cannot load the toolkit's PTX, or the toolkit cannot compile for the card.
std::optional<Finding> faultOn(const DeviceInfo& gpu, const Toolkit& toolkit);
/// The driver's version, or else why none offers a GPU and what to do.
std::string describeDriver(std::span<const DeviceInfo> devices, const Machine& machine = {});

} // namespace wd
