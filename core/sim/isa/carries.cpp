// This file implements PTX ISA, "Extended-Precision Integer Arithmetic Instructions".

#include "sim/isa/family.h"

namespace wd::sim {
namespace {

using ptx::Type;

/// The hardware subtracts by adding the complement, so its flag is set where there is no borrow. The ISA says the
/// opposite, but the compiler's own 128-bit division reads the flag of a sub.cc with an addc.
template <bool kSubtracts> struct Result {
    template <class T> static T lane(T a, T b, bool carry) { return a + (kSubtracts ? ~b : b) + T{carry}; }
};

template <bool kSubtracts> struct CarryOut {
    template <class T> static bool lane(T a, T b, bool carry) {
        const T sum = Result<kSubtracts>::lane(a, b, carry);
        return (sum < a) | ((sum == a) & carry);
    }
};

/// An instruction whose name ends in c reads the carry flag, and one with .cc writes it.
template <class T, bool kSubtracts> void decodeWithCarry(Decoder& decoder, const Form& form) {
    static const LaneKernel kResult = kernelOf<Result<kSubtracts>, Speed::Simd, T>();
    static const LaneKernel kCarryOut = kernelOf<CarryOut<kSubtracts>, Speed::Simd, T>();
    const Type type = form.types[0];
    std::vector<Slot> in = laneSources(decoder, form.kernel);
    if (in.size() == 3)
        in = {decoder.compute(fmt::format("mul.{}.{}", decoder.has("hi") ? "hi" : "lo", nameOf(type)), {in[0], in[1]}),
              in[2]};
    in.push_back(form.name().ends_with('c') ? decoder.carry() : decoder.constant(kSubtracts, Type::Pred));
    const Slot result = decoder.emit(kResult, in);
    if (decoder.has("cc")) decoder.emit(kCarryOut, in, decoder.carry());
    decoder.compute(fmt::format("mov.{}", nameOf(type)), {result}, decoder.destination(0, type));
}

template <class T> void addCarries(InstructionTable& table, Type type) {
    for (const char* pattern : {"add.cc", "addc[.cc]"})
        table.add({pattern, {type}, decodeWithCarry<T, false>, signature(type, {type, type})});
    for (const char* pattern : {"sub.cc", "subc[.cc]"})
        table.add({pattern, {type}, decodeWithCarry<T, true>, signature(type, {type, type})});
    for (const char* pattern : {"mad(.lo|.hi).cc", "madc(.lo|.hi)[.cc]"})
        table.add({pattern, {type}, decodeWithCarry<T, false>, signature(type, {type, type, type})});
}

} // namespace

void addCarryInstructions(InstructionTable& table) {
    for (const Type type : {Type::U32, Type::S32}) addCarries<std::uint32_t>(table, type);
    for (const Type type : {Type::U64, Type::S64}) addCarries<std::uint64_t>(table, type);
}

} // namespace wd::sim
