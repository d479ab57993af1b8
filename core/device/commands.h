#pragma once

// What a client asks of a Context. These are plain values, so that they can cross to a worker.

#include "base/launch.h"
#include "base/scalar_type.h"
#include "device/profile.h"
#include "device/timing.h"

#include <variant>

namespace wd {

/// An address as a kernel sees it.
using Address = std::uint64_t;
using ModuleId = std::uint32_t;
using SnapshotId = std::uint32_t;

/// What findings and the inspector call an allocation or a variable.
struct MemoryLabel {
    BufferId buffer = 0;
    std::string name;
    ScalarType type = ScalarType::U8;

    void serialize(auto& archive) { archive(buffer, name, type); }
};

struct Write {
    Address to = 0;
    Bytes bytes;

    void serialize(auto& archive) { archive(to, bytes); }
};

/// Gives the allocation or variable that starts at `memory` another label. Two of these swap two buffers.
struct Rename {
    Address memory = 0;
    MemoryLabel label;

    void serialize(auto& archive) { archive(memory, label); }
};

/// Two ranges of memory trade their contents.
struct Exchange {
    Address one = 0;
    Address other = 0;
    std::uint64_t sizeBytes = 0;

    void serialize(auto& archive) { archive(one, other, sizeBytes); }
};

struct Launch {
    ModuleId module = 0;
    std::string entry;
    Geometry geometry;
    std::vector<Bytes> arguments;

    void serialize(auto& archive) { archive(module, entry, geometry, arguments); }
};

using Command = std::variant<Write, Rename, Exchange, Launch>;

/// Commands that run in order, `passes` times over.
struct CommandList {
    std::vector<Command> commands;
    std::uint32_t passes = 1;

    void serialize(auto& archive) { archive(commands, passes); }
};

struct LaunchResult {
    Findings findings;
    std::string printed;
    std::vector<double> kernelMs; ///< It has a time for each repeat that finished.
    bool hasOutputs = false;      ///< Memory holds what the kernel left in it.
    bool needsNewWorker = false;  ///< The GPU can no longer be used in this process.
    /// A GPU ran it along with others. Its time is then their mean, and a finding may be due to a later one.
    bool isBatched = false;
    GpuFacts gpu;
    std::optional<Profile> profile;

    void serialize(auto& archive) {
        archive(findings, printed, kernelMs, hasOutputs, needsNewWorker, isBatched, gpu, profile);
    }
};

} // namespace wd
