#pragma once

// What differs between the file systems of Linux and Windows, or what MinGW's std::filesystem gets wrong.

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace wd {

/// Returns text that is equal for two spellings of one path. On Windows, the case of letters does not count.
std::string pathKey(const std::filesystem::path& path);

/// Returns the absolute path, with no "." or ".." and no slash at its end. It follows no link. An empty path stands for
/// the working folder.
std::filesystem::path wholePath(const std::filesystem::path& path);

/// Returns a name that a file can have on this system, as near to `text` as may be.
std::string usableFileName(std::string_view text);

struct FolderEntry {
    std::filesystem::path path;
    bool isFile = false;   ///< It is an ordinary file, or a link to one.
    bool isFolder = false; ///< It is a folder, and no link to one.
};

/// Lists a folder in no particular order. The list is empty if the folder cannot be read.
std::vector<FolderEntry> readFolder(const std::filesystem::path& folder);

/// Lists the files below a folder, level by level, so that the limit drops only the deepest of a huge tree. It leaves
/// out the entries that `skips`, and all below them.
std::vector<std::filesystem::path> filesBelow(const std::filesystem::path& folder, std::size_t mostEntries,
                                              bool (*skips)(const FolderEntry&));

/// Returns the size of a file, or of the one that a link names. It is 0 if there is none.
std::uint64_t fileBytes(const std::filesystem::path& path);

/// Replaces `target` with a copy of the file, or sets `failure`.
void copyFile(const std::filesystem::path& file, const std::filesystem::path& target, std::error_code& failure);
/// Copies all below `folder` that `target` does not have yet, or sets `failure`.
void copyMissingFiles(const std::filesystem::path& folder, const std::filesystem::path& target,
                      std::error_code& failure);

/// Removes a file, or a folder with all below it. It follows no link. Returns false if anything is left.
bool removeAll(const std::filesystem::path& path);

} // namespace wd
