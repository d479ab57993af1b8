#pragma once

#include "compiler/compile.h"

#include <map>

namespace wd {

/// A source as NVRTC can take it. Host code, and the types and constants that only it uses, are overwritten with
/// spaces, so all else keeps its line and column.
struct DeviceOnlySource {
    struct SkippedHeader {
        std::string name;
        Location where;
        bool isMissing = false; ///< Or else it needs a host compiler.
    };

    TextFile file;
    std::vector<TextFile> headers;      ///< All the user's, which each #include now names by its path here.
    std::vector<std::string> instances; ///< Of the kernel templates that the source launches.
    bool hasHostCode = false;           ///< Without any, nothing is blanked.
    InputFiles inputs;                  ///< The headers as they were before anything was blanked.

    std::vector<SkippedHeader> skippedHeaders; ///< But for those that never hold anything for a kernel.
    Findings warnings;
    bool missesInstances = false;   ///< The arguments of a launch could not be worked out.
    bool needsHostCompiler = false; ///< Device code names a skipped header, or shares a macro with host code.
    std::map<std::string, Location> hostNames;  ///< The functions and variables that were blanked.
    std::map<std::string, std::string> origins; ///< For the path of a toolkit header, the user's #include behind it.
};

/// `unreadable` names headers to skip, as an #include spells them.
DeviceOnlySource makeDeviceOnlySource(const TextFile& file, const Sources& sources,
                                      std::span<const std::string> unreadable = {});

} // namespace wd
