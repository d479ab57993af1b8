// This file implements PTX ISA, "cvt" and "cvt.pack": the conversions that make or take pairs, and those to tf32 and
// fp8.

#include "sim/isa/lane_function.h"
#include "sim/isa/lanewise.h"
#include "sim/isa/narrow_floats.h"

#include <cmath>

namespace wd::sim {
namespace {

using ptx::Type;
using Word = std::uint32_t;

struct alignas(8) Conversion {
    Type to;
    Type from;
    Rounding rounding;
    bool tiesGoAway;
    bool rectifies;
    bool staysFinite;
    std::array<bool, 2> padding;

    Word operator()(Word bits) const {
        double value = decodeAs(elementOf(from), bits);
        // Rounding away cuts a NaN short like any other bits, which can leave an infinity.
        if (tiesGoAway && std::isnan(value)) value = decodeAs(Type::TF32, bits);
        if (rectifies && value <= 0) value = 0;
        if (tiesGoAway) value *= 1 + 0x1p-40;
        return static_cast<Word>(encodeAs(elementOf(to), value, rounding, staysFinite));
    }
};

/// Of two floats, the first goes into the upper half.
Word convert(Word a, Word b, std::uint64_t how) {
    const auto conversion = std::bit_cast<Conversion>(how);
    if (elementOf(conversion.to) == conversion.to) return conversion(a);
    const Word upper = conversion.from == Type::F32 ? a : a >> 4 * sizeOf(conversion.from);
    return conversion(upper) << 4 * sizeOf(conversion.to) | conversion(b);
}

void decodeConversion(Decoder& decoder, const Form& form) {
    const std::vector<Slot> in = laneSources(decoder, form.kernel);
    const Conversion conversion{form.types[0],      form.types[1],       roundingOf(decoder.instruction()),
                                decoder.has("rna"), decoder.has("relu"), decoder.has("satfinite")};
    decoder.emit(form.kernel,
                 {in.front(), in.back(), decoder.constant(std::bit_cast<std::uint64_t>(conversion), Type::B64)},
                 decoder.destination(0, form.types[0]));
}

template <int kBits, bool kIsSigned> Word packTwo(std::int32_t a, std::int32_t b) {
    constexpr std::int32_t kMask = (1 << kBits) - 1;
    constexpr std::int32_t kLowest = kIsSigned ? -(1 << (kBits - 1)) : 0;
    const auto field = [&](std::int32_t value) {
        return static_cast<Word>(std::clamp(value, kLowest, kLowest + kMask) & kMask);
    };
    return field(a) << kBits | field(b);
}

template <int kBits, bool kIsSigned> Word packUnder(std::int32_t a, std::int32_t b, Word rest) {
    return rest << 2 * kBits | packTwo<kBits, kIsSigned>(a, b);
}

template <bool kIsSigned> void addIntegerPacking(InstructionTable& table) {
    using enum Type;
    const std::string prefix = kIsSigned ? "cvt.pack.sat.s" : "cvt.pack.sat.u";
    table.add(
        {"cvt.pack.sat", {kIsSigned ? S16 : U16, S32}, decodeLanewise, LaneFunction<packTwo<16, kIsSigned>>::kernel()});
    table.add({"cvt.pack.sat",
               {kIsSigned ? S8 : U8, S32, B32},
               decodeLanewise,
               LaneFunction<packUnder<8, kIsSigned>>::kernel()});
    table.add({prefix + "4", {S32, B32}, decodeLanewise, LaneFunction<packUnder<4, kIsSigned>>::kernel()});
    table.add({prefix + "2", {S32, B32}, decodeLanewise, LaneFunction<packUnder<2, kIsSigned>>::kernel()});
}

} // namespace

void addPackingInstructions(InstructionTable& table) {
    using enum Type;
    const auto add = [&](const char* pattern, Type to, Type from, std::size_t arity) {
        table.add({pattern, {to, from}, decodeConversion, LaneFunction<convert>::kernel(to, std::vector(arity, from))});
    };
    for (const Type to : {F16, BF16}) add("cvt(.rn|.rz)[.relu][.satfinite]", to, F32, 1);
    for (const Type to : {F16x2, BF16x2}) add("cvt(.rn|.rz)[.relu][.satfinite]", to, F32, 2);
    add("cvt(.rna|.rn|.rz)[.relu][.satfinite]", TF32, F32, 1);
    for (const Type bytes : {E4M3x2, E5M2x2}) {
        add("cvt.rn.satfinite[.relu]", bytes, F32, 2);
        add("cvt.rn.satfinite[.relu]", bytes, F16x2, 1);
        add("cvt.rn[.relu]", F16x2, bytes, 1);
    }
    addIntegerPacking<false>(table);
    addIntegerPacking<true>(table);
}

} // namespace wd::sim
