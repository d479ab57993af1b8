#pragma once

#include <cstdint>
#include <vector>

namespace wd::sim {

using Successors = std::vector<std::vector<std::uint32_t>>;

/// Orders the basic blocks that `entry` reaches, so that only a loop jumps backwards, and a loop's body is contiguous
/// and precedes its exits. Compilers move cold code past the `ret`, where the scheduler would run it too late for its
/// threads to reconverge.
std::vector<std::uint32_t> orderBlocks(const Successors& successors, std::uint32_t entry);

} // namespace wd::sim
