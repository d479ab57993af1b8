#pragma once

#include "source/declaration_ranges.h"

namespace wd {

/// Which compiler a passage is for.
enum class Role : std::uint8_t {
    Device,
    Mixed, ///< One macro makes both device code and a host function.
    Host,
    Shared, ///< A type, a constant or a constexpr function: the device's if device code names it.
    Inert,  ///< Does no harm, and needs nothing.
};

/// `hasError` says that libclang found one in it which a header that is not there may explain.
Role roleOf(const DeclarationRange& declarationRange, bool hasError);
/// Whether a member of a class is a function that only the host can call.
bool isHostMember(const DeclarationRange& member);
bool runsOnDevice(CXCursor declaration);
/// What other code would call the things that a declaration declares.
std::vector<std::string> namesDeclaredBy(CXCursor declaration);

} // namespace wd
