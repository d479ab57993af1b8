#pragma once

// PTX lets the driver's compiler fuse a mul and an add that name no rounding mode, and it does. One rounding in place
// of two changes the last bit, so the CPU device fuses the same pairs.

#include "ptx/module.h"

namespace wd::sim {

class Decoder;

/// An add or sub that takes the place of an fma.
struct Contraction {
    const ptx::Instruction* multiply;
    std::size_t productOperand; ///< 1 or 2.
};

/// By the position of an instruction. A mul that is left with no reader maps to nothing.
using Contractions = std::map<std::size_t, std::optional<Contraction>>;

Contractions contractMultiplyAdds(const ptx::Module& module, const ptx::Function& function);
/// Emits the fma for the decoder's current instruction.
void decodeContraction(Decoder& decoder, const Contraction& contraction);

} // namespace wd::sim
