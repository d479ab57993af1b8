#pragma once

#include "compiler/compile.h"
#include "source/c_type.h"

namespace wd {

/// The __shared__ variables that the user's sources declare, named "tile", or in a kernel "blur::tile". NVRTC leaves
/// them out of its debug information.
std::vector<CField> findSharedVariables(const Sources& sources);

} // namespace wd
