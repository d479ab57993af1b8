#pragma once

#include "os/files.h"

namespace wd {

/// Code copied from slides or a web page has no-break spaces, curly quotes and dashes, which look right and do not
/// compile. This gives the first compile error on such a line advice that names the character, and a quick fix.
void explainLookalikeCharacters(Findings& findings, std::span<const TextFile> files);

} // namespace wd
