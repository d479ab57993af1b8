#pragma once

#include "compiler/host_compiler.h"
#include "device/device.h"

#include <stop_token>

namespace wd {

/// A Combination pairs a toolkit with one thing that it needs: its own NVRTC, a host compiler for nvcc, or a GPU.
struct Combination {
    std::string toolkitRoot;
    std::string name;             ///< Examples are "NVRTC", "nvcc with GCC 12" and "on cuda:0, NVIDIA H100".
    std::optional<Finding> fault; ///< The fault says why the pair does not work, and what to do.
};

/// A Proof records a kernel that was compiled and run, and whose output was right.
struct Proof {
    std::string compiler;
    DeviceInfo device;
    std::uint64_t copiedBytes = 0;
    std::optional<double> gigabytesPerSecond; ///< Only a GPU has this rate, which counts reads and writes.

    std::string summary() const;
};

struct Diagnosis {
    Findings findings; ///< There are errors only if the chosen toolkit and device do not work.
    std::vector<Toolkit> toolkits;
    std::vector<HostCompiler> hostCompilers;
    std::string driver; ///< This gives the driver's version, or says why there is none.
    std::vector<DeviceInfo> devices;
    std::vector<Combination> combinations;
    std::string chosenRoot;
    std::optional<Proof> proof;
};

/// Tries every compiler, and proves the toolkit that `options` choose on the device, by default the first GPU. It
/// blocks for seconds, and compiles and runs in other processes.
Diagnosis diagnose(CompileOptions options = {}, const std::string& deviceId = {}, const std::stop_token& stop = {});

/// Returns a finding if the driver cannot load the toolkit's PTX, or the toolkit cannot compile for the card.
std::optional<Finding> faultOn(const DeviceInfo& gpu, const Toolkit& toolkit);
/// Gives the driver's version, or else says why no GPU is available and what to do.
std::string describeDriver(std::span<const DeviceInfo> devices, const Machine& machine = {});

} // namespace wd
