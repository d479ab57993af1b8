#include "classroom/submission_stager.h"

#include "classroom/solution_marks.h"
#include "os/file_system.h"
#include "workbench/capture_sources.h"

namespace fs = std::filesystem;

namespace wd {
namespace {

void copyInto(const fs::path& target, const fs::path& file) {
    require(writeWithFolders({target.generic_string(), require(readTextFile(file)).text}));
}

/// An archive can hold a link to the solution or to a classmate's work.
void refuseLinks(const Submission& submission) {
    std::error_code ignored;
    for (const auto& [name, file] : submission.files)
        if (fs::is_symlink(wholePath(submission.place), ignored) || !isInside(file, submission.place))
            raise(Code::FileMissing, fmt::format("{} is a link to a file outside the submission.", fileNameOf(file)),
                  "Hand in the file itself.");
}

} // namespace

SubmissionStager::SubmissionStager(const Assignment& assignment, std::span<const Submission> submissions)
    : m_project(assignment.project()), m_withheld(assignment.withheldSources()),
      m_listsSubmittedFiles(!assignment.exercise().submitted.empty()) {
    const Project& project = m_project;
    for (const std::string& name : replaceableFiles(project, assignment.exercise()))
        m_answers.push_back(wholePath(project.resolve(name)));
    const fs::path beside = m_answers.front().parent_path();
    m_root = wholePath(project.resolve("."));
    if (!isInside(beside, m_root)) m_root = beside;
    const std::vector<fs::path> replaceable = m_answers;
    for (const Submission& submission : submissions) m_answers.push_back(wholePath(submission.place));

    addHeadersBelow(beside);
    std::vector<std::string> folders = project.options.includeFolders;
    for (const std::string& option : project.options.extra)
        if (option.size() > 2 && option.starts_with("-I"))
            folders.push_back(fs::absolute(option.substr(2)).generic_string());
    for (const std::string& folder : folders) {
        const fs::path path = wholePath(project.resolve(folder));
        if (holdsAnswers(path))
            addHeadersBelow(path);
        else
            m_libraries.push_back(path.generic_string());
    }
    std::error_code ignored;
    for (const InputFile& input : assignment.inputs())
        if (input.exists() && fs::exists(input.path, ignored)) m_headers.insert(wholePath(input.path));
    for (const std::string& source : project.sources) m_headers.erase(wholePath(project.resolve(source)));
    for (const fs::path& file : replaceable) m_headers.erase(file);
    if (!project.ptx.empty()) m_headers.erase(wholePath(project.resolve(project.ptx)));
}

bool SubmissionStager::holdsAnswers(const fs::path& folder) const {
    return std::ranges::any_of(m_answers, [&](const fs::path& answer) { return isInside(answer, folder); });
}

/// A subfolder with a source in it is somebody's work, also when it is not graded this time.
void SubmissionStager::addHeadersBelow(const fs::path& folder) {
    std::error_code ignored;
    for (const fs::path& entry : listFolder(folder)) {
        if (!fs::is_directory(entry, ignored)) {
            if (isHeaderFile(entry) && !holdsAnswers(entry)) m_headers.insert(entry);
            continue;
        }
        const std::vector<fs::path> files = filesBelow(entry);
        if (fileNameOf(entry) != "solution" && !holdsAnswers(entry) &&
            std::ranges::count(files, ".cu", extensionOf) == 0)
            std::ranges::copy_if(files, std::inserter(m_headers, m_headers.end()), isHeaderFile);
    }
}

fs::path SubmissionStager::placeOf(const fs::path& file) const {
    const fs::path place = wholePath(file).lexically_relative(m_root);
    return place.empty() || *place.begin() == ".." ? fs::path() : place;
}

StudentWork SubmissionStager::stage(const Submission& submission, const fs::path& folder) const {
    if (submission.problem) throw Failure(*submission.problem);
    refuseLinks(submission);
    const auto copyOf = [&](const std::string& name) {
        const fs::path place = placeOf(m_project.resolve(name));
        return folder / (place.empty() ? fs::path(fileNameOf(name)) : place);
    };
    const auto& [mainName, mainFile] = *submission.files.begin();
    std::error_code ignored;
    if (fs::is_directory(submission.place, ignored))
        for (const fs::path& file : filesBelow(mainFile.parent_path()))
            if (isHeaderFile(file) && isInside(file, submission.place))
                copyInto(copyOf(mainName).parent_path() / file.lexically_relative(mainFile.parent_path()), file);

    StudentWork answer{.project = m_project, .readablePaths = m_libraries, .hasOwnSources = false};
    std::vector<std::string>& readable = *answer.readablePaths;
    readable.push_back(folder.generic_string());
    bool hasOtherHeader =
        std::ranges::any_of(submission.files, [](const auto& file) { return isHeaderFile(file.first); });
    for (const fs::path& header : m_headers) {
        const TextFile file = require(readTextFile(header));
        const bool isMarked = hasSolutionMarks(file.text);
        if (!isMarked) readable.push_back(header.generic_string());
        const fs::path place = placeOf(header);
        if (place.empty()) continue;
        hasOtherHeader |= isMarked;
        // The students' copy tells them to write their code into a marked header.
        if (!isMarked || m_listsSubmittedFiles || !fs::exists(folder / place, ignored))
            require(writeWithFolders({(folder / place).generic_string(), require(withoutSolution(file)).text}));
    }
    for (const auto& [name, file] : submission.files) copyInto(copyOf(name), file);

    // Where a header differs from the teacher's, the task's sources and include folders must lead to that one.
    for (std::string& source : answer.project.sources) {
        if (std::ranges::count(m_withheld, source) > 0) continue;
        const bool isHandedIn = submission.files.contains(source);
        answer.hasOwnSources |= isHandedIn || hasOtherHeader;
        if (isHandedIn) {
            source = copyOf(source).generic_string();
        } else {
            const TextFile teachers = require(readTextFile(m_project.resolve(source)));
            // A student who leaves out a part of the task gets its starter, not its solution.
            const bool isLeftOut = !m_listsSubmittedFiles && hasSolutionMarks(teachers.text) &&
                                   std::ranges::count(m_answers, wholePath(teachers.path)) > 0;
            if (isLeftOut || hasOtherHeader) {
                source = copyOf(source).generic_string();
                require(
                    writeWithFolders({source, isLeftOut ? require(withoutSolution(teachers)).text : teachers.text}));
            }
        }
        readable.push_back(m_project.resolve(source));
    }
    for (std::string& includeFolder : answer.project.options.includeFolders)
        if (const fs::path path = m_project.resolve(includeFolder);
            holdsAnswers(wholePath(path)) && !placeOf(path).empty())
            includeFolder = (folder / placeOf(path)).generic_string();
    if (submission.files.contains(m_project.ptx)) answer.project.ptx = copyOf(m_project.ptx).generic_string();
    if (!m_project.ptx.empty()) readable.push_back(m_project.resolve(answer.project.ptx));
    return answer;
}

} // namespace wd
