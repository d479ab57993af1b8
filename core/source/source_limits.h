#pragma once

// Sources that would crash a compiler, or keep it busy for ever. What these checks miss ends at CompilerLimits.

#include "os/files.h"

namespace wd {

/// Refuses brackets that nest too deep, and an #include of a device or a pipe.
Result<void> checkSourceLimits(const TextFile& file);

/// Where the compiler has given up on endless includes or templates, adds a `limit` finding that says what to do.
void explainEndlessRecursion(Findings& findings);

} // namespace wd
