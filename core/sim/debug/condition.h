#pragma once

#include "base/result.h"

#include <functional>

namespace wd::sim {

/// A breakpoint's condition: an expression as in C. The worker links no library that could read one.
class Condition {
public:
    struct Number {
        double value = 0;
        bool isInteger = true;
    };
    /// Nothing for a name that has no value there.
    using Lookup = std::function<std::optional<Number>(const std::string& name)>;
    using Term = std::function<Number(const Lookup&)>;

    /// Blank text always holds.
    static Result<Condition> parse(std::string_view text);

    /// Fails for an unknown name.
    Result<bool> holds(const Lookup& lookup) const;

private:
    Term m_root;
};

} // namespace wd::sim
