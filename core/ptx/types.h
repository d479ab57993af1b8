#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace wd::ptx {

/// See PTX ISA, "Types". The last three are the opaque texture types.
enum class Type : std::uint8_t {
    Pred,
    B8,
    B16,
    B32,
    B64,
    B128,
    U8,
    U16,
    U32,
    U64,
    S8,
    S16,
    S32,
    S64,
    F16,
    F32,
    F64,
    BF16,
    TF32,
    F16x2,
    BF16x2,
    E4M3,
    E5M2,
    E4M3x2,
    E5M2x2,
    U16x2,
    S16x2,
    Texref,
    Samplerref,
    Surfref,
};

/// See PTX ISA, "State Spaces". An instruction that names no space uses Generic.
enum class Space : std::uint8_t { Generic, Reg, Param, Local, Shared, Const, Global, Tex };

/// Names have no leading dot.
std::string_view nameOf(Type type);
std::string_view nameOf(Space space);
std::optional<Type> typeNamed(std::string_view name);
/// The name may have a sub-qualifier, as in "shared::cta".
std::optional<Space> spaceNamed(std::string_view name);

std::uint32_t sizeOf(Type type);
constexpr bool isUntyped(Type type) {
    return type >= Type::B8 && type <= Type::B128;
}
constexpr bool isSigned(Type type) {
    return type >= Type::S8 && type <= Type::S64;
}
constexpr bool isInteger(Type type) {
    return type >= Type::U8 && type <= Type::S64;
}
constexpr bool isFloat(Type type) {
    return type >= Type::F16 && type <= Type::E5M2x2;
}

} // namespace wd::ptx
