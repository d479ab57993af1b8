#pragma once

// The planner sees an answer's kernels and variables under the task's names, and with the task's types wherever a type
// decides what is in a buffer.

#include "project/project.h"
#include "signature/kernel_signature.h"
#include "signature/symbol.h"

namespace wd {

/// Matches parameters by position. A number keeps the answer's own type, so `size_t n` may stand for `int n`. Throws a
/// Failure where the two kernels cannot take the same arguments.
KernelSignature adaptKernel(const KernelSignature& answer, const KernelSignature& task);

/// Gives the task's type to each variable that the project sets or checks. Throws a Failure where its size differs.
std::vector<Symbol> adaptSymbols(std::vector<Symbol> answers, std::span<const Symbol> tasks, const Project& project);

} // namespace wd
