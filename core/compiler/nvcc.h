#pragma once

#include "compiler/toolkit.h"

namespace wd {

/// Returns the command by which a user gets the PTX of `source` from nvcc, beside the source.
CommandLine nvccCommand(const Toolkit& toolkit, const std::string& source, const CompileOptions& options);

/// Runs the toolkit's nvcc on one file of `sources`.
Compilation compileWithNvcc(const Toolkit& toolkit, const TextFile& file, const Sources& sources);

} // namespace wd
