#pragma once

// These functions run NVIDIA's assembler and disassembler, which need no GPU. Both block until the program ends.

#include "compiler/compile.h"

namespace wd {

struct Assembly {
    Findings findings;     ///< ptxas's errors and warnings point at lines of the PTX.
    std::string cubin;     ///< The cubin is empty if there are errors.
    std::string log;       ///< The log gives the registers, spills and shared memory of each kernel.
    std::string target;    ///< This is the target asked for, or else the next newer one that ptxas knows.
    std::string assembler; ///< An example is "ptxas 13.0".
};

/// Assembles for a target such as "sm_90", with the toolkit that `options` choose. It fails only where there is no
/// ptxas as new as the PTX.
Result<Assembly> assemble(const TextFile& ptx, const std::string& target, const CompileOptions& options);

/// Returns nvdisasm's listing of the code, with the PTX line of each instruction.
Result<std::string> disassemble(std::string_view cubin);

} // namespace wd
