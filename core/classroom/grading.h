#pragma once

#include "classroom/submissions.h"

namespace wd {

struct Grade {
    Submission submission;
    Checklist checklist;

    /// Returns "passed", "failed", "does not compile", "timeout" or "missing".
    std::string_view result() const;
    /// Returns the first problem on one line, or nothing where the submission passed.
    std::string remark() const;
    /// Returns what the student is told, as plain text.
    std::string feedback() const;
};

/// Checks each submission in turn, whatever becomes of the others. It fails only where the project itself is at fault,
/// and then before any submission is read.
/// After a stop it returns those that were finished.
Result<std::vector<Grade>> gradeClass(const Project& project, const Exercise& exercise,
                                      std::span<const std::string> paths,
                                      const std::function<void(const Grade&, std::size_t total)>& onGrade = {},
                                      const std::stop_token& stop = {});

} // namespace wd
