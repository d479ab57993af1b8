#include "classroom/grading.h"

#include "formats/csv_records.h"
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

/// Throws a Failure where nobody could have passed.
void checkTeachersSide(const Checklist& checklist) {
    const Finding* problem = checklist.firstProblem();
    constexpr std::array kCodes{Code::ToolkitMissing, Code::FileMissing, Code::BadData};
    if (problem && std::ranges::count(kCodes, problem->code) > 0) throw Failure(*problem);
}

Checklist checklistFor(const Submission& submission, const Project& project, const Exercise& exercise,
                       BuildClient& compiler, Player& session, const std::stop_token& stop) {
    const TemporaryFolder staging;
    const Result<Project> staged = submission.problem
                                       ? Result<Project>(fail(*submission.problem))
                                       : attempt([&] { return stageSubmission(project, submission, staging.path()); });
    Checklist checklist =
        staged ? checkExercise(*staged, exercise, compiler, session, {}, stop) : blankChecklist(project, exercise);
    if (staged)
        checkTeachersSide(checklist);
    else
        std::tie(checklist.checks.front().outcome, checklist.checks.front().findings) =
            std::pair(Outcome::Failed, Findings{staged.error()});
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
        std::vector<Grade> grades;
        for (const Submission& submission : submissions) {
            Checklist checklist = checklistFor(submission, project, exercise, compiler, session, stop);
            if (stop.stop_requested()) break;
            grades.push_back({submission, std::move(checklist)});
            if (onGrade) onGrade(grades.back(), submissions.size());
        }
        return grades;
    });
}

std::string toCsv(std::span<const Grade> grades) {
    std::string csv = "student,result,checks_passed,checks,faults,first_problem,submission\r\n";
    for (const Grade& grade : grades)
        csv += csvLine({grade.submission.student, std::string(grade.result()),
                        std::to_string(grade.checklist.count(Outcome::Passed)),
                        std::to_string(grade.checklist.checks.size()), join(grade.checklist.faults(), " "),
                        grade.remark(), grade.submission.path},
                       "\r\n");
    // Excel reads UTF-8 only after a byte order mark, which scripts would rather do without.
    const bool isAscii = std::ranges::all_of(csv, [](unsigned char letter) { return letter < 0x80; });
    return isAscii ? csv : "\xEF\xBB\xBF" + csv;
}

Result<std::vector<std::string>> writeGrades(std::span<const Grade> grades, const fs::path& folder) {
    return attempt([&] {
        std::error_code ignored; // Writing the first file says what is wrong.
        fs::create_directories(folder / "feedback", ignored);
        std::vector<std::string> paths{folder / "grades.csv"};
        require(writeFile(paths.back(), toCsv(grades)));
        for (const Grade& grade : grades)
            require(writeFile(paths.emplace_back(folder / "feedback" / (grade.submission.student + ".txt")),
                              grade.feedback()));
        return paths;
    });
}

} // namespace wd
