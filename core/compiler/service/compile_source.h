#pragma once

#include "compiler/compile.h"

namespace wd {

/// Compiles the only file of `source` in whichever way works: NVRTC as it is, NVRTC without its host code, or nvcc.
Compilation compileSource(const Sources& source);

/// Judges by this process's last compile of the source.
bool wouldGainFromPrecompiling(const std::string& path);
/// Has NVRTC and libclang precompile the source's headers, if that would save time.
void precompileSource(const Sources& source);

} // namespace wd
