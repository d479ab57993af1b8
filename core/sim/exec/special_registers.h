#pragma once

#include "sim/decode/program.h"

namespace wd::sim {

/// A SpecialRegister keeps one value while a thread lives. Exactly one of its two functions is set.
struct SpecialRegister {
    std::string_view name;
    Affine (*ofBlock)(const Block& block) = nullptr;
    std::uint32_t (*ofThread)(std::uint32_t thread) = nullptr;
};

std::span<const SpecialRegister> specialRegisters();

} // namespace wd::sim
