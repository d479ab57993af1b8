#pragma once

// NVIDIA's assembler and disassembler, which need no GPU. Both calls run a program, and block until it ends.

#include "compiler/compile.h"

namespace wd {

struct Assembly {
    Findings findings;     ///< ptxas's errors and warnings, at their lines in the PTX.
    std::string cubin;     ///< Empty where there are errors.
    std::string log;       ///< With the registers, spills and shared memory of each kernel.
    std::string target;    ///< The one asked for, or else the next newer that this ptxas knows.
    std::string assembler; ///< "ptxas 13.0"
};

/// Assembles for a target such as "sm_90", with the toolkit that `options` choose. It fails only where there is no
/// ptxas as new as the PTX.
Result<Assembly> assemble(const TextFile& ptx, const std::string& target, const CompileOptions& options);

/// Returns nvdisasm's listing of the code, with the PTX line of each instruction.
Result<std::string> disassemble(std::string_view cubin);

} // namespace wd
