#pragma once

#include "base/launch.h"
#include "ptx/module.h"

namespace wd::sim {

constexpr std::uint64_t kMaxAccessBytes = 32;

/// A Region is an allocation or a variable, and is the unit of bounds checking.
struct Region {
    std::string name;
    std::uint64_t sizeBytes = 0;
    std::uint32_t elementBytes = 0;  ///< It is 0 if PTX knows only bytes.
    std::uint64_t offsetBytes = 0;   ///< It counts from the start of the module's, block's or frame's storage.
    std::byte* host = nullptr;       ///< It is null for memory that each block or thread has its own copy of.
    std::optional<BufferId> shownAs; ///< The inspector shows the region under this id.
    bool isAllocation = false;
    bool startsZeroed = false; ///< It is shared memory that the driver clears.
};

/// Says which region of which window a variable is.
struct Placement {
    ptx::Space space; ///< It is Local for the parameters of a call.
    std::size_t index;
};

/// A Window holds the regions of one state space, as far apart as its addresses allow, so that an overrun never lands
/// in a neighbour. An address's high bits number the region. Number 0 is left empty for null pointers.
struct Window {
    std::vector<Region> regions;
    int shift = 0;
    std::uint64_t storageBytes = 0;

    /// A region starts a quarter of the way into its share, which leaves room for negative indices.
    std::uint64_t addressOf(std::size_t index) const {
        return ((index + 1) << shift) + (std::uint64_t{1} << (shift - 2));
    }
    const Region* regionNear(std::uint64_t address) const {
        const std::uint64_t index = (address >> shift) - 1;
        return index < regions.size() ? &regions[index] : nullptr;
    }
    /// The result wraps around for an address before the region.
    std::uint64_t offsetOf(std::uint64_t address) const { return address - addressOf((address >> shift) - 1); }
};

/// Describes a variable that goes after the `usedBytes` of some storage, and adds it to those.
Region layOut(const ptx::Variable& variable, std::uint64_t& usedBytes);
/// Sets the shift of a window with 32-bit addresses, once it has all its regions. Throws a Failure if one is too large.
void spreadOut(Window& window, ptx::Space space);
/// Throws a Failure unless the region fits its share of the window.
void checkFits(const Region& region, const Window& window, ptx::Space space);

} // namespace wd::sim
