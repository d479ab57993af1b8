#pragma once

#include "ptx/debug_info.h"
#include "sim/exec/block.h"

namespace wd::sim {

/// One thread's activation of a function of the source, called or inlined.
struct Frame {
    const Op* op = nullptr; ///< Where the thread is in it.
    const Routine* routine = nullptr;
    std::uint64_t stackOffsetBytes = 0;
    /// Where a call that may come back into the routine has put its registers; empty where they are in place.
    std::span<const std::uint64_t> savedRegisters;
    std::string function;
    Location where;
    std::vector<const ptx::DebugScope*> scopes; ///< The outermost first.
};

/// Relates a program's ops to its source. Functions of the toolkit's headers are left out, as if they were
/// instructions.
class SourceMap {
public:
    SourceMap(const Program& program, const ptx::DebugInfo& info);

    /// The outermost first.
    std::vector<Frame> framesOf(const Block& block, const Op& op, std::uint32_t thread) const;
    /// How many calls, inlined or not, the thread is in.
    std::uint32_t depthOf(const Block& block, const Op& op, std::uint32_t thread) const;
    /// The first op of a line in each copy of it; where the line has no code, those of the next.
    std::vector<Pc> startsOf(const Location& line) const;

    static bool isUsersOwn(const Op& op) { return op.usersInstruction == op.instruction; }
    static std::size_t positionOf(const Op& op);

private:
    std::vector<const ptx::DebugScope*> scopesOf(const Op& op) const;
    void addFrames(Frame call, std::vector<Frame>& frames) const;

    const Program& m_program;
    const ptx::DebugInfo& m_info;
    std::vector<std::uint32_t> m_inlineDepths; ///< By pc.
};

} // namespace wd::sim
