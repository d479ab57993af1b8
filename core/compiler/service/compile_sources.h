#pragma once

#include "compiler/compile.h"

namespace wd {

/// Compiles all the sources into one PTX module. NVRTC gets them without their host code; where that cannot work and no
/// backend is named, nvcc gets them whole.
Compilation compileSources(const Sources& sources);

/// Precompiles the headers of those sources whose last compile was slow for them. It takes seconds, or no time where
/// there is nothing to do, and is meant for the time in which a server waits for the next edit.
void prepareForEdits(const Sources& sources);

} // namespace wd
