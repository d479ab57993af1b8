#include "classroom/submissions.h"

#include <set>

namespace fs = std::filesystem;

namespace wd {
namespace {

constexpr int kDeepestSearch = 4;

bool isFolder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

/// Lists a folder without what archives and editors leave, and without a lesson's own solution.
std::vector<fs::path> contentsOf(const fs::path& folder) {
    std::vector<fs::path> paths = listFolder(folder);
    std::error_code ignored;
    const bool isLesson = fs::exists(folder / "lesson.md", ignored);
    std::erase_if(paths, [&](const fs::path& path) {
        const std::string name = fileNameOf(path);
        return name.starts_with('.') || name == "__MACOSX" || (isLesson && name == "solution");
    });
    return paths;
}

std::vector<fs::path> filesBelow(const fs::path& folder, int depth) {
    std::vector<fs::path> files;
    for (const fs::path& path : contentsOf(folder)) {
        if (!isFolder(path))
            files.push_back(path);
        else if (depth > 0)
            std::ranges::copy(filesBelow(path, depth - 1), std::back_inserter(files));
    }
    return files;
}

bool isSource(const fs::path& path) {
    return extensionOf(path) == ".cu";
}

bool haveOneName(const fs::path& one, const fs::path& other) {
    return lowercase(fileNameOf(one)) == lowercase(fileNameOf(other));
}

/// Returns the last part of the path, also of "." and "alice/".
std::string folderName(const fs::path& folder) {
    return fileNameOf((fs::absolute(folder) / "").lexically_normal().parent_path());
}

class Collector {
public:
    Collector(const Project& project, const Exercise& exercise)
        : m_wanted(replaceableFiles(project, exercise)), m_needsAll(!exercise.submitted.empty()) {}

    void addFile(const fs::path& file) {
        const auto namesake =
            std::ranges::find_if(m_wanted, [&](const std::string& name) { return haveOneName(name, file); });
        const bool isNamedForStudent = namesake == m_wanted.end();
        add({isNamedForStudent ? file.stem().string() : folderName(fs::absolute(file).parent_path()),
             file,
             {{isNamedForStudent ? m_wanted.front() : *namesake, file}}});
    }

    void addFolder(const fs::path& folder) {
        Submission submission{folderName(folder), folder};
        const std::vector<fs::path> files = filesBelow(folder, kDeepestSearch);
        for (const std::string& name : m_wanted)
            for (const fs::path& file : files)
                if (haveOneName(name, file) &&
                    (!submission.files.contains(name) || file.parent_path() == (folder / "").parent_path()))
                    submission.files[name] = file;
        if (submission.files.empty() && std::ranges::count_if(files, isSource) == 1)
            submission.files[m_wanted.front()] = *std::ranges::find_if(files, isSource);
        add(std::move(submission));
    }

    /// Returns whether the folder holds the work of several students, and none of its own.
    bool isClass(const fs::path& folder) const {
        int students = 0;
        for (const fs::path& path : contentsOf(folder)) {
            if (std::ranges::any_of(m_wanted, [&](const std::string& name) { return haveOneName(name, path); }))
                return false;
            students +=
                isFolder(path) ? std::ranges::any_of(filesBelow(path, kDeepestSearch), isSource) : isSource(path);
        }
        return students > 1;
    }

    std::vector<Submission> submissions;

private:
    void add(Submission submission) {
        for (const std::string& name : m_wanted)
            if (!submission.problem && !submission.files.contains(name) && (m_needsAll || submission.files.empty()))
                submission.problem =
                    error(Code::FileMissing, fmt::format("There is no {} in the submission.", fileNameOf(name)),
                          "Hand it in under that name.");
        constexpr std::size_t kMostNameBytes = 240; // The name of its feedback file must fit the file system.
        submission.student = submission.student.substr(0, kMostNameBytes);
        const std::string name = submission.student;
        for (int number = 2; !m_names.insert(lowercase(submission.student)).second; ++number)
            submission.student = fmt::format("{} ({})", name, number);
        submissions.push_back(std::move(submission));
    }

    std::vector<std::string> m_wanted;
    bool m_needsAll;
    std::set<std::string> m_names;
};

} // namespace

std::vector<std::string> replaceableFiles(const Project& project, const Exercise& exercise) {
    if (!exercise.submitted.empty()) return exercise.submitted;
    const auto holdsReference = [&](const std::string& source) {
        const std::string text = readTextFile(project.resolve(source)).value_or(TextFile{}).text;
        const auto defines = [&](bool isReference) {
            return std::ranges::any_of(project.launches, [&](const ProjectLaunch& launch) {
                return launch.isReference == isReference &&
                       contains(text, launch.kernel.substr(0, launch.kernel.find('<')) + "(");
            });
        };
        return defines(true) && !defines(false);
    };
    std::vector<std::string> files = project.sources;
    if (files.size() > 1) std::erase_if(files, holdsReference);
    if (!project.ptx.empty()) files.push_back(project.ptx);
    return files.empty() ? project.sources : files;
}

std::vector<Submission> findSubmissions(const Project& project, const Exercise& exercise,
                                        std::span<const std::string> paths) {
    Collector collector(project, exercise);
    const bool isClass = paths.size() == 1 && isFolder(paths.front()) && collector.isClass(paths.front());
    for (const fs::path& path :
         isClass ? contentsOf(paths.front()) : std::vector<fs::path>(paths.begin(), paths.end())) {
        if (isFolder(path))
            collector.addFolder(path);
        else if (!isClass || isSource(path))
            collector.addFile(path);
    }
    return std::move(collector.submissions);
}

std::vector<fs::path> filesBelow(const fs::path& folder) {
    return filesBelow(folder, kDeepestSearch);
}

} // namespace wd
