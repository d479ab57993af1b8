#pragma once

#include "classroom/exercise.h"

namespace wd {

/// What one student handed in.
struct Submission {
    std::string student; ///< No two are alike, and each can be a file's name.
    std::string path;    ///< The file or folder that it was found as.
    /// For each of the project's files that it replaces, the student's file.
    std::map<std::string, std::filesystem::path> files;
    std::optional<Finding> problem; ///< Why it cannot be run.
};

/// Lists those of the project's files that a student's may replace, the main one first.
std::vector<std::string> replaceableFiles(const Project& project, const Exercise& exercise);

/// Each path is a student's file, a student's folder, or a folder of either.
std::vector<Submission> findSubmissions(const Project& project, const Exercise& exercise,
                                        std::span<const std::string> paths);

/// Lists the files in a folder and a few levels below it, without what archives and editors leave behind.
std::vector<std::filesystem::path> filesBelow(const std::filesystem::path& folder);

} // namespace wd
