#pragma once

#include "ptx/module.h"
#include "source/c_type.h"

namespace wd {

/// Finds an entry by its plain, qualified or mangled name, or as a template instance. An exact match beats a partial
/// one. The name may be empty if there is only one entry.
Result<const ptx::Function*> chooseEntry(const ptx::Module& module, std::string_view name);

/// Finds the kernel that an entry was compiled from, even if its parameters have changed since.
std::optional<Prototype> findPrototype(const ptx::Module& module, const ptx::Function& entry,
                                       std::span<const Prototype> kernels);

} // namespace wd
