#pragma once

#include "sim/decode/decoder.h"

namespace wd::sim {

/// The handler that runs `op.kernel` on `operandCount` operands, in the cheapest form that they allow.
Handler lanewiseHandler(std::size_t operandCount, Rounding rounding);

/// The mode that a lane function runs under.
Rounding currentRounding();
/// From .rz, .rm or .rp, or their forms that round to an integer.
Rounding roundingOf(const ptx::Instruction& instruction);

/// Form::decode for `name d, a, b, ...`. It applies a rounding modifier, and .ftz and .sat to operands and results
/// of type float, so that no lane function has to.
void decodeLanewise(Decoder& decoder, const Form& form);
/// The same for a lane function that sees to .ftz itself, and for one that sees to its rounding.
void decodeUnflushed(Decoder& decoder, const Form& form);
void decodeUnrounded(Decoder& decoder, const Form& form);

/// Stands in a Form for the kernel of an instruction that is decoded into several.
inline LaneKernel signature(ptx::Type result, std::vector<ptx::Type> operands) {
    return {.result = result, .operands = std::move(operands)};
}

/// An operand, with .ftz applied.
Slot flushedSource(Decoder& decoder, std::size_t index, ptx::Type type);
/// The operands of `kernel`, which follow the destination, with .ftz applied.
std::vector<Slot> laneSources(Decoder& decoder, const LaneKernel& kernel);

// Defined in floats.cpp.
const LaneKernel& flushKernel();
const LaneKernel& saturateKernel(ptx::Type type);
/// An fma that subtracts its product, or its addend, or neither.
const LaneKernel& fusedKernel(ptx::Type type, bool negatesProduct, bool negatesAddend);

} // namespace wd::sim
