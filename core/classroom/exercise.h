#pragma once

// A checklist combines a project's expectations, the bug checker and the limits of its [exercise] table.

#include "classroom/task.h"

namespace wd {

/// An Exercise is a project's [exercise] table (docs/teaching.md).
struct Exercise {
    struct Limit {
        std::string measure; ///< An example is "bank_conflicts".
        double most = 0;
    };

    std::vector<std::string> submitted; ///< A student hands in these files.
    std::vector<Limit> limits;
    bool checksForBugs = true;
    double timeoutSeconds = 10;
    std::vector<std::string> starterFails; ///< The faults are named as by Checklist::faults().
    std::string picture;                   ///< This buffer is shown first.
};

/// Returns the defaults where the project has no such table.
Result<Exercise> readExercise(const Project& project);

struct Checklist {
    enum class Topic : std::uint8_t { Build, Run, Expectation, Bugs, Limit };
    enum class Outcome : std::uint8_t { Passed, Failed, NotReached };

    struct Check {
        Topic topic = Topic::Build;
        std::string title; ///< The title says what holds if the check passes, such as "Runs to its end".
        Outcome outcome = Outcome::NotReached;
        Findings findings;
        std::string measure; ///< A check of a limit names the count that it bounds.
    };

    std::vector<Check> checks;
    std::string printed;

    bool passes() const;
    int count(Outcome outcome) const;
    /// Returns the first error, or null where it passes.
    const Finding* firstProblem() const;
    /// Lists the codes of its findings, and the measures that are past their limits.
    std::vector<std::string> faults() const;
};

/// Lists every check, with none of them reached.
Checklist blankChecklist(const Project& project, const Exercise& exercise);

/// StudentWork is a project that differs from the task's only in its files.
struct StudentWork {
    Project project;
    std::vector<TextFile> replacements;                    ///< These are passed to requestFor().
    std::optional<std::vector<std::string>> readablePaths; ///< These become BuildRequest::readablePaths.
    bool hasOwnSources = true;                             ///< This is false if the student gave only a PTX file.
};

/// Runs on the CPU device. Without a task, the answer's own build gives the types and the expected values. The caller
/// has seen to checkConsent().
Checklist checkAnswer(const Task* task, const StudentWork& answer, const Exercise& exercise, BuildClient& compiler,
                      Player& session, const std::stop_token& stop = {});

/// Checks the project itself, with `replacements` as for requestFor(). A lesson's solution serves as the task.
Checklist checkExercise(const Project& project, const Exercise& exercise, BuildClient& compiler, Player& session,
                        std::span<const TextFile> replacements = {}, const std::stop_token& stop = {});

} // namespace wd
