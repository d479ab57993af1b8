#pragma once

#include "base/text.h"

namespace wd::ptx {

/// Tells whether the path in a .file directive is one of CUDA's own headers, where a finding would not help the user.
inline bool isToolkitHeader(std::string_view path) {
    if (path.ends_with("__nv_nvrtc_builtin_header.h")) return true;
    // NVRTC's other built-in headers have bare names.
    return path.ends_with(".hpp") ? !contains(path, "/") || contains(path, "/include/")
                                  : contains(path, "/include/") && (contains(path, "cuda") || contains(path, "nvidia"));
}

} // namespace wd::ptx
