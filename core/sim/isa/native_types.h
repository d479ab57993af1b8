#pragma once

#include "ptx/types.h"

#include <concepts>
#include <tuple>

namespace wd::sim {

/// These are enums so that their bit patterns cannot be mistaken for integers.
enum class Half : std::uint16_t {};
enum class Bfloat16 : std::uint16_t {};

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

namespace detail {
// The types are in the order of ptx::Type.
using NativeTypes = std::tuple<bool, std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, Uint128, std::uint8_t,
                               std::uint16_t, std::uint32_t, std::uint64_t, std::int8_t, std::int16_t, std::int32_t,
                               std::int64_t, Half, float, double, Bfloat16>;

template <class T, std::size_t I = std::tuple_size_v<NativeTypes> - 1> consteval ptx::Type findType() {
    if constexpr (std::same_as<T, std::tuple_element_t<I, NativeTypes>>)
        return static_cast<ptx::Type>(I);
    else
        return findType<T, I - 1>();
}
} // namespace detail

/// Native maps a PTX type to the C++ type that holds it, and kTypeOf maps it back.
template <ptx::Type kType> using Native = std::tuple_element_t<static_cast<std::size_t>(kType), detail::NativeTypes>;
template <class T> constexpr ptx::Type kTypeOf = detail::findType<T>();

static_assert(kTypeOf<std::uint32_t> == ptx::Type::U32 && kTypeOf<float> == ptx::Type::F32 &&
              kTypeOf<Bfloat16> == ptx::Type::BF16);

template <class T> constexpr std::uint32_t kBitsIn = 8 * sizeof(T);

/// Wide is the integer of twice the width and the same sign.
template <class T>
using Wide = std::conditional_t<
    std::is_signed_v<T>,
    std::conditional_t<sizeof(T) == 2, std::int32_t, std::conditional_t<sizeof(T) == 4, std::int64_t, Int128>>,
    std::conditional_t<sizeof(T) == 2, std::uint32_t, std::conditional_t<sizeof(T) == 4, std::uint64_t, Uint128>>>;

} // namespace wd::sim
