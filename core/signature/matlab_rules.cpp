#include "signature/matlab_rules.h"

#include "base/text.h"
#include "os/files.h"
#include "ptx/mangled_name.h"

namespace wd {
namespace {

using Kind = CType::Kind;

std::string classOf(const CType& type) {
    if (type.name == "float2") return "complex single";
    if (type.name == "double2") return "complex double";
    if (type.kind != Kind::Scalar || !type.name.empty()) return {};
    if (type.scalar == ScalarType::Bool) return "logical";
    if (isFloat(type.scalar)) return type.sizeBytes == 8 ? "double" : type.sizeBytes == 4 ? "single" : "";
    return fmt::format("{}int{}", isSignedInteger(type.scalar) ? "" : "u", 8 * type.sizeBytes);
}

std::string adviceFor(const CType& type) {
    const CType& value = type.kind == Kind::Pointer ? type.element() : type;
    if (value.kind == Kind::Pointer || value.kind == Kind::Array) return "Pass one flat array and index it by hand.";
    if (value.kind == Kind::Void) return "Give the pointer its element type.";
    if (value.kind == Kind::Scalar) return "Pass it as a built-in type, and convert it in the kernel.";
    return "Pass its fields as separate scalars and arrays, or call the kernel from a MEX function.";
}

/// CUDAKernel takes any entry whose name contains the text.
std::vector<std::string> entriesContaining(const std::string& text, std::span<const std::string> entries) {
    std::vector<std::string> found;
    std::ranges::copy_if(entries, std::back_inserter(found),
                         [&](const std::string& entry) { return contains(entry, text); });
    return found;
}

/// Returns the most readable name by which CUDAKernel finds only this entry, if there is one.
std::optional<std::string> uniqueName(const std::string& entry, std::span<const std::string> entries) {
    for (const std::string& name : {ptx::demangle(entry).plain(), entry})
        if (entriesContaining(name, entries).size() == 1) return name;
    return std::nullopt;
}

std::string matlabString(std::string_view text) {
    std::string literal = "'";
    for (const char letter : text)
        literal += letter == '\'' ? "''" : std::string(1, static_cast<unsigned char>(letter) < ' ' ? '?' : letter);
    return literal + "'";
}

} // namespace

std::string MatlabParam::description() const {
    if (className.empty()) return "refused";
    return fmt::format("{}{}, {}", className, isArray ? " array" : "", isOutput ? "in and out" : "in");
}

MatlabParam describeForMatlab(const CType& type) {
    const bool isPointer = type.kind == Kind::Pointer;
    const CType& value = isPointer ? type.element() : type;
    MatlabParam param{classOf(value), type.spelling, isPointer, isPointer && !value.isConst};
    if (!param.className.empty())
        param.cType = fmt::format("{}{}{}", isPointer && value.isConst ? "const " : "",
                                  value.name.empty() ? cNameOf(value.scalar) : value.name, isPointer ? " *" : "");
    return param;
}

std::string matlabPrototype(const KernelSignature& kernel) {
    return join(kernel.launchParams(), ", ", [](const CField& param) { return describeForMatlab(param.type).cType; });
}

std::string matlabCall(const KernelSignature& kernel, std::span<const std::string> entries,
                       const std::string& ptxPath) {
    std::vector<std::string> inputs{"k"};
    std::vector<std::string> outputs;
    for (const CField& param : kernel.launchParams()) {
        inputs.push_back(param.name);
        if (describeForMatlab(param.type).isOutput) outputs.push_back(param.name);
    }
    return fmt::format("k = parallel.gpu.CUDAKernel({}, {}, {});\n{}feval({});", matlabString(fileNameOf(ptxPath)),
                       matlabString(matlabPrototype(kernel)),
                       matlabString(uniqueName(kernel.entry, entries).value_or(kernel.entry)),
                       outputs.empty() ? "" : "[" + join(outputs, ", ") + "] = ", join(inputs, ", "));
}

Findings checkForMatlab(const KernelSignature& kernel, std::span<const std::string> entries,
                        const std::string& givenName) {
    Findings findings;
    const std::vector<CField> params = kernel.launchParams();
    for (std::size_t i = 0; i < params.size(); ++i) {
        // With neither a prototype nor a mangled name, only a struct by value is known to be refused.
        const bool isKnown =
            kernel.prototype || kernel.ptxParams[i].named || kernel.ptxParams[i].passing == Passing::Aggregate;
        if (!isKnown || !describeForMatlab(params[i].type).className.empty()) continue;
        findings.push_back(error(
            Code::MatlabType,
            fmt::format(
                "CUDAKernel does not take parameter {} of {}, {}. It takes only scalars of, and pointers to, bool, "
                "the built-in integer and floating types, float2 and double2.",
                i, kernel.name, params[i].declaration()),
            adviceFor(params[i].type), params[i].where.file.empty() ? kernel.where : params[i].where));
        findings.back().param = static_cast<int>(i);
    }

    const std::string name =
        givenName.empty() || contains(givenName, "<") ? ptx::demangle(kernel.entry).plain() : givenName;
    if (const std::vector<std::string> rivals = entriesContaining(name, entries); rivals.size() > 1) {
        const std::optional<std::string> unique = uniqueName(kernel.entry, entries);
        findings.push_back(
            {Code::EntryAmbiguous, name == givenName || !unique ? Severity::Error : Severity::Warning,
             fmt::format("CUDAKernel matches a name against any part of an entry's name, so '{}' finds {}: {}.", name,
                         counted(rivals.size(), "kernel"),
                         join(rivals, "; ", [](const std::string& entry) { return ptx::demangle(entry).full(); })),
             unique ? fmt::format("Give it the name '{}'.", *unique)
                    : "Rename the kernel, so that its name is part of no other.",
             kernel.where});
    }
    return findings;
}

} // namespace wd
