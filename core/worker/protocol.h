#pragma once

// What a client can ask of warpdesk-worker. Each request gets its Reply, or a Finding.

#include "buffers/difference.h"
#include "buffers/generators.h"
#include "buffers/statistics.h"
#include "buffers/tiles.h"
#include "device/debugging.h"
#include "device/device.h"

#include <variant>

namespace wd::worker {

/// Raise this with any change to a type that a request or a reply holds.
constexpr std::uint32_t kProtocolVersion = 6;

enum class Stage : std::uint8_t {
    Input,
    Output,      ///< As the launches so far have left it; the input where there was none.
    Previous,    ///< The output of the run before.
    OtherDevice, ///< The output of the last run on another device.
};

struct BufferRef {
    BufferId id = 0;
    Stage stage = Stage::Output;

    bool operator==(const BufferRef&) const = default;
    void serialize(auto& archive) { archive(id, stage); }
};

struct Done {
    void serialize(auto&) {}
};

/// The first request. It stays first in Request, and unchanged, so that any two releases can tell that they differ.
struct Hello {
    using Reply = std::uint32_t; ///< The worker's kProtocolVersion.
    void serialize(auto&) {}
};

struct ListDevices {
    using Reply = std::vector<DeviceInfo>; ///< The GPUs, then the CPU device.
    bool withGpus = true;                  ///< Starting the driver can take a second.

    void serialize(auto& archive) { archive(withGpus); }
};

/// Replaces any buffer of this id.
struct CreateBuffer {
    using Reply = Done;
    BufferId id = 0;
    std::string label;
    BufferInfo info;
    Fill fill = Fill::Zeros;
    std::uint64_t seed = 0;
    Bytes cell;                                 ///< Where it is not empty, every cell is this.
    std::vector<PackedValue::Pointer> pointers; ///< Those that it holds.
    std::string variable;                       ///< Its name in the PTX, where it is a variable of the module.

    void serialize(auto& archive) { archive(id, label, info, fill, seed, cell, pointers, variable); }
};

struct WriteInput {
    using Reply = Done;
    BufferId id = 0;
    std::uint64_t offsetBytes = 0;
    Bytes bytes;

    void serialize(auto& archive) { archive(id, offsetBytes, bytes); }
};

/// Frees every other buffer.
struct KeepBuffers {
    using Reply = Done;
    std::vector<BufferId> ids;

    void serialize(auto& archive) { archive(ids); }
};

/// May come any number of times before the answer to Run.
struct Progress {
    double fraction = 0;

    void serialize(auto& archive) { archive(fraction); }
};

/// What the worker sends after a request. The first two are those of wd::Answer.
template <class Message> using Response = std::variant<typename Message::Reply, Finding, Progress>;

/// Makes every output its input again, for a run on this device.
struct Rewind {
    using Reply = Done;
    /// What becomes of Stage::Previous and Stage::OtherDevice.
    enum class Earlier : std::uint8_t { Drop, Keep, Renew };

    std::string deviceId;
    Earlier earlier = Earlier::Drop;

    void serialize(auto& archive) { archive(deviceId, earlier); }
};

/// Two outputs of one size trade places.
struct SwapBuffers {
    using Reply = Done;
    BufferId one = 0;
    BufferId other = 0;

    void serialize(auto& archive) { archive(one, other); }
};

/// Goes on from the outputs as they are.
struct Run {
    using Reply = RunResult;
    std::string deviceId;
    Launch launch;

    void serialize(auto& archive) { archive(deviceId, launch); }
};

struct ReadBytes {
    using Reply = Bytes;
    BufferId id = 0;
    Stage stage = Stage::Output;
    std::uint64_t offsetBytes = 0;
    std::uint64_t sizeBytes = 0;

    void serialize(auto& archive) { archive(id, stage, offsetBytes, sizeBytes); }
};

/// A buffer beside the one that it is compared with.
struct Comparison {
    BufferRef buffer;
    BufferRef other;
    Tolerance tolerance;

    bool operator==(const Comparison&) const = default;
    void serialize(auto& archive) { archive(buffer, other, tolerance); }
};

struct Summarize {
    using Reply = Statistics;
    BufferRef buffer;
    std::optional<Plane> part;

    void serialize(auto& archive) { archive(buffer, part); }
};

struct ReadTile {
    using Reply = Tile;
    Comparison of;
    bool wantsErrors = false; ///< In place of the values.
    Plane plane;
    TileArea area;
    Reduction reduction = Reduction::Mean;

    void serialize(auto& archive) { archive(of, wantsErrors, plane, area, reduction); }
};

struct CountValues {
    using Reply = std::vector<std::uint64_t>;
    Comparison of;
    bool wantsErrors = false;
    Plane plane;
    double low = 0;
    double high = 0;
    std::uint32_t bins = 1;

    void serialize(auto& archive) { archive(of, wantsErrors, plane, low, high, bins); }
};

struct ReadTable {
    using Reply = std::vector<TableCell>;
    Comparison of;
    Plane plane;
    TileArea area;

    void serialize(auto& archive) { archive(of, plane, area); }
};

struct FindNext {
    using Reply = std::optional<std::uint64_t>;
    Comparison of;
    Sought sought = Sought::NaN;
    std::uint64_t start = 0;

    void serialize(auto& archive) { archive(of, sought, start); }
};

struct Compare {
    using Reply = Difference;
    Comparison of;

    void serialize(auto& archive) { archive(of); }
};

/// Holds a launch before its first instruction on the CPU device, going on from the outputs as they are. They follow
/// it from then on, until a request that changes any buffer ends the debugging.
struct StartDebugging {
    using Reply = Done;
    Launch launch;
    BufferId firstArea = 0;               ///< No buffer has this id or a higher one.
    std::vector<MemoryArea> sharedShapes; ///< For variables that the debug information leaves out, by name.

    void serialize(auto& archive) { archive(launch, firstArea, sharedShapes); }
};

struct Debug {
    using Reply = DebugView;
    DebugCommand command;

    void serialize(auto& archive) { archive(command); }
};

/// A Run on the CPU device that follows the accesses to one buffer.
struct Trace {
    using Reply = std::optional<LastWriter>;
    Launch launch;
    BufferByte byte;
    std::optional<BufferId> firstMap; ///< Of one buffer for each TouchMap, whose inputs it adds to.

    void serialize(auto& archive) { archive(launch, byte, firstMap); }
};

using Request =
    std::variant<Hello, ListDevices, CreateBuffer, WriteInput, KeepBuffers, Rewind, SwapBuffers, Run, ReadBytes,
                 Summarize, ReadTile, CountValues, ReadTable, FindNext, Compare, StartDebugging, Debug, Trace>;

} // namespace wd::worker
