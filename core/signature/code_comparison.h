#pragma once

#include "ptx/module.h"

namespace wd {

enum class Strictness : std::uint8_t {
    Exact,     ///< Only order and registers may differ. This suits one compiler with the same options.
    Essential, ///< The same arithmetic and constants must occur, but rounding, fusing and unrolling may differ.
    Constants, ///< The same floating-point constants must occur.
};

/// Describes how one entry's code differs between two modules, if it does.
std::optional<std::string> codeDifference(const ptx::Module& old, const ptx::Module& fresh, const std::string& entry,
                                          Strictness strictness);

} // namespace wd
