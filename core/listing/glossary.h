#pragma once

#include <string>
#include <string_view>

namespace wd {

/// Explains the directive or special register at `offset` in a line of PTX, or else the line's instruction. The result
/// is empty if the glossary has no entry.
std::string explainPtx(std::string_view line, std::size_t offset);

/// Explains the more common SASS instructions, which NVIDIA names but does not specify.
std::string explainSass(std::string_view line);

} // namespace wd
