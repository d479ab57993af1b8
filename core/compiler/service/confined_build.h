#pragma once

#include "compiler/service/build.h"

namespace wd {

/// Builds a request that has `readablePaths`. The system keeps the compilers from opening any other file. Where it
/// cannot, only NVRTC compiles, since it reports each file that it opens, and a build that opened another is discarded.
Build buildConfined(BuildRequest request);

} // namespace wd
