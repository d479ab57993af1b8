#pragma once

#include "base/small_float.h"
#include "ptx/types.h"

namespace wd::sim {

/// f16 for f16x2, and so on. Any other type is its own element.
ptx::Type elementOf(ptx::Type type);

/// One value of f16, bf16, tf32, e4m3, e5m2, f32 or f64. Bits above the type's own are ignored.
double decodeAs(ptx::Type type, std::uint64_t bits);
/// With `staysFinite`, what is too large becomes the largest finite value; e4m3, which has no infinity, needs that.
std::uint64_t encodeAs(ptx::Type type, double value, Rounding rounding = Rounding::NearestEven,
                       bool staysFinite = false);

} // namespace wd::sim
