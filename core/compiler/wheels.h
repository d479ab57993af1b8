#pragma once

// NVIDIA's compiler is not shipped with Warpdesk. These functions install it with pip, but only when the user asks.

#include "compiler/toolkit.h"

namespace wd {

/// `wanted` is what pip takes: requirements, files and options. `folder` is replaced only by a whole toolkit.
Result<Toolkit> installWheels(const CommandLine& wanted, const std::filesystem::path& folder,
                              const Machine& machine = {});

/// Installs the compiler that Warpdesk is tested with as the user's default, or else the one whose .whl files are in
/// `wheelFolder`.
Result<Toolkit> fetchCompiler(const std::filesystem::path& wheelFolder = {}, const Machine& machine = {});

/// Returns a `toolkit-missing` error that offers both.
Finding compilerMissing(std::string message);

} // namespace wd
