#pragma once

#include "compiler/compile.h"

namespace wd {

/// The only file of `source`, by whichever way works: NVRTC as it is, NVRTC without its host code, or nvcc.
Compilation compileSource(const Sources& source);

/// Going by this process's last compile of it.
bool wouldGainFromPrecompiling(const std::string& path);
/// Has NVRTC and libclang precompile its headers, if it would gain.
void precompileSource(const Sources& source);

} // namespace wd
