#pragma once

#include "sim/debug/variables.h"

namespace wd::sim {

/// A BlockView describes a block that is paused before `op`.
class BlockView {
public:
    BlockView(const Block& block, const Op& op, const SourceMap& sources, const ptx::DebugInfo& info);

    /// Returns null for a thread that has exited.
    const Op* opOf(std::uint32_t thread) const { return m_ops[thread]; }
    /// Fills in all that concerns the block, for the view's focus and frame. The shared areas come first, one for each
    /// shared region.
    void describe(DebugView& view, bool showsRegisters, std::span<const MemoryArea> sharedShapes) const;

private:
    void describeThreads(DebugView& view) const;
    void addSharedAreas(DebugView& view, std::span<const MemoryArea> shapes) const;
    void addLocalAreas(DebugView& view, const Frame& focused, const WarpFrames& frames) const;
    const ptx::DebugType* typeOfShared(std::size_t region) const;

    const Block& m_block;
    const SourceMap& m_sources;
    const ptx::DebugInfo& m_info;
    VariableReader m_reader;
    std::vector<const Op*> m_ops;
    std::vector<ThreadState::Activity> m_activities;
};

} // namespace wd::sim
