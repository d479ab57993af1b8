#pragma once

#include "compiler/compile.h"
#include "source/c_type.h"

namespace wd {

/// Returns the __shared__ variables of the user's sources, with names such as "tile" or, inside a kernel, "blur::tile".
/// NVRTC leaves them out of its debug information.
std::vector<CField> findSharedVariables(const Sources& sources);

} // namespace wd
