#pragma once

#include "compiler/compile.h"
#include "source/c_type.h"

namespace wd {

/// Reads "double *, double", with or without names, or a whole declaration. The text may use the types that the first
/// of `sources` declares. The parameters' locations have no file, and their columns refer to `text`.
Result<Prototype> readTypedPrototype(std::string_view text, const Sources& sources);

} // namespace wd
