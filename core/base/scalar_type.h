#pragma once

#include "base/result.h"

#include <array>
#include <cstdint>

namespace wd {

enum class ScalarType : std::uint8_t { Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, BF16, F32, F64 };

inline constexpr std::array kScalarTypes{
    ScalarType::Bool, ScalarType::I8,  ScalarType::I16, ScalarType::I32, ScalarType::I64,
    ScalarType::U8,   ScalarType::U16, ScalarType::U32, ScalarType::U64, ScalarType::F16,
    ScalarType::BF16, ScalarType::F32, ScalarType::F64,
};

/// Returns a name such as "f32", as on the command line.
std::string_view nameOf(ScalarType type);
std::optional<ScalarType> scalarTypeNamed(std::string_view name);
/// Returns a name such as "float", as in C.
std::string_view cNameOf(ScalarType type);
std::size_t sizeOf(ScalarType type);
constexpr bool isFloat(ScalarType type) {
    return type >= ScalarType::F16;
}
constexpr bool isSignedInteger(ScalarType type) {
    return type >= ScalarType::I8 && type <= ScalarType::I64;
}
ScalarType integerType(std::size_t sizeBytes, bool isSigned);

// A scalar travels as its bits, in the low end of a 64-bit word.

double toDouble(ScalarType type, std::uint64_t bits);
/// Floats round to nearest; integers wrap.
std::uint64_t fromCount(ScalarType type, std::uint64_t count);
/// `type` must be a floating-point type.
std::uint64_t fromDouble(ScalarType type, double value);
/// Returns the shortest text that reads back as the same value.
std::string toText(ScalarType type, std::uint64_t bits);
/// Reads `42`, `-1.5e3`, `2.5f`, `0xff` or `true`. A value that the type cannot hold is an error.
Result<std::uint64_t> parseScalar(ScalarType type, std::string_view text);

} // namespace wd
