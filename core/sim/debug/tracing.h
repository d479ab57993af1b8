#pragma once

#include "device/debugging.h"
#include "sim/loaded_launch.h"

namespace wd::sim {

/// A TraceRequest says what to record about one buffer during a launch.
struct TraceRequest {
    BufferByte byte; ///< The last write to this byte is wanted.
    std::uint64_t cellBytes = 1;
    /// Each has four bytes for each cell, or all are empty. They are in the order of TouchMap. A launch adds to what
    /// they hold.
    std::array<std::span<std::byte>, kTouchMaps> maps;
};

/// Runs a launch, and says who last wrote the byte.
TraceResult trace(const LoadedLaunch& launch, const TraceRequest& request, double timeoutSeconds);

} // namespace wd::sim
