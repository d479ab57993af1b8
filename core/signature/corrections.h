#pragma once

#include "signature/kernel_signature.h"

namespace wd {

/// The edit that makes the C side of a row agree with the PTX, where there is one. A typed prototype is replaced
/// whole.
std::vector<QuickFix> correctionsFor(const KernelSignature& kernel, const SignatureRow& row);

} // namespace wd
