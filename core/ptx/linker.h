#pragma once

#include "base/result.h"
#include "base/text_file.h"

namespace wd::ptx {

/// Links modules that were compiled with -rdc=true, each named after its source. A symbol that no module defines stays
/// .extern. Every module keeps its line information, but only the first keeps its other debug information.
Result<std::string> link(std::span<const TextFile> modules);

} // namespace wd::ptx
