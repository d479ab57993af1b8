#pragma once

#include "sim/decode/program.h"

namespace wd::sim {

struct Caller {
    Block& block;
    const Op& op;
    std::uint32_t thread;
};

/// A SystemCall is a function that PTX declares and the driver supplies.
struct SystemCall {
    std::string_view name;
    std::size_t argumentCount;
    std::uint64_t (*call)(const Caller& caller, std::span<const std::uint64_t> arguments);
};

std::span<const SystemCall> systemCalls();

} // namespace wd::sim
