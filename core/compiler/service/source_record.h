#pragma once

#include "compiler/compile.h"

namespace wd {

/// What a PTX file was made from. Warpdesk ends each that it compiles with this, as comments.
struct SourceRecord {
    std::string compiler;
    std::vector<std::string> digests; ///< Of the sources' text, whatever its line ends.
    std::vector<std::string> options;
};

std::string digestOf(const TextFile& source);
/// Returns the comments to append.
std::string recordText(const Sources& sources, const std::string& compiler);
std::optional<SourceRecord> readSourceRecord(std::string_view ptx);

} // namespace wd
