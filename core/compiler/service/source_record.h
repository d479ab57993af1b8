#pragma once

#include "compiler/compile.h"

namespace wd {

/// A SourceRecord says what a PTX file was made from. Warpdesk appends one, as comments, to the PTX that it compiles.
struct SourceRecord {
    std::string compiler;
    std::vector<std::string> digests; ///< Each source has a digest of its text, which ignores line ends.
    std::vector<std::string> options;
};

std::string digestOf(const TextFile& source);
/// Returns the comments to append.
std::string recordText(const Sources& sources, const std::string& compiler);
std::optional<SourceRecord> readSourceRecord(std::string_view ptx);

} // namespace wd
