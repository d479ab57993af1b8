#pragma once

#include "device/debugging.h"
#include "sim/debug/source_map.h"

namespace wd::sim {

/// WarpFrames holds the frame of each lane that has one.
using WarpFrames = std::array<std::optional<Frame>, kWarpSize>;

/// Reads the source's variables and the PTX's registers out of a block that is held.
class VariableReader {
public:
    VariableReader(const Block& block, const ptx::DebugInfo& info) : m_block(block), m_info(info) {}

    /// Returns the variables that `frame` can see, outermost first, and then the file's variables that the kernel uses.
    std::vector<const ptx::DebugVariable*> visibleIn(const Frame& frame) const;
    /// Returns the variable's first bytes. For a variable in memory, they go on to the end of what holds it. The result
    /// is empty if the variable has no location.
    Bytes read(const ptx::DebugVariable& variable, const Frame& frame, std::uint32_t thread,
               std::uint64_t mostBytes) const;

    std::vector<LaneRow> variableRows(const Frame& focused, const WarpFrames& frames, std::uint32_t warp) const;
    std::vector<LaneRow> registerRows(const Frame& focused, const WarpFrames& frames, std::uint32_t warp) const;

    /// Returns the region of a variable that is in memory.
    const Placement* placementOf(const ptx::VariableLocation& place, const ptx::Function& function) const;

private:
    using Lanes = std::array<Bytes, kWarpSize>;

    std::optional<std::uint64_t> readRegister(const Frame& frame, std::size_t index, std::uint32_t thread) const;
    Bytes readMemory(std::uint64_t genericAddress, std::uint32_t thread, std::uint64_t mostBytes) const;
    std::optional<std::string> describeAddress(std::uint64_t address, std::uint64_t elementBytes) const;
    std::string describe(const ptx::DebugType& type, std::span<const std::byte> bytes, int depth) const;
    void addRows(std::vector<LaneRow>& rows, LaneRow row, const ptx::DebugType& type, const Lanes& lanes,
                 std::uint64_t offsetBytes) const;

    const Block& m_block;
    const ptx::DebugInfo& m_info;
};

} // namespace wd::sim
