#pragma once

#include "base/small_float.h"
#include "ptx/module.h"

#include "sim/exec/lane_kernel.h"
#include <unordered_map>

namespace wd::sim {

class Block;
struct Op;
struct SpecialRegister;

/// An index into Program::slots and into a block's registers.
using Slot = std::uint32_t;
/// An index into Program::ops.
using Pc = std::uint32_t;

/// Executes an op for the block's active threads. Returns the op that they run next, or null where the scheduler
/// must choose.
using Handler = const Op* (*)(Block& block, const Op& op);

/// A decoded step. One PTX instruction becomes one op or a few.
struct Op {
    Handler run = nullptr;
    const LaneKernel* kernel = nullptr;
    std::vector<Slot> out;
    std::vector<Slot> in;
    std::vector<Pc> targets;  ///< Of a jump. While decoding, these are labels.
    std::int64_t offset = 0;  ///< Added to an address.
    std::uint32_t detail = 0; ///< The handler's own.
    ptx::Space space = ptx::Space::Generic;
    Rounding rounding = Rounding::NearestEven;
    bool suspends = false;  ///< Other threads may run between this op and the next.
    bool exits = false;     ///< It only ends its threads.
    bool loads = false;     ///< It only reads memory.
    bool mayBorrow = false; ///< A load whose value is dead before memory can change, and so need not be copied.
    // For observers, an op that does nothing marks each of these points. They are one for an instruction with no guard.
    bool begins = false;   ///< The active threads come to an instruction.
    bool performs = false; ///< They have passed its guard.

    const ptx::Function* function = nullptr;
    const ptx::Instruction* instruction = nullptr;
    /// Itself, or in code inlined from the toolkit's headers, the last one before it that is the user's. It may be
    /// null.
    const ptx::Instruction* usersInstruction = nullptr;
};

/// What a kernel is decoded for. The last two take the same course, instruction for instruction.
enum class Purpose : std::uint8_t {
    Running,
    Observing,
    Debugging, ///< Every register also keeps its value.
};

struct SlotInfo {
    enum class Role : std::uint8_t {
        Persistent, ///< Threads that are waiting may have a value in it.
        Temporary,  ///< Dead wherever a thread can wait, so a write need not spare inactive lanes.
        Constant,
        Special,
    };

    Width width = Width::Word;
    Role role = Role::Persistent;
    std::uint64_t bits = 0; ///< Of a constant.
    const SpecialRegister* special = nullptr;
};

/// A piece of a stack frame.
struct FrameRange {
    std::uint64_t offsetBytes = 0;
    std::uint64_t sizeBytes = 0;
};

struct Routine {
    const ptx::Function* function = nullptr;
    Pc start = 0;
    std::uint64_t frameBytes = 0;
    std::vector<FrameRange> results; ///< First in the frame, so functions of one type agree on where they are.
    std::vector<FrameRange> params;
    /// For debugging: the slot of each of the function's registers that anything uses.
    std::vector<std::optional<Slot>> registers;
    std::vector<Slot> savedSlots; ///< What a call from it must save, because the callee may come back into it.
};

/// What a call passes, in the caller's frame.
struct CallSite {
    std::uint32_t caller = 0; ///< Into Program::routines.
    std::vector<FrameRange> results;
    std::vector<FrameRange> arguments;
};

/// A kernel and all that it can call, decoded. It does not change while blocks run.
struct Program {
    const ptx::Module* module = nullptr;
    Purpose purpose = Purpose::Running;
    std::vector<Op> ops;
    std::vector<SlotInfo> slots;
    std::vector<Routine> routines; ///< The kernel is first.
    /// It gives the index of a routine from its address, which is the same for every kernel of the module.
    std::unordered_map<std::uint64_t, std::size_t> routineAt;
    std::vector<CallSite> callSites;
    std::uint64_t stackBytes = 0; ///< For each thread.
    bool maySyncGrid = false;
    bool mayRunInGangs = true; ///< Nothing in it can tell where one block ends and the next begins.

    Pc pcOf(const Op& op) const { return static_cast<Pc>(&op - ops.data()); }
    Location locate(const Op& op) const {
        const ptx::Instruction* instruction = op.usersInstruction ? op.usersInstruction : op.instruction;
        return instruction ? module->locate(*op.function, *instruction) : Location{module->name, op.function->line};
    }
};

} // namespace wd::sim
