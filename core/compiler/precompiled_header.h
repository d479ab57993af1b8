#pragma once

#include "compiler/compile.h"

namespace wd {

/// Calls `compile` with the NVRTC option that uses the precompiled header of this source, or that makes it where
/// there is none for this `key` or a header has changed on disk; or with no option, where it cannot be stored. The
/// last few are kept.
Compilation withPrecompiledHeader(const std::string& sourcePath, const std::vector<std::string>& key,
                                  const std::function<Compilation(const std::string& option)>& compile);

/// Returns whether NVRTC made or used a precompiled header.
bool isPrecompiled(const Compilation& compilation);

} // namespace wd
