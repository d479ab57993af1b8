#pragma once

// A GPU faults only where an address leaves all its pages. Known bytes on both sides of a buffer show smaller slips.

#include "device/commands.h"

namespace wd::cuda {

/// A whole block's overrun of 16 bytes a thread fits, and the buffer keeps the alignment of its allocation.
constexpr std::uint64_t kGuardBytes = 16 << 10;

/// The known bytes on one side of a buffer.
struct GuardBand {
    std::uint32_t seed = 0;       ///< It differs between buffers.
    std::int64_t offsetBytes = 0; ///< It counts from the buffer's start, and is negative for the band before it.

    Bytes contents() const;
    /// Names the elements that were written, if `found` is no longer the band's contents.
    std::optional<Finding> check(std::span<const std::byte> found, const MemoryLabel& buffer,
                                 std::uint64_t bufferBytes) const;
};

} // namespace wd::cuda
