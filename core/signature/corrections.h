#pragma once

#include "signature/kernel_signature.h"

namespace wd {

/// Returns the edits that make the C side of a row agree with the PTX. A typed prototype is replaced as a whole.
std::vector<QuickFix> correctionsFor(const KernelSignature& kernel, const SignatureRow& row);

} // namespace wd
