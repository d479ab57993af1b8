#pragma once

#include "launch/run_plan.h"
#include "signature/kernel_signature.h"
#include "signature/symbol.h"

namespace wd {

/// One launch as the command line gives it.
struct LaunchRequest {
    Geometry geometry;
    std::vector<Value> arguments;
    std::vector<std::pair<std::string, Value>> symbols;
    RunOptions options;
};

/// One argument alone.
Result<PackedValue> packValue(const Value& value, const CField& param);

/// Gives each value its parameter's type and lays it out. Of a data file it reads only the header.
Result<RunPlan> packLaunch(const LaunchRequest& request, const TextFile& ptx, const KernelSignature& kernel,
                           std::span<const Symbol> symbols);

Result<const Symbol*> findSymbol(const std::string& name, std::span<const Symbol> symbols);
/// Fails unless a buffer can stand for memory of the type `wanted`, with no conversion. `source` names the buffer.
Result<void> checkElements(const BufferInfo& info, const CType& wanted, std::string_view source);
/// Whether a parameter that no prototype describes may be an address, whatever else it looks like.
bool mayBeAddress(const KernelSignature& kernel, std::size_t param);

} // namespace wd
