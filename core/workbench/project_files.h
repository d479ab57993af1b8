#pragma once

#include "project/project.h"

namespace wd {

/// Returns the data files that the project's buffers, variables and expectations read.
std::vector<std::string> dataFilesOf(const Project& project);

} // namespace wd
