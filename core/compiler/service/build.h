#pragma once

#include "listing/line_table.h"
#include "signature/kernel_signature.h"
#include "signature/symbol.h"
#include "source/host_launches.h"
#include "source/outline.h"

namespace wd {

struct Build;

/// What to compile and check. Files travel as text, so that unsaved ones work like saved ones.
struct BuildRequest {
    using Reply = Build;

    enum class Goal : std::uint8_t {
        Compile, ///< Only the PTX.
        Check,   ///< The named kernel, or else all.
        Run,     ///< The named kernel, or else the only one.
        Browse,  ///< All kernels, with the named one chosen if it is there.
    };

    Goal goal = Goal::Check;
    Sources sources;
    std::optional<TextFile> ptx;          ///< Used as it is; the sources then give only the C side.
    std::optional<std::string> prototype; ///< Typed, for the chosen kernel.
    std::string kernel;
    std::optional<std::string> matlab; ///< Applies CUDAKernel's rules: those of a release such as R2020a, or of any.
    bool describesSharedMemory = false;
    /// Where this is set, the compile may read only these files and folders, and the compilers' own.
    std::optional<std::vector<std::string>> readablePaths;

    void serialize(auto& archive) {
        archive(goal, sources, ptx, prototype, kernel, matlab, describesSharedMemory, readablePaths);
    }
};

struct Build {
    Findings findings;
    Compilation compilation; ///< Of the sources, also where a PTX was given. Its findings are among the above.
    TextFile ptx;            ///< The one that was checked, and that runs. Empty where there is none.
    std::string producer;    ///< The compiler that made it.
    std::string target;
    std::string ptxVersion;
    std::vector<KernelSignature> kernels;
    std::size_t chosen = 0;
    std::vector<std::string> entries; ///< Of all the module's kernels, compared or not.
    std::vector<KernelTemplate> templates;
    std::vector<Symbol> symbols;
    std::vector<CField> sharedVariables; ///< Where the request asks.
    LineTable lines;                     ///< Only for Goal::Browse.
    std::vector<HostLaunch> hostLaunches;
    std::map<std::string, std::string> instances; ///< The entry of each template instance that was asked for.
    /// Every source, header and PTX file that was read, and each place where a header was looked for in vain, also
    /// where the build failed. The toolkit's headers are left out. changedFiles() says whether the build is out of
    /// date.
    InputFiles inputs;

    const KernelSignature* chosenKernel() const { return chosen < kernels.size() ? &kernels[chosen] : nullptr; }
    /// Returns text such as "NVRTC 13.0, sm_90, PTX 9.0".
    std::string provenance() const;

    void serialize(auto& archive) {
        archive(findings, compilation, ptx, producer, target, ptxVersion, kernels, chosen, entries, templates, symbols,
                sharedVariables, lines, hostLaunches, instances, inputs);
    }
};

/// Compiles, parses and compares, in this process. The two faces go through a BuildClient instead.
Build build(BuildRequest request);

bool isPtxFile(const std::filesystem::path& path);
/// Reads each file into the request, as a source or as its PTX.
Findings addFiles(BuildRequest& request, std::span<const std::string> paths);

} // namespace wd
