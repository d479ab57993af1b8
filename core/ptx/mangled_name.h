#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wd::ptx {

struct MangledName {
    std::string qualified; ///< An example is "image::reduce<float, 256>".
    /// The types are spelt as the demangler does: "float const*". Variables and unmangled names have none.
    std::optional<std::vector<std::string>> paramTypes;

    /// Drops the template arguments: "image::reduce".
    std::string withoutArguments() const;
    /// Drops the template arguments and the scopes: "reduce".
    std::string plain() const;
    /// Adds the parameters: "image::reduce<float, 256>(float const*, int)".
    std::string full() const;
};

MangledName demangle(const std::string& symbol);

} // namespace wd::ptx
