#pragma once

// These checks find what keeps a module from loading, whatever its prototypes say.

#include "ptx/module.h"
#include "source/outline.h"

namespace wd {

Finding explainNoEntries(const ptx::Module& module, const Outline& outline);

/// Replaces the compiler's errors at each `global void` with one that names the cause.
void explainBareGlobals(Findings& findings, const Outline& outline);

/// Returns each function or variable that a module uses, but neither it nor the driver defines, with its line.
std::vector<std::pair<std::string, int>> undefinedSymbols(const ptx::Module& module);

/// Reports 32-bit addresses and undefined symbols. For a symbol, it names a nearby file that defines it.
Findings checkLoadable(const ptx::Module& module, const Sources& sources);

} // namespace wd
