#pragma once

#include "source/declaration_ranges.h"

namespace wd {

/// A Role says which compiler a declaration is meant for.
enum class Role : std::uint8_t {
    Device,
    Mixed, ///< One macro makes both device code and a host function.
    Host,
    Shared, ///< A type, a constant or a constexpr function is kept if device code names it.
    Inert,  ///< The text is harmless, and needs no other declaration.
};

/// `hasError` says that libclang found an error in the range, which a missing header may explain.
Role roleOf(const DeclarationRange& declarationRange, bool hasError);
/// Tells whether a member of a class is a function that only the host can call.
bool isHostMember(const DeclarationRange& member);
bool runsOnDevice(CXCursor declaration);
std::vector<std::string> namesDeclaredBy(CXCursor declaration);

} // namespace wd
