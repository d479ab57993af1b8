#pragma once

// These checks catch sources that would crash or hang a compiler. CompilerLimits stops any that they miss.

#include "os/files.h"

namespace wd {

/// Refuses brackets that nest too deep, and an #include of a device or a pipe.
Result<void> checkSourceLimits(const TextFile& file);

/// Where the compiler has given up on endless includes or templates, adds a `limit` finding that says what to do.
void explainEndlessRecursion(Findings& findings);

} // namespace wd
