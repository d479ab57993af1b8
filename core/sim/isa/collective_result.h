#pragma once

#include "sim/exec/block.h"

namespace wd::sim {

/// This op follows a barrier or a collective. It moves each thread's result into `out[0]`, and its flag into `out[1]`.
inline const Op* takeCollectiveResult(Block& block, const Op& op) {
    const SetBits warps{block.active().set.warps};
    block.registers.writeWarps(op.out[0], [&](std::byte* lanes) {
        for (const auto warp : warps) storeAs(lanes + warp * warpBytes(Width::Word), block.results[warp].values);
    });
    block.registers.writeWarps(op.out[1], [&](std::byte* masks) {
        for (const auto warp : warps) storeAs(masks + warp * warpBytes(Width::Predicate), block.results[warp].flags);
    });
    return &op + 1;
}

} // namespace wd::sim
