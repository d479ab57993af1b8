#pragma once

#include "os/files.h"

#include <set>

namespace wd {

/// Returns whether nvcc can put a path between double quotes for its shell, and in one of its comma-separated lists.
bool isPlainPath(std::string_view path);

/// Staging is a temporary view of the disk for nvcc, which reads only files and hands their names to a shell. Unsaved
/// text replaces its file, and paths with special characters get plain aliases. The user's files are never written.
class Staging {
public:
    const std::filesystem::path& folder() const { return m_folder.path(); }

    /// Makes `file.path` read as `file.text`. Call it for every file before the next two.
    void overlay(const TextFile& file);
    /// Returns the plain path by which nvcc should read a folder or a file.
    std::string folderPath(const std::string& folder);
    std::string filePath(const TextFile& file);

    /// These put the user's paths in place of ours.
    std::string restoreLog(std::string log) const;
    std::string restorePtx(std::string ptx) const;

private:
    std::filesystem::path mirror() const { return folder() / "view"; }
    /// Returns the folder's twin in the mirror: a real folder of links to all that the original holds.
    std::filesystem::path openTwin(const std::filesystem::path& original);

    TemporaryFolder m_folder;
    std::set<std::filesystem::path> m_twins;
    std::vector<std::pair<std::string, std::string>> m_aliases; ///< Each pair is a staged prefix and the user's.
};

} // namespace wd
