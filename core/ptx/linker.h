#pragma once

#include "base/result.h"
#include "base/text_file.h"

namespace wd::ptx {

/// Joins modules that a compiler made with -rdc=true, each named after its source, into one. What none of them
/// defines stays .extern. Line information is kept for all, and the rest of the debug information for the first.
Result<std::string> link(std::span<const TextFile> modules);

} // namespace wd::ptx
