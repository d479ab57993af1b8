#pragma once

#include "os/files.h"

namespace wd {

/// A `kernel<<<grid, block>>>(...)` in host code, in the expressions of a project: C's integer division has become
/// floor(), and host variables constants. What cannot be said in them is empty.
struct HostLaunch {
    struct Argument {
        std::string value;
        std::string sizeBytes; ///< Of the cudaMalloc that made it.

        void serialize(auto& archive) { archive(value, sizeBytes); }
    };

    struct Constant {
        std::string name;
        std::string text; ///< Empty where the source does not tell its value.

        void serialize(auto& archive) { archive(name, text); }
    };

    std::string kernel; ///< With any template arguments, without its scopes.
    std::string grid;
    std::string block;
    std::string sharedBytes;
    std::vector<Argument> arguments;
    std::vector<Constant> constants;

    void serialize(auto& archive) { archive(kernel, grid, block, sharedBytes, arguments, constants); }
};

/// It goes by the text alone, and takes the last value that each variable is given before the launch.
std::vector<HostLaunch> findHostLaunches(std::string_view source);

} // namespace wd
