#include "classroom/review.h"

#include "classroom/expected_files.h"
#include "classroom/submission_stager.h"
#include "os/file_system.h"
#include "project/project_file.h"
#include "workbench/capture_sources.h"

namespace fs = std::filesystem;

namespace wd {
namespace {

/// Earlier reviews may still be open, and may have the teacher's edits.
fs::path newReviewFolder(const fs::path& store, const std::string& student) {
    std::error_code ignored; // Writing the first file says what is wrong.
    fs::path folder = store / student;
    for (int number = 2; fs::exists(folder, ignored); ++number) folder = store / fmt::format("{} {}", student, number);
    return wholePath(folder);
}

/// A submission's parameters match by position, but a project's arguments by name.
void renameArguments(ProjectLaunch& launch, const KernelSignature& task, const KernelSignature& answer) {
    const std::vector<CField> tasks = task.launchParams();
    const std::vector<CField> answers = answer.launchParams();
    if (tasks.size() != answers.size()) return;
    Settings renamed;
    for (std::size_t i = 0; i < tasks.size(); ++i) {
        const std::string name = answers[i].name.empty() ? std::to_string(i) : answers[i].name;
        const std::size_t countBefore = renamed.size();
        for (const auto& [key, value] : launch.arguments)
            if (const std::string head = key.substr(0, key.find('.'));
                head == tasks[i].name || head == std::to_string(i))
                renamed.set(name + key.substr(head.size()), value);
        if (renamed.size() == countBefore && name != tasks[i].name) renamed.set(name, tasks[i].name);
    }
    launch.arguments = std::move(renamed);
}

void writeReviewProject(Review& review, const Assignment& assignment, const StudentWork& answer, const fs::path& folder,
                        const CheckTools& tools) {
    const Task& task = assignment.taskOf(0);
    Project project = assignment.exercise().cases.front().applyTo(assignment.withoutWithheld(answer).project);
    project.launches.resize(task.answerLaunchCount());
    project.extraTables.clear();
    project.layout = {};
    project.comparison = {};
    ExpectedFiles expected = expectedFilesOf(assignment, 0, (folder / "expected" / "").generic_string(), tools);
    project.expectations = std::move(expected.expectations);
    for (const TextFile& file : expected.files) require(writeWithFolders(file));

    BuildRequest request = require(requestFor(project, require(tools.player.findDevice("cpu"))));
    request.readablePaths = answer.readablePaths;
    const Build built = tools.compiler.build(request, tools.stop);
    for (std::size_t i = 0; i < project.launches.size(); ++i) {
        const std::string& entry = task.plan().launches[i].entry;
        const KernelSignature& own = *std::ranges::find(task.build().kernels, entry, &KernelSignature::entry);
        const Result<const KernelSignature*> kernel = findKernel(moduleOf(built), require(kernelNames(project))[i]);
        if (!kernel) continue;
        renameArguments(project.launches[i], own, **kernel);
        if (const auto& prototype = (*kernel)->prototype;
            !review.isAtFault && prototype && prototype->where.file == review.place.file)
            review.place.line = prototype->where.line;
    }
    review.file = (folder / fileNameOf(project.path)).generic_string();
    require(writeProject(project.movedTo(review.file)));
}

} // namespace

Result<Review> prepareReview(const Project& project, Exercise exercise, const Grade& grade, const fs::path& store,
                             const std::stop_token& stop) {
    return attempt([&] {
        const Checklist::Check* failure = grade.checklist.firstFailure();
        exercise.cases = {exercise.cases.at(failure ? failure->testCase : 0)};
        BuildClient compiler;
        Player player;
        const CheckTools tools{compiler, player, stop};
        const Assignment assignment(project, exercise, Assignment::Purpose::Grading, tools);
        const fs::path folder = newReviewFolder(store, grade.submission.student);
        const StudentWork answer = SubmissionStager(assignment, {&grade.submission, 1}).stage(grade.submission, folder);

        // A grade has only the name of a file.
        const std::vector<fs::path> files = filesBelow(folder);
        const auto fileNamed = [&](const std::string& name) {
            const auto found = std::ranges::find(files, fileNameOf(name), fileNameOf);
            return found == files.end() ? std::string() : found->generic_string();
        };
        Review review{.place = {fileNamed(grade.submission.files.begin()->first), 1},
                      .timeoutSeconds = exercise.cases.front().timeoutSeconds};
        for (const Checklist::Check& check : grade.checklist.checks)
            for (const Finding& finding : check.findings)
                if (!review.isAtFault && failure && check.testCase == failure->testCase &&
                    finding.severity == Severity::Error && finding.where.line > 0 &&
                    !fileNamed(finding.where.file).empty()) {
                    review.place = {fileNamed(finding.where.file), finding.where.line, finding.where.column};
                    review.isAtFault = true;
                }
        if (!exercise.runsHostCode()) {
            writeReviewProject(review, assignment, answer, folder, tools);
        } else if (const std::string capture = assignment.record(answer, 0, tools); capture.empty()) {
            review.file = review.place.file;
        } else {
            review.file = (folder / "run.wdcapture").generic_string();
            require(writeFile(review.file, capture));
        }
        return review;
    });
}

} // namespace wd
