#pragma once

#include "sim/decode/program.h"

namespace wd::sim {

/// What the checkers need to know of an op, worked out once from its instruction.
struct OpSemantics {
    enum class Role : std::uint8_t {
        Other,
        Load,
        Store,
        Update, ///< An atomic, or a step of an mbarrier.
        Copy,   ///< From memory to memory.
        Fence,
        CommitCopies,
        AwaitCopies,
        BarrierWait,
        BarrierArrival,
        WarpSync, ///< A collective that orders its lanes' accesses.
        Shuffle,
        ShuffleResult,
        Collective, ///< Any other.
        MatrixProduct,
        Branch,
        Call,
        CallResult,
        SystemCall,
        BitMove,    ///< Lanewise, and it may only rearrange the bytes of its operands.
        Arithmetic, ///< Lanewise.
    };

    Role role = Role::Other;

    // Of an access. PTX ISA, "Memory Consistency Model".
    bool isStrong = false; ///< Atomic, relaxed, acquire or release.
    bool isVolatile = false;
    bool bypassesCache = false;
    bool listens = false; ///< The thread uses what it finds there.
    bool changes = false; ///< Memory may differ afterwards.
    bool isCompareAndSwap = false;
    bool needsOldValue = false;
    bool isAsynchronous = false;
    bool isWarpWide = false; ///< A matrix that the whole warp moves, whichever lane gives the address.

    // Of an access or a fence.
    bool acquires = false;
    bool releases = false;
    bool isBlockScoped = false;

    bool isAligned = false;          ///< Of a barrier: a warp's lanes must all be at the same one.
    std::uint32_t groupsToLeave = 0; ///< Of a wait for copies.
    bool awaitsUncommitted = false;
};

class SemanticsTable {
public:
    explicit SemanticsTable(const Program& program);

    const OpSemantics& of(const Op& op) const { return m_byPc[m_program.pcOf(op)]; }

private:
    const Program& m_program;
    std::vector<OpSemantics> m_byPc;
};

} // namespace wd::sim
