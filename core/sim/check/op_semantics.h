#pragma once

#include "sim/decode/program.h"

#include <map>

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
        WarpgroupProduct,
        ClusterArrival,
        ClusterDeparture, ///< The op follows the wait at a cluster's barrier.
        Branch,
        Call,
        CallResult,
        SystemCall,
        BitMove,    ///< The op is lanewise, and may only rearrange the bytes of its operands.
        Arithmetic, ///< The op is any other lanewise one.
    };

    /// Says how a thread waits for an asynchronous operation, or which operations it commits or waits for.
    enum class Completion : std::uint8_t { None, CopyGroup, BulkGroup, ProductGroup, Mbarrier };

    Role role = Role::Other;

    // These flags describe an access. See PTX ISA, "Memory Consistency Model".
    bool isStrong = false; ///< A strong access is atomic, relaxed, acquire or release.
    bool isVolatile = false;
    bool bypassesCache = false;
    bool usesLoadedValue = false; ///< The thread uses the value that it reads.
    bool mayTestValue = false;    ///< The thread may do more with that value than compute addresses.
    bool modifiesMemory = false;  ///< Memory may differ afterwards.
    bool isCompareAndSwap = false;
    bool needsOldValue = false;
    bool isNonCoherent = false; ///< The load assumes that nothing writes its bytes during the launch.
    Completion completion = Completion::None;
    bool isWarpWide = false; ///< The whole warp moves a matrix, whichever lane gives the address.

    // These flags describe an access or a fence.
    bool acquires = false;
    bool releases = false;
    bool isBlockScoped = false;

    bool isAligned = false;          ///< All lanes of a warp must wait at the same barrier instruction.
    std::uint32_t groupsToLeave = 0; ///< A wait for copies leaves this many groups in flight.
    bool awaitsUncommitted = false;
    bool awaitsOnlyReads = false;

    bool dividesIntegers = false;
    bool unsetsRegisters = false; ///< In a -G build, the op starts a function whose variables may lack a first value.
};

class SemanticsTable {
public:
    explicit SemanticsTable(const Program& program);

    const Program& program() const { return m_program; }
    /// Tells whether `test(op, semantics)` holds for any op.
    bool any(auto test) const {
        return std::ranges::any_of(m_program.ops, [&](const Op& op) { return test(op, of(op)); });
    }
    bool has(OpSemantics::Role role) const { return std::ranges::count(m_byPc, role, &OpSemantics::role) > 0; }
    /// Tells whether a kernel that has no race can still do something else if its blocks run in another order.
    bool dependsOnOrderOfBlocks() const { return m_dependsOnOrderOfBlocks; }

    const OpSemantics& of(const Op& op) const { return m_byPc[m_program.pcOf(op)]; }
    /// Returns the registers that an op with `unsetsRegisters` leaves without a value.
    std::span<const Slot> registersUnsetBy(const Op& op) const { return m_unsetRegisters.at(&op); }
    /// Tells whether the kernel was compiled with -G, so that its PTX follows its source.
    bool isUnoptimised() const { return std::ranges::count(m_program.module->targets, "debug") > 0; }

private:
    void findUnsetRegisters(const Routine& routine);

    const Program& m_program;
    std::map<const Op*, std::vector<Slot>> m_unsetRegisters;
    std::vector<OpSemantics> m_byPc;
    bool m_dependsOnOrderOfBlocks = false;
};

} // namespace wd::sim
