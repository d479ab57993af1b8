#pragma once

#include "os/files.h"

namespace wd {

/// Code copied from slides or a web page has no-break spaces, curly quotes and dashes, which look right and do not
/// compile. Gives the first compile error on such a line a fix that names the letter, and a remedy.
void explainLookalikeCharacters(Findings& findings, std::span<const TextFile> files);

} // namespace wd
