#pragma once

#include "base/text.h"
#include "compiler/compile.h"
#include "source/c_type.h"

namespace wd {

/// A kernel that is only a pattern until it is given arguments.
struct KernelTemplate {
    struct Parameter {
        std::string name;
        bool isType = true;

        void serialize(auto& archive) { archive(name, isType); }
    };

    std::string name;
    std::vector<Parameter> parameters;
    Location where;

    /// An instance that is likely to compile: "reduce<float, 256>".
    std::string exampleInstance() const {
        return name + "<" +
               join(parameters, ", ", [](const Parameter& parameter) { return parameter.isType ? "float" : "256"; }) +
               ">";
    }
    void serialize(auto& archive) { archive(name, parameters, where); }
};

/// From `begin` to just before `end`.
struct SourceRange {
    Location begin;
    Location end;
};

/// What the user's sources declare.
struct Outline {
    std::vector<Prototype> kernels; ///< With those of Sources::instances.
    std::vector<KernelTemplate> templates;
    std::vector<Prototype> otherFunctions;
    std::vector<CField> variables;            ///< __constant__ and __device__, by their qualified names.
    std::vector<std::string> disabledKernels; ///< Those that the preprocessor leaves out, with no live namesake.
    std::vector<SourceRange> bareGlobals;     ///< Each `__global__` before `void` that has lost underscores.
    InputFiles inputs;                        ///< The user's headers that were read or looked for.
};

Outline readOutline(const Sources& sources);

/// Returns whether the file reads any of the toolkit's headers. It shares its reading of the file with readOutline().
bool includesToolkit(const TextFile& file, const Sources& sources);

} // namespace wd
