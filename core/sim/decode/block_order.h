#pragma once

#include <cstdint>
#include <vector>

namespace wd::sim {

using Successors = std::vector<std::vector<std::uint32_t>>;

/// The basic blocks that `entry` reaches, ordered so that only a loop jumps backwards and a loop's body is all
/// together, before its exits. Compilers move cold code past the `ret`, where the scheduler would run it too late
/// for its threads to rejoin the others.
std::vector<std::uint32_t> orderBlocks(const Successors& successors, std::uint32_t entry);

} // namespace wd::sim
