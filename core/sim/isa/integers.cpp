// This file implements PTX ISA, "Integer Arithmetic Instructions".

#include "sim/isa/family.h"

namespace wd::sim {
namespace {

using Rule = std::optional<Affine>;

struct Add {
    static constexpr bool kIgnoresSign = true;
    template <class T> static T lane(T a, T b) { return T(a + b); }
    template <class T> static Rule affine(const Box&, const Affine& a, const Affine& b) { return a + b; }
};

struct Subtract {
    static constexpr bool kIgnoresSign = true;
    template <class T> static T lane(T a, T b) { return T(a - b); }
    template <class T> static Rule affine(const Box&, const Affine& a, const Affine& b) { return a - b; }
};

template <int kSign> struct AddSaturated {
    template <class T> static T lane(T a, T b) {
        return T(
            std::clamp<Wide<T>>(a + Wide<T>{kSign} * b, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
    }
};

struct MultiplyLow {
    static constexpr bool kIgnoresSign = true;
    template <class T> static T lane(T a, T b) { return T(a * b); }
    template <class T> static Rule affine(const Box&, const Affine& a, const Affine& b) { return product(a, b); }
};

struct MultiplyWide {
    template <class T> static Wide<T> lane(T a, T b) { return Wide<T>{a} * b; }
    template <class T> static Rule affine(const Box& box, const Affine& a, const Affine& b) {
        const Rule wideA = widened<T>(a, box);
        const Rule wideB = widened<T>(b, box);
        return wideA && wideB ? product(*wideA, *wideB) : std::nullopt;
    }
};

struct MultiplyHigh {
    template <class T> static T lane(T a, T b) { return T((Wide<T>{a} * b) >> kBitsIn<T>); }
    template <class T> static Rule affine(const Box&, const Affine&, const Affine&) { return std::nullopt; }
};

template <int kShift> struct Multiply24 {
    template <class T> static T lane(T a, T b) { return T((Wide<T>{T(a << 8) >> 8} * (T(b << 8) >> 8)) >> kShift); }
    template <class T> static Rule affine(const Box&, const Affine&, const Affine&) { return std::nullopt; }
};

template <class Multiply> struct MultiplyAdd {
    static constexpr bool kIgnoresSign = requires { Multiply::kIgnoresSign; };
    template <class T> using Sum = decltype(Multiply::lane(T{}, T{}));

    template <class T> static Sum<T> lane(T a, T b, Sum<T> c) { return Sum<T>(Multiply::lane(a, b) + c); }
    template <class T> static Rule affine(const Box& box, const Affine& a, const Affine& b, const Affine& c) {
        const Rule multiplied = Multiply::template affine<T>(box, a, b);
        return multiplied ? Rule(*multiplied + c) : std::nullopt;
    }
};

template <class Multiply> struct MultiplyAddSaturated {
    template <class T> static T lane(T a, T b, T c) { return AddSaturated<1>::lane(Multiply::lane(a, b), c); }
};

struct Negate {
    static constexpr bool kIgnoresSign = true;
    template <class T> static T lane(T a) { return T(0 - a); }
    template <class T> static Rule affine(const Box&, const Affine& a) { return Affine{} - a; }
};

struct Absolute {
    template <class T> static T lane(T a) { return T(a < 0 ? 0 - a : a); }
};

struct SumOfDifference {
    template <class T> static T lane(T a, T b, T c) { return T(c + (a < b ? b - a : a - b)); }
};

// PTX leaves division by zero unspecified; these are the hardware's results. The host traps on it, and on the lowest
// value over -1. A double holds the quotient of two words well enough, and has a SIMD division.
struct Divide {
    template <class T> static T lane(T a, T b) {
        const bool negates = std::is_signed_v<T> && b == T(-1);
        const T divisor = b == 0 || negates ? T{1} : b;
        const T quotient = sizeof(T) == 4 ? T(static_cast<double>(a) / static_cast<double>(divisor)) : T(a / divisor);
        return b == 0 ? T(-1) : negates ? T(0 - a) : quotient;
    }
    template <class T> static Rule affine(const Box& box, const Affine& a, const Affine& b) {
        const auto quotient = b.isUniform() ? commonQuotient(a, static_cast<T>(b.base), box) : std::nullopt;
        return quotient ? Rule(Affine{static_cast<std::uint64_t>(*quotient)}) : std::nullopt;
    }
};

struct Remainder {
    template <class T> static T lane(T a, T b) { return b == 0 ? T(-1) : T(a - Divide::lane(a, b) * b); }
    template <class T> static Rule affine(const Box& box, const Affine& a, const Affine& b) {
        const Rule quotient = Divide::affine<T>(box, a, b);
        return quotient ? Rule(a - b * quotient->base) : std::nullopt;
    }
};

/// A clamp that no thread reaches, as at the inner blocks of an image, leaves an index affine.
template <bool kGreater> struct Extreme {
    template <class T> static T lane(T a, T b) { return (a > b) == kGreater ? a : b; }
    template <class T> static Rule affine(const Box& box, const Affine& a, const Affine& b) {
        const auto rangeA = rangeOf<T>(a, box);
        const auto rangeB = rangeOf<T>(b, box);
        if (!rangeA || !rangeB) return std::nullopt;
        if (rangeA->high <= rangeB->low) return kGreater ? b : a;
        return rangeB->high <= rangeA->low ? Rule(kGreater ? a : b) : std::nullopt;
    }
};

template <class Family> struct Rectified {
    template <class T> static T lane(T a, T b) { return std::max(Family::lane(a, b), T{0}); }
};

/// Applies `Family` to both halves of a word.
template <class Family, class Part> std::uint32_t onPairs(std::uint32_t a, std::uint32_t b) {
    const auto half = [&](int shift) {
        return std::uint32_t{static_cast<std::uint16_t>(Family::lane(Part(a >> shift), Part(b >> shift)))} << shift;
    };
    return half(0) | half(16);
}

template <class Family> void addPairs(InstructionTable& table, const std::string& pattern) {
    table.add({pattern, {ptx::Type::U16x2}, decodeLanewise, LaneFunction<onPairs<Family, std::uint16_t>>::kernel()});
    table.add({pattern, {ptx::Type::S16x2}, decodeLanewise, LaneFunction<onPairs<Family, std::int16_t>>::kernel()});
}

template <class Family> void addExtremes(InstructionTable& table, const std::string& name) {
    using enum ptx::Type;
    family<Family, S16, S32, S64, U16, U32, U64>(table, name);
    addPairs<Family>(table, name);
    scalarFamily<Rectified<Family>, S32>(table, name + ".relu");
    table.add(
        {name + ".relu", {S16x2}, decodeLanewise, LaneFunction<onPairs<Rectified<Family>, std::int16_t>>::kernel()});
}

/// dp4a has four elements of a byte in each operand. dp2a has two of two bytes in a, which meet two of b's bytes.
template <int kCount, int kFirstByte> struct DotProduct {
    template <int kBits, class T> static std::uint32_t element(T packed, int index) {
        return static_cast<std::uint32_t>(T(packed << (32 - kBits * (index + 1))) >> (32 - kBits));
    }
    template <class A, class B> static std::uint32_t lane(A a, B b, std::uint32_t sum) {
        for (int i = 0; i < kCount; ++i) sum += element<32 / kCount>(a, i) * element<8>(b, kFirstByte + i);
        return sum;
    }
};

template <ptx::Type kA, ptx::Type kB> void addDotProducts(InstructionTable& table) {
    table.add({"dp4a", {kA, kB}, decodeLanewise, kernelOf<DotProduct<4, 0>, Speed::Scalar, Native<kA>, Native<kB>>()});
    table.add(
        {"dp2a.lo", {kA, kB}, decodeLanewise, kernelOf<DotProduct<2, 0>, Speed::Scalar, Native<kA>, Native<kB>>()});
    table.add(
        {"dp2a.hi", {kA, kB}, decodeLanewise, kernelOf<DotProduct<2, 2>, Speed::Scalar, Native<kA>, Native<kB>>()});
}

} // namespace

void addIntegerInstructions(InstructionTable& table) {
    using enum ptx::Type;
    family<Add, S16, S32, S64, U16, U32, U64>(table, "add");
    family<Subtract, S16, S32, S64, U16, U32, U64>(table, "sub");
    scalarFamily<AddSaturated<1>, S32>(table, "add.sat");
    scalarFamily<AddSaturated<-1>, S32>(table, "sub.sat");
    family<MultiplyLow, S16, S32, S64, U16, U32, U64>(table, "mul.lo");
    family<MultiplyWide, S16, S32, U16, U32>(table, "mul.wide");
    family<MultiplyHigh, S16, S32, U16, U32>(table, "mul.hi");
    scalarFamily<MultiplyHigh, S64, U64>(table, "mul.hi");
    family<MultiplyAdd<MultiplyLow>, S16, S32, S64, U16, U32, U64>(table, "mad.lo");
    family<MultiplyAdd<MultiplyWide>, S16, S32, U16, U32>(table, "mad.wide");
    scalarFamily<MultiplyAdd<MultiplyHigh>, S16, S32, S64, U16, U32, U64>(table, "mad.hi");
    scalarFamily<Multiply24<0>, S32, U32>(table, "mul24.lo");
    scalarFamily<Multiply24<16>, S32, U32>(table, "mul24.hi");
    scalarFamily<MultiplyAdd<Multiply24<0>>, S32, U32>(table, "mad24.lo");
    scalarFamily<MultiplyAdd<Multiply24<16>>, S32, U32>(table, "mad24.hi");
    scalarFamily<SumOfDifference, S16, S32, S64, U16, U32, U64>(table, "sad");
    family<Divide, S32, U32>(table, "div");
    scalarFamily<Divide, S16, S64, U16, U64>(table, "div");
    family<Remainder, S32, U32>(table, "rem");
    scalarFamily<Remainder, S16, S64, U16, U64>(table, "rem");
    family<Negate, S16, S32, S64>(table, "neg");
    family<Absolute, S16, S32, S64>(table, "abs");
    addExtremes<Extreme<false>>(table, "min");
    addExtremes<Extreme<true>>(table, "max");
    addPairs<Add>(table, "add");
    scalarFamily<MultiplyAddSaturated<MultiplyHigh>, S32>(table, "mad.hi.sat");
    scalarFamily<MultiplyAddSaturated<Multiply24<16>>, S32>(table, "mad24.hi.sat");
    addDotProducts<U32, U32>(table);
    addDotProducts<U32, S32>(table);
    addDotProducts<S32, U32>(table);
    addDotProducts<S32, S32>(table);
}

} // namespace wd::sim
