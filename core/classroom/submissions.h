#pragma once

#include "classroom/exercise.h"

namespace wd {

struct Submission {
    std::string student; ///< The name is unique, and valid as a file name.
    std::string path;    ///< The submission was found as this file or folder.
    /// Each of the project's files that is replaced maps to the student's file.
    std::map<std::string, std::filesystem::path> files;
    std::optional<Finding> problem; ///< A problem keeps the submission from running.
};

/// Lists those of the project's files that a student's may replace, the main one first.
std::vector<std::string> replaceableFiles(const Project& project, const Exercise& exercise);

/// Each path is a student's file, a student's folder, or a folder of either.
std::vector<Submission> findSubmissions(const Project& project, const Exercise& exercise,
                                        std::span<const std::string> paths);

/// Lists the files in a folder and a few levels below it, without what archives and editors leave behind.
std::vector<std::filesystem::path> filesBelow(const std::filesystem::path& folder);

} // namespace wd
