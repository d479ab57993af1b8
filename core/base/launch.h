#pragma once

#include "base/geometry.h"

namespace wd {

/// Names a buffer in the worker.
using BufferId = std::uint32_t;

/// Bytes as a kernel will see them, less the addresses of buffers, which only the device knows.
struct PackedValue {
    struct Pointer {
        std::uint64_t positionBytes = 0; ///< Where in `bytes` the address goes.
        BufferId buffer = 0;
        std::uint64_t offsetBytes = 0; ///< From the buffer's start.

        bool operator==(const Pointer&) const = default;
        void serialize(auto& archive) { archive(positionBytes, buffer, offsetBytes); }
    };

    Bytes bytes;
    std::vector<Pointer> pointers;

    Bytes withAddresses(auto addressOf) const {
        Bytes filled = bytes;
        for (const Pointer& pointer : pointers)
            storeAs<std::uint64_t>(filled.data() + pointer.positionBytes,
                                   addressOf(pointer.buffer) + pointer.offsetBytes);
        return filled;
    }
    void serialize(auto& archive) { archive(bytes, pointers); }
};

/// The value that a __constant__ or __device__ variable starts with.
struct SymbolValue {
    std::string name; ///< As in the PTX.
    PackedValue value;

    void serialize(auto& archive) { archive(name, value); }
};

struct RunOptions {
    std::uint32_t repeat = 1;      ///< Timed launches, each from the same inputs.
    std::uint32_t hostThreads = 0; ///< For the CPU device; 0 uses every core.
    double timeoutSeconds = 0;     ///< 0 waits for ever.
    bool sanitize = false;         ///< These two are the CPU device's, and make one launch on one host thread.
    bool profile = false;
    bool measure = false; ///< On a GPU, and unless `repeat` says how often: launch until the time is known.
    bool flushL2 = false; ///< Before each timed launch.

    void serialize(auto& archive) { archive(repeat, hostThreads, timeoutSeconds, sanitize, profile, measure, flushL2); }
};

/// All that a device needs to run one kernel, but for the buffers' contents.
struct Launch {
    std::string ptx;
    std::string ptxName; ///< What findings call the PTX.
    std::string entry;
    Geometry geometry;
    std::vector<PackedValue> arguments;
    std::vector<SymbolValue> symbols;
    RunOptions options;

    void serialize(auto& archive) { archive(ptx, ptxName, entry, geometry, arguments, symbols, options); }
};

} // namespace wd
