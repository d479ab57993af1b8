#pragma once

#include "device/debugging.h"
#include "device/device.h"

namespace wd::sim {

/// What to find out about one buffer during a launch.
struct TraceRequest {
    BufferByte byte; ///< Whose last write is wanted.
    std::uint64_t cellBytes = 1;
    /// Four bytes for each cell, in the order of TouchMap; or all empty. A launch adds to what they hold.
    std::array<std::span<std::byte>, kTouchMaps> maps;
};

/// Runs a launch on the CPU device as Device::run() does, and says who last wrote the byte, if anyone did.
std::pair<RunResult, std::optional<LastWriter>> trace(const ptx::Module& module, const Launch& launch,
                                                      std::span<const BoundBuffer> buffers, const TraceRequest& request,
                                                      const ProgressReport& onProgress);

} // namespace wd::sim
