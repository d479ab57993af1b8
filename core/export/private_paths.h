#pragma once

#include "base/text_file.h"

namespace wd::exporting {

/// Returns the PTX with no folder of this machine in it. Line information and strings such as __FILE__ keep only the
/// file's name, and a debug build loses its debug sections. Throws a Failure.
std::string withoutFolders(const TextFile& ptx);

} // namespace wd::exporting
