#pragma once

#include "compiler/input_files.h"

namespace wd {

enum class Backend : std::uint8_t {
    Automatic, ///< Whichever can compile the source, the faster first.
    Nvrtc,
    Nvcc,
};

struct CompileOptions {
    /// "sm_90" or "compute_90". Left empty, it is the newest that `deviceCapability` allows, or else the compiler's
    /// own.
    std::string architecture;
    int deviceCapability = 0;
    std::vector<std::string> defines; ///< "N=4"
    std::vector<std::string> includeFolders;
    std::vector<std::string> extra; ///< Passed on as they are.
    bool lineInfo = false;          ///< Lets a device name source lines.
    bool relocatable = false;       ///< Keeps device functions that another file may call.
    Backend backend = Backend::Automatic;
    std::string toolkit;      ///< Its root folder. Left empty, it is the newest that `driverVersion` can load.
    int driverVersion = 0;    ///< As DeviceInfo's; 0 where no driver matters.
    std::string hostCompiler; ///< nvcc's -ccbin.
    bool verbose = false;
    bool forbidsNvcc = false; ///< A confined build sets this where the system cannot confine nvcc.

    bool operator==(const CompileOptions&) const = default;
    void serialize(auto& archive) {
        archive(architecture, deviceCapability, defines, includeFolders, extra, lineInfo, relocatable, backend, toolkit,
                driverVersion, hostCompiler, verbose, forbidsNvcc);
    }
};

/// What to compile.
struct Sources {
    std::vector<TextFile> files;
    std::vector<TextFile> unsavedHeaders; ///< Read in place of the files on disk.
    std::vector<std::string> instances;   ///< Templates to instantiate: "reduce<float,256>".
    CompileOptions options;

    void serialize(auto& archive) { archive(files, unsavedHeaders, instances, options); }
};

struct Compilation {
    Findings findings;
    std::string ptx;      ///< Empty where there are errors.
    std::string compiler; ///< "NVRTC 13.0"
    std::string log;
    std::vector<std::string> command;         ///< The nvcc command that was run, or that does what NVRTC did.
    std::vector<int> architectures;           ///< All that this compiler can target.
    std::vector<std::string> instanceEntries; ///< The mangled name of each of Sources::instances.
    InputFiles inputs;                        ///< The headers that it read or looked for, but for the toolkit's.

    void serialize(auto& archive) {
        archive(findings, ptx, compiler, log, command, architectures, instanceEntries, inputs);
    }
};

/// Compiles one of `sources`, with NVRTC unless the options say nvcc. NVRTC runs in this process, which a bad
/// source can crash or keep busy for ever.
Compilation compileFile(const TextFile& file, const Sources& sources);

} // namespace wd
