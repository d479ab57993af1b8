#pragma once

#include "base/text.h"
#include "os/files.h"
#include "support/paths.h"

#include <algorithm>

namespace wd::test {

inline const std::string& debuggedSource() {
    static const std::string kText = require(readTextFile(repositoryFile("tests/kernels/debugged.cu"))).text;
    return kText;
}

/// Returns the number of the line of debuggedSource() that ends with the comment `mark`.
inline int lineOf(std::string_view mark) {
    const std::vector<std::string_view> lines = splitLines(debuggedSource());
    const auto found =
        std::ranges::find_if(lines, [&](std::string_view line) { return line.ends_with(fmt::format("// {}", mark)); });
    if (found == lines.end()) throw std::invalid_argument(std::string(mark));
    return static_cast<int>(found - lines.begin()) + 1;
}

} // namespace wd::test
