#pragma once

#include "launch/packing.h"
#include "project/project.h"

namespace wd {

/// What a project's sources have compiled to.
struct CompiledModule {
    const TextFile& ptx;
    std::span<const KernelSignature> kernels;
    std::span<const Symbol> symbols;
    /// The entry of each template instance that was asked for by name.
    std::map<std::string, std::string> instances;
};

/// A project's plan, with what each of its lines comes to.
struct Planning {
    struct Line {
        std::string result; ///< "4, 4" for "ceil(n / 16), ceil(n / 16)".
        std::optional<Finding> problem;
    };

    Result<RunPlan> plan; ///< Or the first problem.
    /// By key, as in ProjectLayout: "constants.n", "buffers.x", "launch.0.grid", "launch.0.args.size.x", "expect.0".
    std::map<std::string, Line> lines;
    /// This holds each buffer and variable that could be planned, by its label, even if the plan as a whole failed.
    std::map<std::string, BufferInfo> bufferInfos;
    /// Of each launch's first step, with a buffer's recipe in place of its address.
    std::vector<std::vector<Value>> arguments;
};

/// Of a data file it reads only the header.
Planning planRun(const Project& project, const CompiledModule& module);

/// The kernel of each launch, with the constants' values among its template arguments.
Result<std::vector<std::string>> kernelNames(const Project& project);
/// By a name as --kernel takes it.
Result<const KernelSignature*> findKernel(const CompiledModule& module, const std::string& name);

} // namespace wd
