#pragma once

// PTX lets the driver's compiler fuse a mul and an add that name no rounding mode, and it does. One rounding in place
// of two changes the last bit, so the CPU device fuses the same pairs.

#include "ptx/module.h"

namespace wd::sim {

class Decoder;

/// A Contraction is an add or sub that is decoded as an fma.
struct Contraction {
    const ptx::Instruction* multiply;
    std::size_t productOperand; ///< The product is operand 1 or 2.
};

/// The keys are positions of instructions. A mul that has no reader left maps to nothing.
using Contractions = std::map<std::size_t, std::optional<Contraction>>;

Contractions contractMultiplyAdds(const ptx::Module& module, const ptx::Function& function);
/// Emits the fma for the decoder's current instruction.
void decodeContraction(Decoder& decoder, const Contraction& contraction);

} // namespace wd::sim
