#pragma once

#include "base/scalar_type.h"
#include "ptx/module.h"

#include <memory>

namespace wd::ptx {

/// A type of the source, with typedefs and qualifiers looked through.
struct DebugType {
    enum class Kind : std::uint8_t { Opaque, Scalar, Pointer, Reference, Array, Record };

    struct Field {
        std::string name;
        std::uint64_t offsetBytes;
        const DebugType* type;
    };

    Kind kind = Kind::Opaque;
    std::string name; ///< As the source spells it.
    std::uint64_t sizeBytes = 0;
    ScalarType scalar = ScalarType::U8;
    const DebugType* element = nullptr; ///< Of an array, a pointer or a reference.
    std::uint64_t count = 0;            ///< Of an array; 0 for [].
    std::vector<Field> fields;
    std::map<std::int64_t, std::string> enumerators;
};

/// Positions in Function::instructions.
struct CodeRange {
    std::size_t begin = 0;
    std::size_t end = SIZE_MAX;

    bool contains(std::size_t position) const { return position >= begin && position < end; }
};

/// Where a variable is while some code runs.
struct VariableLocation {
    enum class Kind : std::uint8_t {
        InRegister,
        AtRegister, ///< The register holds its address.
        InVariable,
        Constant,
    };

    CodeRange code;
    Kind kind = Kind::InRegister;
    std::string name;         ///< Of the PTX's register or variable.
    std::uint64_t number = 0; ///< An offset in bytes, or the constant.
};

struct DebugVariable {
    std::string name;
    const DebugType* type = nullptr;
    int line = 0;
    std::vector<VariableLocation> places;
};

/// A function, an inlined call, or a pair of braces.
struct DebugScope {
    std::string function; ///< Empty for braces.
    Location callSite;    ///< Of an inlined call.
    std::vector<CodeRange> code;
    std::vector<DebugVariable> variables;
    std::vector<DebugScope> scopes;
};

/// What -G says of the source's variables.
struct DebugInfo {
    std::map<const Function*, DebugScope> functions;
    std::vector<DebugVariable> globals;
    std::vector<std::unique_ptr<DebugType>> types;

    /// The scopes around an instruction, the function's first.
    std::vector<const DebugScope*> scopesAt(const Function& function, std::size_t position) const;
};

/// Empty for a module that was not compiled with -G. It refers to `module`, which was parsed from `text`.
Result<DebugInfo> readDebugInfo(const Module& module, std::string_view text);

} // namespace wd::ptx
