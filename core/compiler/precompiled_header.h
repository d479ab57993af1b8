#pragma once

#include "compiler/compile.h"

namespace wd {

/// Calls `compile` with the NVRTC option that uses the precompiled header of this source, or that makes it where
/// there is none for these `inputs`; or with no option, where it cannot be stored. The last few are kept.
Compilation withPrecompiledHeader(const std::string& sourcePath, const std::vector<std::string>& inputs,
                                  const std::function<Compilation(const std::string& option)>& compile);

/// Whether NVRTC made or used one.
bool isPrecompiled(const Compilation& compilation);

} // namespace wd
