#pragma once

#include "compiler/compile.h"

namespace wd {

/// Compiles all the sources into one PTX module. NVRTC gets them without their host code; where that cannot work and no
/// backend is named, nvcc gets them whole.
Compilation compileSources(const Sources& sources);

/// Precompiles the headers of the sources whose last compile was slow. It can take seconds, so the server calls it
/// while it waits for the next edit.
void prepareForEdits(const Sources& sources);

} // namespace wd
