#include "classroom/assignment.h"

#include "classroom/caller_check.h"
#include "classroom/kernel_checker.h"
#include "classroom/solution_marks.h"
#include "os/confinement.h"
#include "workbench/capture_sources.h"
#include "workbench/script_run.h"

namespace wd {
namespace {

/// Runs `prepare`, and names the case in its failure.
void prepareCase(const TestCase& testCase, const std::function<void()>& prepare) {
    Result<void> outcome = attempt(std::cref(prepare));
    if (outcome) return;
    Finding& finding = outcome.error();
    if (!testCase.name.empty()) finding.message = fmt::format("Case \"{}\": {}", testCase.name, finding.message);
    if (finding.where.line == 0 && !testCase.name.empty()) finding.where = testCase.where;
    throw Failure(std::move(finding));
}

void requireNoError(const Findings& findings) {
    if (hasErrors(findings)) throw Failure(*std::ranges::find(findings, Severity::Error, &Finding::severity));
}

} // namespace

Assignment::Assignment(Project project, Exercise exercise, Purpose purpose, const CheckTools& tools)
    : m_project(std::move(project)), m_exercise(std::move(exercise)), m_purpose(purpose),
      m_cases(m_exercise.cases.size()) {
    if (purpose == Purpose::Grading && m_exercise.kind != Exercise::Kind::Program && m_project.expectations.empty())
        raise(Code::BadProject, "The project expects nothing, so any submission that runs would pass.",
              "Add an [[expect]] for each buffer that the students compute.", {m_project.path});
    if (m_exercise.runsHostCode() && m_project.sources.empty())
        raise(Code::BadProject, "A task with host code needs a source.", "Name it under sources.", {m_project.path});
    if (purpose == Purpose::Grading &&
        (!m_exercise.script.empty() || std::ranges::any_of(m_project.sources, isPythonScript)))
        raise(Code::BadProject, "Warpdesk cannot confine a student's MATLAB or Python script, so it grades none.",
              "Give the task as a lesson, which students check themselves.", {m_project.path});
    if (purpose == Purpose::Grading && m_exercise.runsHostCode()) require(checkConfinement());
    switch (m_exercise.kind) {
    case Exercise::Kind::Kernel: prepareKernels(tools); break;
    case Exercise::Kind::HostFunction: prepareFunction(tools); break;
    case Exercise::Kind::Program: prepareProgram(tools); break;
    }
}

void Assignment::adopt(std::size_t testCase, Task task, const CheckTools& tools) {
    if (m_purpose == Purpose::Grading && task.holdsWithoutAnswer(tools.player, tools.stop))
        raise(
            Code::BadProject, "The expectations hold before any student's kernel has run, so an empty one would pass.",
            "Expect values that a kernel must compute, and mark a launch that checks them with reference = true. If a "
            "reference reads a student's result, make the project's source a solution.",
            {m_project.path});
    addInputs(m_inputs, task.build().inputs);
    m_cases[testCase].task = std::move(task);
}

void Assignment::prepareKernels(const CheckTools& tools) {
    const std::vector<TextFile> solution = readSolution(m_project);
    const bool isGrading = m_purpose == Purpose::Grading;
    for (std::size_t i = 0; i < m_cases.size(); ++i) {
        const TestCase& testCase = m_exercise.cases[i];
        const auto prepare = [&](std::span<const TextFile> texts) {
            return attempt([&] {
                return Task(testCase.applyTo(m_project), texts, testCase.timeoutSeconds, tools.compiler, tools.player,
                            tools.stop);
            });
        };
        if (!isGrading && solution.empty()) continue;
        // The teacher's own files serve where they fit the launches, and otherwise those in solution/.
        Result<Task> task = prepare(isGrading ? std::span<const TextFile>() : solution);
        if (!task && isGrading && !solution.empty()) task = prepare(solution);
        // A student who changes the launches so that the solution no longer fits has made a project of their own.
        if (!task && !isGrading) continue;
        if (!task && (task.error().code == Code::CompileError || task.error().code == Code::NoEntries))
            task.error().fix =
                "The project's own sources give the kernels' types, so they must compile. An empty body will do.";
        prepareCase(testCase, [&] { adopt(i, require(std::move(task)), tools); });
    }
    // The sources of a task without cases have always been compiled with a submission, which may rely on that.
    if (isGrading && m_exercise.listsCases() &&
        std::ranges::none_of(m_cases, [](const PreparedCase& each) { return each.task->answerRunsReference(); }))
        m_withheld = referenceSources(m_project);
}

void Assignment::prepareFunction(const CheckTools& tools) {
    m_withheld = referenceSources(m_project);
    if (std::ranges::count(m_withheld, m_project.sources.front()) > 0 ||
        (m_withheld.empty() && !referenceNames(m_project).empty()))
        raise(Code::BadProject, "The reference of a host function needs a source of its own.",
              "List the student's source first, and the reference's after it.", m_project.locate("sources"));
    for (std::size_t i = 0; i < m_cases.size(); ++i) {
        const TestCase& testCase = m_exercise.cases[i];
        prepareCase(testCase, [&] {
            const StandIn standIn = standInFor(testCase.applyTo(m_project), m_exercise.function, m_withheld);
            Result<Task> task = attempt([&] {
                return Task(standIn.project, {&standIn.kernel, 1}, testCase.timeoutSeconds, tools.compiler,
                            tools.player, tools.stop);
            });
            if (!task && task.error().where.file == standIn.kernel.path)
                task.error().where = m_project.locate("exercise.call");
            adopt(i, require(std::move(task)), tools);
            const Task& adopted = *m_cases[i].task;
            const KernelSignature& kernel = *std::ranges::find(
                adopted.build().kernels, adopted.plan().launches.front().entry, &KernelSignature::entry);
            m_cases[i].call.emplace(m_exercise.function, kernel, planOf(i));
        });
    }
}

void Assignment::prepareProgram(const CheckTools& tools) {
    StudentWork solution{m_project, readSolution(m_project)};
    const bool hasSolution =
        !solution.replacements.empty() || std::ranges::any_of(m_project.sources, [&](auto& source) {
            return hasSolutionMarks(readTextFile(m_project.resolve(source)).value_or(TextFile{}).text);
        });
    // A task may come from someone else, and grading asks for no consent, so its solution is confined too.
    if (m_purpose == Purpose::Grading) solution.readablePaths = foldersOf(m_project);
    HostCodeChecker teacher(solution, m_exercise, tools);
    for (std::size_t i = 0; i < m_cases.size(); ++i) {
        const TestCase& testCase = m_exercise.cases[i];
        const TestCase::Program& program = testCase.program;
        prepareCase(testCase, [&] {
            programInputsOf(m_project, testCase); // A missing file is the teacher's fault.
            if (!program.outputFile.empty()) {
                m_cases[i].output = require(readTextFile(m_project.resolve(program.outputFile))).text;
            } else if (program.output) {
                m_cases[i].output = *program.output;
            } else if (hasSolution) {
                const SubmissionBuild::Reply& built = teacher.build(testCase, nullptr);
                requireNoError(built.findings);
                addInputs(m_inputs, built.inputs);
                SubmissionRun::Reply run = teacher.run(testCase, nullptr);
                requireNoError(run.findings);
                m_cases[i].output = std::move(run.output);
            } else {
                raise(Code::BadProject, "Nothing says what the program should print.",
                      "Give stdout or stdout_file, or put a solution into the folder solution/.", {m_project.path});
            }
            if (m_purpose == Purpose::Grading && trimmed(m_cases[i].output).empty() && program.status == 0)
                raise(Code::BadProject, "No output is expected, so a program that computes nothing would pass.",
                      "Have the program print its results.", {m_project.path});
        });
    }
}

RunPlan Assignment::planOf(std::size_t testCase) const {
    Project project = m_exercise.cases[testCase].applyTo(m_project);
    if (m_exercise.kind == Exercise::Kind::HostFunction)
        project = standInFor(project, m_exercise.function, m_withheld).project;
    const Task& task = taskOf(testCase);
    return task.planAnswer(std::move(project), task.build());
}

/// The answer's sources are in the order of the project's, under other paths. It may add others after them.
StudentWork Assignment::withoutWithheld(StudentWork answer) const {
    std::vector<std::string>& sources = answer.project.sources;
    for (std::size_t i = std::min(sources.size(), m_project.sources.size()); i-- > 0;)
        if (std::ranges::count(m_withheld, m_project.sources[i]) > 0)
            sources.erase(sources.begin() + static_cast<std::ptrdiff_t>(i));
    return answer;
}

Checklist Assignment::checkKernels(const StudentWork& answer, const CheckTools& tools,
                                   std::optional<std::size_t> only) const {
    Checklist checklist = blankChecklist(m_project, m_exercise);
    KernelChecker checker(answer, tools);
    // The project's PTX runs in place of the sources. They must be right too, or an empty body would pass.
    StudentWork compiled = answer;
    compiled.project.ptx.clear();
    KernelChecker sourceChecker(compiled, tools);
    for (std::size_t i = 0; i < m_cases.size() && !tools.stop.stop_requested(); ++i) {
        if (only && only != i) continue;
        const Task* task = m_cases[i].task ? &*m_cases[i].task : nullptr;
        CaseChecks checks(checklist, i, tools.stop);
        checker.check(task, m_exercise.cases[i], checks);
        if (checklist.passes(i) && !answer.project.ptx.empty() && answer.hasOwnSources && task &&
            contains(task->build().compilation.ptx, ".entry")) {
            for (Checklist::Check& check : checklist.checks)
                if (check.testCase == i) check.outcome = Checklist::Outcome::NotReached;
            sourceChecker.check(task, m_exercise.cases[i], checks);
        }
        if (i == 0 && !m_exercise.script.empty())
            checks.settle(Checklist::Topic::Calls, checkCaller(answer, m_exercise, tools.stop));
    }
    return checklist;
}

Checklist Assignment::check(const StudentWork& work, const CheckTools& tools, std::optional<std::size_t> only) const {
    const StudentWork answer = withoutWithheld(work);
    if (!m_exercise.runsHostCode()) return checkKernels(answer, tools, only);
    Checklist checklist = blankChecklist(m_project, m_exercise);
    HostCodeChecker checker(answer, m_exercise, tools);
    for (std::size_t i = 0; i < m_cases.size() && !tools.stop.stop_requested(); ++i) {
        if (only && only != i) continue;
        CaseChecks checks(checklist, i, tools.stop);
        if (const std::optional<HostCall>& call = m_cases[i].call)
            checker.checkFunction(m_exercise.cases[i], *call, checks);
        else
            checker.checkProgram(m_exercise.cases[i], m_cases[i].output, checks);
    }
    return checklist;
}

std::string Assignment::record(const StudentWork& work, std::size_t testCase, const CheckTools& tools) const {
    const StudentWork answer = withoutWithheld(work);
    const HostCall* call = m_cases[testCase].call ? &*m_cases[testCase].call : nullptr;
    HostCodeChecker checker(answer, m_exercise, tools);
    if (call) require(writeWithFolders(call->mainFor(answer.project.resolve(answer.project.sources.front()))));
    if (hasErrors(checker.build(m_exercise.cases[testCase], call).findings)) return {};
    return checker.run(m_exercise.cases[testCase], call, true).capture;
}

std::vector<std::string> foldersOf(const Project& project) {
    std::vector<std::string> folders{project.resolve(".")};
    for (const std::string& folder : project.options.includeFolders) folders.push_back(project.resolve(folder));
    return folders;
}

} // namespace wd
