#pragma once

#include "compiler/service/build.h"

namespace wd {

/// Returns evidence that a PTX file was not made from the sources beside it. `build` holds the file, its compared
/// kernels and the sources' own compilation. Where `coversAll`, a kernel that only the sources have is evidence too.
std::optional<Finding> checkStaleness(const Build& build, const ptx::Module& module, const Sources& sources,
                                      bool coversAll);

} // namespace wd
