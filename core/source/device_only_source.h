#pragma once

#include "compiler/compile.h"

#include <map>

namespace wd {

/// A DeviceOnlySource is a source that NVRTC can compile. Host code, and the types and constants that only host code
/// uses, are overwritten with spaces, so that everything else keeps its line and column.
struct DeviceOnlySource {
    struct SkippedHeader {
        std::string name;
        Location where;
        bool isMissing = false; ///< A skipped header that is not missing needs a host compiler.
        bool isQuoted = false;  ///< The #include has quotes, as for the user's own headers, and not angle brackets.
        /// Device code depends on whether this macro is defined, and the missing header may define it.
        std::string testedMacro;
    };

    TextFile file;
    std::vector<TextFile> headers; ///< These are all the user's headers. Each #include now names its header's path.
    std::vector<std::string> instances; ///< The source launches these instances of kernel templates.
    bool hasHostCode = false;
    InputFiles inputs; ///< These are the headers as they were before anything was blanked.

    std::vector<SkippedHeader> skippedHeaders; ///< Headers that never hold device code are not listed.
    Findings warnings;
    bool missesInstances = false;   ///< The arguments of a launch could not be worked out.
    bool needsHostCompiler = false; ///< Device code names a skipped header, or shares a macro with host code.
    std::map<std::string, Location> hostNames;  ///< These functions and variables were blanked.
    std::map<std::string, std::string> origins; ///< Each toolkit header's path maps to the user's #include behind it.
};

/// `unreadable` names headers to skip, as an #include spells them.
DeviceOnlySource makeDeviceOnlySource(const TextFile& file, const Sources& sources,
                                      std::span<const std::string> unreadable = {});

} // namespace wd
