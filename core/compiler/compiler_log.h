#pragma once

#include "os/files.h"

namespace wd {

/// Returns the errors and warnings in a log of NVRTC or nvcc. A compile that failed always gives an error. One that the
/// compiler places only "at end of source" gets the bracket that is left open, or else the last line of `source`.
Findings readCompilerLog(std::string_view log, bool succeeded, const TextFile& source = {});

} // namespace wd
