#include "classroom/grading.h"

#include "classroom/submission_stager.h"

namespace fs = std::filesystem;

namespace wd {
namespace {

using Outcome = Checklist::Outcome;

void erasePrefix(std::string& text, const std::string& prefix) {
    for (std::size_t at = 0; (at = text.find(prefix, at)) != std::string::npos;) text.erase(at, prefix.size());
}

/// A student knows the files by their names, and has no use for the teacher's folders or ours.
void shortenPaths(Checklist& checklist, const fs::path& staging) {
    for (Checklist::Check& check : checklist.checks) {
        for (Finding& finding : check.findings) {
            finding.where.file = fileNameOf(finding.where.file);
            for (std::string* text : {&finding.message, &finding.fix}) erasePrefix(*text, staging / "");
        }
    }
}

/// The project's own files serve where they fit its launches, and otherwise those in solution/.
Task prepareTask(const Project& project, const Exercise& exercise, BuildClient& compiler, Player& session,
                 const std::stop_token& stop) {
    const auto prepare = [&](std::span<const TextFile> texts) {
        return attempt([&] { return Task(project, texts, exercise.timeoutSeconds, compiler, session, stop); });
    };
    Result<Task> task = prepare({});
    if (const std::vector<TextFile> solution = readSolution(project); !task && !solution.empty())
        task = prepare(solution);
    if (!task && (task.error().code == Code::CompileError || task.error().code == Code::NoEntries))
        task.error().fix =
            "The project's own sources give the kernels' types, so they must compile. An empty body will do.";
    if (task && task->holdsWithoutAnswer(session, stop))
        raise(
            Code::BadProject, "The expectations hold before any student's kernel has run, so an empty one would pass.",
            "Expect values that a kernel must compute, and mark a launch that checks them with reference = true. If a "
            "reference reads a student's result, make the project's source a solution.",
            {project.path});
    return require(std::move(task));
}

Checklist checklistFor(const Submission& submission, const Task& task, const SubmissionStager& stager,
                       const Project& project, const Exercise& exercise, BuildClient& compiler, Player& session,
                       const std::stop_token& stop) {
    const TemporaryFolder staging;
    const Result<StudentWork> answer = attempt([&] { return stager.stage(submission, staging.path()); });
    Checklist checklist =
        answer ? checkAnswer(&task, *answer, exercise, compiler, session, stop) : blankChecklist(project, exercise);
    if (!answer)
        std::tie(checklist.checks.front().outcome, checklist.checks.front().findings) =
            std::pair(Outcome::Failed, Findings{answer.error()});
    shortenPaths(checklist, staging.path());
    return checklist;
}

std::string indented(std::string_view text) {
    return join(splitLines(text), "", [](std::string_view line) { return fmt::format("         {}\n", line); });
}

} // namespace

std::string_view Grade::result() const {
    const Finding* problem = checklist.firstProblem();
    if (!problem) return "passed";
    switch (problem->code) {
    case Code::FileMissing: return "missing";
    case Code::CompileError: return "does not compile";
    case Code::Timeout: return "timeout";
    default: return "failed";
    }
}

std::string Grade::remark() const {
    const Finding* problem = checklist.firstProblem();
    if (!problem) return {};
    const std::string place =
        problem->where.line > 0 ? fmt::format("{}:{}: ", problem->where.file, problem->where.line) : "";
    return place + problem->message.substr(0, problem->message.find('\n'));
}

std::string Grade::feedback() const {
    constexpr std::size_t kMostFindings = 10;
    constexpr std::size_t kMostPrintedBytes = 2000;
    std::string text = fmt::format("{}: {}, {} of {} checks\n", submission.student, result(),
                                   checklist.count(Outcome::Passed), checklist.checks.size());
    for (const auto& [name, file] : submission.files)
        text += fileNameOf(name) == fileNameOf(file)
                    ? fmt::format("Checked {}.\n", fileNameOf(file))
                    : fmt::format("Checked {}, as {}.\n", fileNameOf(file), fileNameOf(name));
    text += '\n';
    for (const Checklist::Check& check : checklist.checks) {
        text += fmt::format("{:9}{}\n",
                            std::array{"passed", "FAILED", "not run"}.at(static_cast<std::size_t>(check.outcome)),
                            check.title);
        for (const Finding& finding : std::span(check.findings).first(std::min(check.findings.size(), kMostFindings)))
            text += indented(toText(finding));
        if (check.findings.size() > kMostFindings)
            text += indented(fmt::format("and {} more", check.findings.size() - kMostFindings));
    }
    if (!checklist.printed.empty())
        text += fmt::format("\nThe kernel printed:\n{}{}\n", checklist.printed.substr(0, kMostPrintedBytes),
                            checklist.printed.size() > kMostPrintedBytes ? "\n[and more]" : "");
    return text;
}

Result<std::vector<Grade>> gradeClass(const Project& project, const Exercise& exercise,
                                      std::span<const std::string> paths,
                                      const std::function<void(const Grade&, std::size_t)>& onGrade,
                                      const std::stop_token& stop) {
    return attempt([&] {
        if (project.expectations.empty() || replaceableFiles(project, exercise).empty())
            raise(Code::BadProject, "The project expects nothing, so any submission that runs would pass.",
                  "Add an [[expect]] for each buffer that the students compute.", {project.path});
        for (const std::string& name : exercise.submitted)
            if (std::ranges::count(project.sources, name) == 0 && name != project.ptx && extensionOf(name) == ".cu")
                raise(Code::BadProject,
                      fmt::format("exercise.submit names {}, which is not among the project's files.", name),
                      "Spell it as under sources.", project.locate("exercise.submit"));
        const std::vector<Submission> submissions = findSubmissions(project, exercise, paths);
        BuildClient compiler;
        Player session;
        const Task task = prepareTask(project, exercise, compiler, session, stop);
        const SubmissionStager stager(project, exercise, task.build(), submissions);
        std::vector<Grade> grades;
        for (const Submission& submission : submissions) {
            Checklist checklist = checklistFor(submission, task, stager, project, exercise, compiler, session, stop);
            if (stop.stop_requested()) break;
            grades.push_back({submission, std::move(checklist)});
            if (onGrade) onGrade(grades.back(), submissions.size());
        }
        return grades;
    });
}

} // namespace wd
