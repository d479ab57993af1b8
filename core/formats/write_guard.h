#pragma once

// The one check that stands before every file that Warpdesk writes for the user.

#include "formats/csv_records.h"
#include "formats/data_file.h"

namespace wd {

/// A file that is about to be written.
struct OutputFile {
    std::filesystem::path path;
    std::string kind; ///< Such as "a PTX file".
    /// Says whether the file that is at the path now could be an earlier output of this kind.
    std::function<bool()> isEarlierOutput;
};

OutputFile ptxOutput(const std::filesystem::path& path);
OutputFile tableOutput(const std::filesystem::path& path, const CsvRow& header);
/// A text file that has `mark` near its top.
OutputFile markedOutput(const std::filesystem::path& path, std::string kind, std::string mark);
OutputFile matOutput(const std::filesystem::path& path, const std::vector<std::string>& variables);
/// A buffer, as writeDataFile() writes it.
OutputFile bufferOutput(const std::filesystem::path& path, const BufferInfo& info);

struct WriteGuard {
    std::vector<std::string> inputs; ///< The files that the command reads.
    bool isForced = false;           ///< The user has agreed to replace whatever is there.

    /// Fails where an output would replace one of the inputs, or a file that is plainly no earlier output of its kind.
    /// The finding names every such file. Check all of a command's outputs before writing the first.
    Result<void> check(std::span<const OutputFile> outputs) const;
    Result<void> check(const OutputFile& output) const { return check({&output, 1}); }

    /// Returns whether the finding is a refusal that `isForced` would lift.
    static bool canForce(const Finding& finding);
};

} // namespace wd
