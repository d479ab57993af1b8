#pragma once

#include "os/files.h"

namespace wd {

/// A HostLaunch is a `kernel<<<grid, block>>>(...)` in host code, translated into project expressions. Integer division
/// becomes floor(), and host variables become constants. A part that cannot be translated is empty.
struct HostLaunch {
    struct Argument {
        std::string value;
        std::string sizeBytes; ///< The size comes from the argument's cudaMalloc.

        void serialize(auto& archive) { archive(value, sizeBytes); }
    };

    struct Constant {
        std::string name;
        std::string text; ///< The text is empty if the source does not give the value.

        void serialize(auto& archive) { archive(name, text); }
    };

    std::string kernel; ///< The name has its template arguments but not its scopes.
    std::string grid;
    std::string block;
    std::string sharedBytes;
    std::vector<Argument> arguments;
    std::vector<Constant> constants;

    void serialize(auto& archive) { archive(kernel, grid, block, sharedBytes, arguments, constants); }
};

/// Reads only the text. Each variable takes the last value that is assigned to it before the launch.
std::vector<HostLaunch> findHostLaunches(std::string_view source);

} // namespace wd
