#pragma once

// These types record the files that a compile read, to tell later whether they have changed.

#include "os/files.h"

#include <span>

namespace wd {

struct InputFile {
    /// The compiler looked for the file and did not find it. It would read a file that appeared there.
    static constexpr std::uint64_t kAbsent = 0;
    /// The file was written during the compile, so it matches no contents.
    static constexpr std::uint64_t kUnknown = 1;

    std::string path;
    std::uint64_t fingerprint = kAbsent;

    bool exists() const { return fingerprint != kAbsent; }
    auto operator<=>(const InputFile&) const = default;
    void serialize(auto& archive) { archive(path, fingerprint); }
};

using InputFiles = std::vector<InputFile>;

InputFile fingerprintText(const TextFile& file);
/// Reads the file as it is on disk now. It may have any size.
InputFile fingerprintFile(const std::filesystem::path& path);

/// Adds `more`, and leaves `inputs` sorted and without repeats.
void addInputs(InputFiles& inputs, const InputFiles& more);

/// Returns the paths of the inputs that have changed, appeared or vanished. Contents are compared, not times. An input
/// that equals one of the `unsaved` texts has not changed, whatever is on disk.
std::vector<std::string> changedFiles(const InputFiles& inputs, std::span<const TextFile> unsaved = {});

} // namespace wd
