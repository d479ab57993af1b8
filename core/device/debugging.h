#pragma once

// What passes between the debugger, which lives in the worker, and those who show it.

#include "base/launch.h"
#include "base/scalar_type.h"

#include <array>

namespace wd {

/// In an Occurrence, this plus its index names a shared variable, which only the debugger can show.
constexpr BufferId kFirstSharedVariable = 1U << 31;

/// Both are numbered with x varying fastest.
struct ThreadId {
    std::uint64_t block = 0;
    std::uint32_t thread = 0;

    bool operator==(const ThreadId&) const = default;
    void serialize(auto& archive) { archive(block, thread); }
};

struct Breakpoint {
    Location where;        ///< In a source or in the PTX. A line with no code stands for the next that has some.
    std::string condition; ///< In C, of threadIdx, blockIdx, blockDim, gridDim, lane, warp and scalar variables.

    bool operator==(const Breakpoint&) const = default;
    void serialize(auto& archive) { archive(where, condition); }
};

/// A byte of a buffer, or of one of a paused launch's MemoryAreas.
struct BufferByte {
    BufferId buffer = 0;
    std::uint64_t offsetBytes = 0;

    void serialize(auto& archive) { archive(buffer, offsetBytes); }
};

struct DebugCommand {
    enum class Verb : std::uint8_t {
        Look,  ///< From another thread or frame. A thread of another block is run up to.
        Wait,  ///< For a command that is still running.
        Pause, ///< Interrupts it.
        Start, ///< From the beginning, to the first breakpoint or else the first line.
        Continue,
        StepInto,
        StepOver,
        StepOut,
        ToBarrier,
        ToNan,
        StepBack,
        ContinueBack,
        ToFinding,   ///< Checks the launch for bugs, and goes to the one like `finding`.
        ToLastWrite, ///< Of `byte`, before now. Before any other command, that is in the whole launch.
    };

    Verb verb = Verb::Look;
    bool byInstruction = false; ///< Steps go by PTX instruction, not by source line.
    ThreadId focus;
    std::uint32_t frame = 0; ///< Whose variables to show, from the innermost.
    bool showsRegisters = false;
    std::vector<Breakpoint> breakpoints;
    Finding finding;
    BufferByte byte;

    void serialize(auto& archive) {
        archive(verb, byInstruction, focus, frame, showsRegisters, breakpoints, finding, byte);
    }
};

/// A variable, a part of one or a register, across the lanes of a warp.
struct LaneRow {
    std::string name;
    std::string type;
    std::uint32_t depth = 0;                   ///< The parts of a struct or an array follow it, one deeper.
    std::array<std::string, kWarpSize> values; ///< Empty where a lane has none.
    std::uint32_t changedLanes = 0;            ///< By the last move.

    void serialize(auto& archive) { archive(name, type, depth, values, changedLanes); }
};

struct StackFrame {
    std::string function;
    Location where;

    void serialize(auto& archive) { archive(function, where); }
};

struct ThreadState {
    enum class Activity : std::uint8_t { Exited, Active, Ready, AtBarrier, AtWarpSync };

    Activity activity = Activity::Exited;
    std::uint32_t place = 0; ///< Into DebugView::places.

    void serialize(auto& archive) { archive(activity, place); }
};

/// A shared variable of the paused block, or a local array of the focused warp with a row for each lane.
struct MemoryArea {
    BufferId id = 0; ///< Under which the worker offers it, like a buffer.
    std::string name;
    ScalarType type = ScalarType::U8;
    std::vector<std::uint64_t> shape;
    Bytes bytes; ///< They stay in the worker.

    void serialize(auto& archive) { archive(id, name, type, shape); }
};

struct DebugView {
    enum class State : std::uint8_t { Running, Paused, Finished };

    State state = State::Running;
    std::uint64_t instructionCount = 0;
    std::string reason;     ///< A sentence on why it stopped here, where that is not plain.
    bool hasArrived = true; ///< False where the command did not find what it looked for.
    Findings findings;      ///< What ended the launch, or is wrong with a breakpoint.
    std::string printed;    ///< So far.

    // While it is paused, the instruction shown has not yet run.
    Geometry geometry;
    ThreadId focus;
    int ptxLine = 0;
    std::vector<StackFrame> stack; ///< Of the focused thread, the innermost first.
    std::uint32_t frame = 0;
    bool hasVariables = false; ///< The PTX was compiled with -G.
    std::vector<LaneRow> rows;
    std::vector<ThreadState> threads; ///< Of the block.
    std::vector<Location> places;     ///< The lines that they are at, in order.
    std::vector<MemoryArea> areas;
    std::optional<BufferByte> cell; ///< That the stop is about.

    void serialize(auto& archive) {
        archive(state, instructionCount, reason, hasArrived, findings, printed, geometry, focus, ptxLine, stack, frame,
                hasVariables, rows, threads, places, areas, cell);
    }
};

/// The last write to a byte in one launch.
struct LastWriter {
    Dim3 block;
    Dim3 thread;
    Location where;
    std::uint64_t writeCount = 0;

    void serialize(auto& archive) { archive(block, thread, where, writeCount); }
};

struct TraceResult {
    std::optional<LastWriter> writer;
    bool hasFinished = false; ///< No fault ended the launch early.

    void serialize(auto& archive) { archive(writer, hasFinished); }
};

/// A touch map has a number for each cell of a buffer. The block and thread are those that last wrote it or else last
/// read it, as floats, with NaN for none.
enum class TouchMap : std::uint8_t { Reads, Writes, Block, Thread };
constexpr std::size_t kTouchMaps = 4;

} // namespace wd
