#pragma once

#include "project/project.h"

namespace wd {

/// Checks only the file's structure. Its expressions are checked during planning.
Result<Project> parseProject(const TextFile& file);
Result<Project> readProject(const std::filesystem::path& path);

/// The text keeps the comments that the project was read with.
std::string toToml(const Project& project);
/// Replaces the file at `project.path` in one step.
Result<void> writeProject(const Project& project);

} // namespace wd
