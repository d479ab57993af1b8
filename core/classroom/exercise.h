#pragma once

// A project's expectations, the bug checker and the limits of its [exercise] table, as one checklist.

#include "workbench/project_run.h"

namespace wd {

/// A project's [exercise] table (docs/teaching.md).
struct Exercise {
    struct Limit {
        std::string measure; ///< "bank_conflicts"
        double most = 0;
    };

    std::vector<std::string> submitted; ///< The files that a student hands in.
    std::vector<Limit> limits;
    bool checksForBugs = true;
    double timeoutSeconds = 10;
    std::vector<std::string> starterFails; ///< As Checklist::faults() names them.
    std::string picture;                   ///< The buffer to show first.
};

/// The defaults, where the project has no such table.
Result<Exercise> readExercise(const Project& project);

struct Checklist {
    enum class Topic : std::uint8_t { Build, Run, Expectation, Bugs, Limit };
    enum class Outcome : std::uint8_t { Passed, Failed, NotReached };

    struct Check {
        Topic topic = Topic::Build;
        std::string title; ///< What holds where it passes: "Runs to its end".
        Outcome outcome = Outcome::NotReached;
        Findings findings;
        std::string measure; ///< Of a limit.
    };

    std::vector<Check> checks;
    std::string printed;

    bool passes() const;
    int count(Outcome outcome) const;
    /// The first error; null where it passes.
    const Finding* firstProblem() const;
    /// The codes of its findings, and the measures that are past their limits.
    std::vector<std::string> faults() const;
};

/// Every check, none of them reached.
Checklist blankChecklist(const Project& project, const Exercise& exercise);

/// Runs on the CPU device. `replacements` are as for requestFor(). The caller has seen to checkConsent().
Checklist checkExercise(const Project& project, const Exercise& exercise, BuildClient& compiler, Player& session,
                        std::span<const TextFile> replacements = {}, const std::stop_token& stop = {});

} // namespace wd
