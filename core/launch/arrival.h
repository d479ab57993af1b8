#pragma once

#include "launch/packing.h"

namespace wd {

/// Says what the kernel would receive in a mismatched row if `arguments` were packed by the prototype, for example "2.5
/// would arrive as 1075838976." The result is empty if that cannot be told.
std::string describeArrival(const KernelSignature& kernel, const SignatureRow& row, std::span<const Value> arguments);

} // namespace wd
