#pragma once

#include "launch/run_plan.h"
#include "signature/kernel_signature.h"
#include "signature/symbol.h"

namespace wd {

/// Lays out a value as its type says. `param.name` is what findings call it. A buffer's recipe stands for its address.
Result<PackedValue> packValue(const Value& value, const CField& param);

Result<const Symbol*> findSymbol(const std::string& name, std::span<const Symbol> symbols);
/// Fails unless a buffer can stand for memory of the type `wanted`, with no conversion. `source` names the buffer.
Result<void> checkElements(const BufferInfo& info, const CType& wanted, std::string_view source);
/// Tells whether a parameter that no prototype describes may be an address.
bool mayBeAddress(const KernelSignature& kernel, std::size_t param);

} // namespace wd
