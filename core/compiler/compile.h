#pragma once

#include "compiler/input_files.h"

namespace wd {

enum class Backend : std::uint8_t {
    Automatic, ///< NVRTC is tried first, because it is faster, and then nvcc.
    Nvrtc,
    Nvcc,
};

struct CompileOptions {
    /// This is "sm_90" or "compute_90". The default is the newest that `deviceCapability` allows, or the compiler's
    /// own.
    std::string architecture;
    int deviceCapability = 0;
    std::vector<std::string> defines; ///< Each has the form "N=4".
    std::vector<std::string> includeFolders;
    std::vector<std::string> extra; ///< These options are passed on unchanged.
    bool lineInfo = false;          ///< Line information lets a device name source lines.
    bool relocatable = false;       ///< Relocatable code keeps device functions that another file may call.
    Backend backend = Backend::Automatic;
    std::string toolkit;      ///< This is a root folder. The default is the newest that `driverVersion` can load.
    int driverVersion = 0;    ///< This is DeviceInfo's version, or 0 if no driver matters.
    std::string hostCompiler; ///< This becomes nvcc's -ccbin.
    bool verbose = false;
    bool forbidsNvcc = false; ///< A confined build sets this where the system cannot confine nvcc.

    bool operator==(const CompileOptions&) const = default;
    void serialize(auto& archive) {
        archive(architecture, deviceCapability, defines, includeFolders, extra, lineInfo, relocatable, backend, toolkit,
                driverVersion, hostCompiler, verbose, forbidsNvcc);
    }
};

struct Sources {
    std::vector<TextFile> files;
    std::vector<TextFile> unsavedHeaders; ///< These are read in place of the files on disk.
    std::vector<std::string> instances;   ///< These templates are instantiated, such as "reduce<float,256>".
    CompileOptions options;

    void serialize(auto& archive) { archive(files, unsavedHeaders, instances, options); }
};

struct Compilation {
    Findings findings;
    std::string ptx;      ///< The PTX is empty if there are errors.
    std::string compiler; ///< An example is "NVRTC 13.0".
    std::string log;
    std::vector<std::string> command;         ///< This nvcc command was run, or does what NVRTC did.
    std::vector<int> architectures;           ///< The compiler can target all of these.
    std::vector<std::string> instanceEntries; ///< Each of Sources::instances has its mangled name here.
    InputFiles inputs; ///< The compiler read or looked for these headers. The toolkit's are left out.

    void serialize(auto& archive) {
        archive(findings, ptx, compiler, log, command, architectures, instanceEntries, inputs);
    }
};

/// Compiles one of `sources`, with NVRTC unless the options say nvcc. NVRTC runs in this process, which a bad
/// source can crash or keep busy for ever.
Compilation compileFile(const TextFile& file, const Sources& sources);

} // namespace wd
