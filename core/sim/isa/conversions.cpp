// This file implements PTX ISA, "cvt". decodeLanewise() applies the rounding mode, .ftz, and .sat for a floating
// result.

#include "sim/isa/family.h"
#include "sim/isa/half_bits.h"

#include <cmath>

namespace wd::sim {
namespace {

using Rule = std::optional<Affine>;
using ptx::Type;

template <class T> constexpr FloatFormat kFormatOf = std::same_as<T, Half> ? kHalf : kBfloat16;

/// Converts the value to a type that the host can compute with.
template <class T> auto asNumber(T value) {
    if constexpr (std::is_enum_v<T>)
        return toFloat(value);
    else
        return value;
}

/// Returns a double that rounds to a small format as `value` does. Bits that do not fit set a sticky bit.
template <class T> double asDouble(T value) {
    if constexpr (std::integral<T> && sizeof(T) == 8) {
        constexpr T kLost = 0x7ff;
        if (std::abs(static_cast<double>(value)) >= 0x1p53 && (value & kLost) != 0)
            value = (value & ~kLost) | (kLost + 1);
    }
    return static_cast<double>(value);
}

template <class To> To fromNumber(auto value) {
    if constexpr (std::is_enum_v<To>)
        return static_cast<To>(encodeFloat(asDouble(value), kFormatOf<To>, currentRounding()));
    else
        return static_cast<To>(value);
}

struct Convert {
    template <class To, class From> static To lane(From a) { return fromNumber<To>(asNumber(a)); }
    template <class To, class From> static Rule affine(const Box& box, const Affine& a) {
        return sizeof(To) <= sizeof(From) ? a : widened<From>(a, box);
    }
};

struct Narrow {
    template <class To> static To lane(float a) { return narrowed<To>(a); }
};

struct ClampInteger {
    template <class To, class From> static To lane(From a) {
        using Limits = std::numeric_limits<To>;
        return std::cmp_less(a, Limits::min())      ? Limits::min()
               : std::cmp_greater(a, Limits::max()) ? Limits::max()
                                                    : static_cast<To>(a);
    }
};

struct RoundToIntegral {
    template <class To, class From> static To lane(From a) { return fromNumber<To>(std::nearbyint(asNumber(a))); }
};

/// Truncate always clamps. A NaN gives 0, or only the top bit if either type has 64 bits.
struct Truncate {
    template <class To, class From> static To lane(From a) {
        using Limits = std::numeric_limits<To>;
        using Real = decltype(asNumber(a));
        constexpr To kOfNan = sizeof(To) == 8 || sizeof(From) == 8 ? To(To{1} << (kBitsIn<To> - 1)) : To{0};
        const Real value = asNumber(a);
        constexpr auto kPastMost = Real(Limits::max()); // The rounding mode at run time could change this value.
        const bool isInRange = value > Real(Limits::min()) && value < kPastMost;
        const To outside = std::isnan(value) ? kOfNan : value > 0 ? Limits::max() : Limits::min();
        const auto inside = static_cast<To>(isInRange ? value : 0);
        return isInRange ? inside : outside;
    }
};

struct RoundToInteger {
    template <class To, class From> static To lane(From a) { return Truncate::lane<To>(std::nearbyint(asNumber(a))); }
};

template <Type kTo, Type kFrom> void addConversion(InstructionTable& table) {
    using To = Native<kTo>;
    using From = Native<kFrom>;
    constexpr bool kIsCommon = sizeof(To) >= 4 ? sizeof(From) >= 4 || kFrom == Type::U16 || kTo == Type::F32 ||
                                                     (sizeof(To) == 4 && isInteger(kFrom))
                                               : kTo == Type::U16 && kFrom == Type::U32;
    constexpr Speed kSpeed = kIsCommon ? Speed::Simd : Speed::Scalar;
    const auto add = [&](const std::string& modifiers, const LaneKernel& kernel, Form::Decode decode = decodeLanewise) {
        table.add({"cvt" + modifiers, {kTo, kFrom}, decode, kernel});
    };
    const std::string flush = kTo == Type::F32 || kFrom == Type::F32 ? "[.ftz]" : "";
    const std::string saturate = kTo == Type::BF16 ? "" : "[.sat]";
    if constexpr (isInteger(kTo) && isInteger(kFrom)) {
        add("", kernelOf<Convert, kSpeed, To, From>());
        add(".sat", kernelOf<ClampInteger, Speed::Scalar, To, From>());
    } else if constexpr (isInteger(kTo)) {
        add(".rzi" + flush + saturate, kernelOf<Truncate, sizeof(To) == 4 ? kSpeed : Speed::Scalar, To, From>(),
            decodeUnrounded);
        add("(.rni|.rmi|.rpi)" + flush + saturate,
            kernelOf<RoundToInteger, sizeof(To) == 4 ? kSpeed : Speed::Scalar, To, From>());
    } else {
        // On the way to f16, the hardware ignores .ftz.
        add("[.rn|.rz|.rm|.rp]" + flush + saturate, kernelOf<Convert, kSpeed, To, From>(),
            kTo == Type::F16 ? decodeUnflushed : decodeLanewise);
        if constexpr (kTo == kFrom)
            add("(.rni|.rzi|.rmi|.rpi)" + flush + saturate, kernelOf<RoundToIntegral, kSpeed, To, From>());
    }
}

template <Type... kTypes> struct Conversions {
    template <Type kTo> static void addTo(InstructionTable& table) { (addConversion<kTo, kTypes>(table), ...); }
    static void addAll(InstructionTable& table) { (addTo<kTypes>(table), ...); }
};

} // namespace

void addConversionInstructions(InstructionTable& table) {
    using enum Type;
    table.add({"cvt.rn", {F16, F32}, decodeLanewise, kernelOf<Narrow, Speed::Simd, Half>()});
    table.add({"cvt.rn", {BF16, F32}, decodeLanewise, kernelOf<Narrow, Speed::Simd, Bfloat16>()});
    Conversions<U8, U16, U32, U64, S8, S16, S32, S64, F16, BF16, F32, F64>::addAll(table);
}

} // namespace wd::sim
