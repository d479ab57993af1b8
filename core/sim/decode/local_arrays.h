#pragma once

#include "ptx/module.h"

namespace wd::sim {

/// Compilers put all of a function's local arrays in one variable, __local_depot, whose address they keep in %SP and
/// %SPL. They take an array's address by `add.u64 d, %SP, start`, and use that form for nothing else.
struct LocalArrays {
    const ptx::Variable* depot = nullptr;
    std::vector<std::uint32_t> stackPointers; ///< These index Function::registers.
    std::vector<std::uint64_t> starts;        ///< The starts are ascending byte offsets, and the first is 0.
};

/// Returns nothing if the function has no depot, or accesses it in any other way.
std::optional<LocalArrays> findLocalArrays(const ptx::Function& function);

} // namespace wd::sim
