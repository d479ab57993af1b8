#pragma once

#include "os/files.h"

namespace wd {

/// A ScriptCall is a call of parallel.gpu.CUDAKernel in a MATLAB script.
struct ScriptCall {
    int line = 0;
    std::vector<std::string> arguments;
    std::string unfollowed; ///< This is the first argument whose value is known only when the script runs.
    /// The script compiles, or changes its folder or path, before the call. A missing file may then still be found.
    bool mayFindFilesElsewhere = false;
};

/// Evaluates literals through variables, brackets, fullfile, strcat and the like. The script is never run.
std::vector<ScriptCall> findKernelCalls(const TextFile& script);

} // namespace wd
