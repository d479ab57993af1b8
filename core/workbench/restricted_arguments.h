#pragma once

#include "launch/run_plan.h"
#include "signature/kernel_signature.h"

namespace wd {

/// Returns a warning for the first launch that passes one address for two writable `__restrict__` pointers, and writes
/// there. Only the prototype shows this. RaceChecker covers read-only pointers, whose loads are marked in the PTX.
std::optional<Finding> findAliasedArguments(const RunPlan& plan, std::span<const KernelSignature> kernels);

} // namespace wd
