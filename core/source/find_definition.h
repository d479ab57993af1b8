#pragma once

#include "compiler/compile.h"

namespace wd {

/// Returns the path of a .cu file in `folder`, other than those of `sources`, that defines this device function or
/// variable with external linkage. `sources` also gives the options and the unsaved texts.
std::optional<std::string> findDefinition(const std::string& mangledName, const std::filesystem::path& folder,
                                          const Sources& sources);

} // namespace wd
