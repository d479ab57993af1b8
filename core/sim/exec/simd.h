#pragma once

#include "sim/exec/lane_kernel.h"

namespace wd::sim {

enum class SimdTarget : std::uint8_t { Baseline, Avx2, Avx512 };

/// The widest that this processor has. WARPDESK_SIMD=avx2 or =baseline chooses a narrower one.
SimdTarget simdTarget();
std::string_view nameOf(SimdTarget target);

/// Host memory at an address that is affine in the thread's index, known to be in bounds for the active threads.
struct StridedMemory {
    Affine address;
    std::ptrdiff_t aheadBytes = 0; ///< Where the same op is likely to go next, or 0.

    std::byte* at(Dim3 thread) const { return std::bit_cast<std::byte*>(address.at(thread)); }
};

/// One region of memory, as the addresses that a register holds reach it.
struct Mapping {
    std::uint64_t start = 0;        ///< The value of the register that means its first byte.
    std::uint64_t validOffsets = 0; ///< How many, from 0, leave room for the access.
    std::uint64_t misalignedBits = 0;
    std::byte* host = nullptr;
    std::uint64_t threadStride = 0;
};

/// The loops that move a register's lanes about, for one width and the chosen SIMD target.
struct RegisterLoops {
    void (*splat)(std::byte* warp, std::uint64_t bits);
    void (*fill)(std::byte* lanes, const Affine& value, const BlockShape& shape, std::uint32_t warps);
    /// Copies the lanes of `threads` alone.
    void (*blend)(std::byte* lanes, const LaneView& from, const LaneSet& threads);
    /// Sets the host address of each of `threads`. False unless all are aligned and inside the region.
    bool (*translate)(std::byte** hosts, const LaneView& addresses, const LaneSet& threads,
                      const Mapping& region) = nullptr;
};

const RegisterLoops& registerLoops(Width width);

} // namespace wd::sim
