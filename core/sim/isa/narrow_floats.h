#pragma once

#include "base/small_float.h"
#include "ptx/types.h"

namespace wd::sim {

/// Returns f16 for f16x2, and so on. A type that is not a pair is its own element.
ptx::Type elementOf(ptx::Type type);

/// Decodes one f16, bf16, tf32, e4m3, e5m2, f32 or f64. Bits above the type's own are ignored.
double decodeAs(ptx::Type type, std::uint64_t bits);
/// With `staysFinite`, an overflow gives the largest finite value. e4m3 needs that, because it has no infinity.
std::uint64_t encodeAs(ptx::Type type, double value, Rounding rounding = Rounding::NearestEven,
                       bool staysFinite = false);

} // namespace wd::sim
