#pragma once

#include "os/files.h"

namespace wd {

/// A call of parallel.gpu.CUDAKernel in a MATLAB script.
struct ScriptCall {
    int line = 0;
    std::vector<std::string> arguments; ///< The texts that it is given.
    std::string unfollowed;             ///< The first argument whose text only running the script would tell.
    /// Before it, the script compiles or changes its folder or path, so a file that is missing may yet be found.
    bool mayFindFilesElsewhere = false;
};

/// Follows literals through variables, brackets, fullfile, strcat and the like. It runs nothing.
std::vector<ScriptCall> findKernelCalls(const TextFile& script);

} // namespace wd
