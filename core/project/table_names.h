#pragma once

#include "project/project.h"

namespace wd {

/// Returns a warning for each table whose name is close to `known`, such as [exercises] for "exercise".
Findings findMisspeltTables(const Project& project, const std::string& known);
/// Does the same for every extra table that Warpdesk reads.
Findings findMisspeltTables(const Project& project);
/// Throws such a warning as an error. Whoever reads the table calls this, since its keys would have no effect.
void refuseMisspeltTable(const Project& project, const std::string& known);

} // namespace wd
