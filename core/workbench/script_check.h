#pragma once

#include "compiler/service/build_service.h"

namespace wd {

struct CheckedCall {
    int line = 0;
    bool isFollowed = false;
    std::optional<KernelSignature> kernel;
    Findings findings;

    /// Returns text such as "line 12: add matches its prototype".
    std::string summary() const;
};

struct ScriptCheck {
    std::vector<CheckedCall> calls;
    Findings findings; ///< These include the findings of all the calls.
};

bool isMatlabScript(const std::filesystem::path& path);

/// Checks each CUDAKernel call of a script as MATLAB would make it, in the script's folder. `base` gives the
/// compiler's options and MATLAB's release.
ScriptCheck checkScript(const std::string& path, const BuildRequest& base, BuildClient& compiler,
                        const std::stop_token& stop = {});

} // namespace wd
