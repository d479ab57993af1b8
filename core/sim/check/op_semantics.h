#pragma once

#include "sim/decode/program.h"

namespace wd::sim {

/// OpSemantics holds what the checkers need to know about an op. It is derived once from the instruction.
struct OpSemantics {
    enum class Role : std::uint8_t {
        Other,
        Load,
        Store,
        Update, ///< The op is an atomic, or a step of an mbarrier.
        Copy,   ///< The op copies from memory to memory.
        Fence,
        CommitCopies,
        AwaitCopies,
        BarrierWait,
        BarrierArrival,
        WarpSync, ///< The op is a collective that orders its lanes' accesses.
        Shuffle,
        ShuffleResult,
        Collective, ///< The op is any other collective.
        MatrixProduct,
        Branch,
        Call,
        CallResult,
        SystemCall,
        BitMove,    ///< The op is lanewise, and may only rearrange the bytes of its operands.
        Arithmetic, ///< The op is any other lanewise one.
    };

    Role role = Role::Other;

    // These flags describe an access. See PTX ISA, "Memory Consistency Model".
    bool isStrong = false; ///< A strong access is atomic, relaxed, acquire or release.
    bool isVolatile = false;
    bool bypassesCache = false;
    bool usesLoadedValue = false; ///< The thread uses the value that it reads.
    bool modifiesMemory = false;  ///< Memory may differ afterwards.
    bool isCompareAndSwap = false;
    bool needsOldValue = false;
    bool isAsynchronous = false;
    bool isWarpWide = false; ///< The whole warp moves a matrix, whichever lane gives the address.

    // These flags describe an access or a fence.
    bool acquires = false;
    bool releases = false;
    bool isBlockScoped = false;

    bool isAligned = false;          ///< All lanes of a warp must wait at the same barrier instruction.
    std::uint32_t groupsToLeave = 0; ///< A wait for copies leaves this many groups in flight.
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
