#pragma once

#include "base/finding.h"

#include <map>

namespace wd {

namespace ptx {
struct Module;
}

/// A LineTable maps each PTX instruction to the line of the user's source that it came from.
struct LineTable {
    struct Origin {
        std::uint32_t file = 0; ///< The file is an index into `files`.
        int line = 0;

        auto operator<=>(const Origin&) const = default;
        void serialize(auto& archive) { archive(file, line); }
    };

    std::vector<std::string> files;
    std::map<int, Origin> byPtxLine;

    void serialize(auto& archive) { archive(files, byPtxLine); }
};

/// The table is empty if the PTX has no line information.
LineTable readLineTable(const ptx::Module& module);

} // namespace wd
