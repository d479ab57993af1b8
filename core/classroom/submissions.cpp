#include "classroom/submissions.h"

#include "classroom/platform_names.h"
#include "classroom/reference_sources.h"
#include "formats/zip_archive.h"
#include "os/file_system.h"

#include <set>

namespace fs = std::filesystem;

namespace wd {
namespace {

constexpr int kDeepestSearch = 4;
constexpr std::uint64_t kMostStudentBytes = 256 << 20;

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

/// Returns the files of that name that are in the fewest folders. One that lies deeper is a backup or an old version.
std::vector<fs::path> shallowestNamed(const fs::path& name, std::vector<fs::path> files) {
    std::erase_if(files, [&](const fs::path& file) { return !haveOneName(name, file); });
    if (files.empty()) return files;
    const auto depthOf = [](const fs::path& file) { return std::distance(file.begin(), file.end()); };
    const auto least = depthOf(std::ranges::min(files, {}, depthOf));
    std::erase_if(files, [&](const fs::path& file) { return depthOf(file) > least; });
    return files;
}

/// Returns the last part of the path, also of "." and "alice/".
std::string folderName(const fs::path& folder) {
    return fileNameOf(wholePath(folder));
}

bool isArchive(const fs::path& path) {
    return extensionOf(path) == ".zip" && !isFolder(path);
}

bool isLink(const fs::path& path) {
    std::error_code ignored;
    return fs::is_symlink(path, ignored);
}

class Collector {
public:
    Collector(const Project& project, const Exercise& exercise)
        : m_wanted(replaceableFiles(project, exercise)), m_needsAll(!exercise.submitted.empty()) {}

    /// Adds the work of one student.
    void addStudent(const fs::path& path, const std::string& shownPath) {
        Submission submission{.path = shownPath, .place = path};
        if (isFolder(path) || isArchive(path)) {
            submission.student = isFolder(path) ? folderName(path) : path.stem().generic_string();
            const bool needsCopy = isArchive(path) || std::ranges::any_of(filesBelow(path, kDeepestSearch), isArchive);
            if (needsCopy && !isLink(path)) copyFor(submission, {{path, isFolder(path) ? "" : fileNameOf(path)}});
            matchFiles(submission);
        } else {
            const auto namesake =
                std::ranges::find_if(m_wanted, [&](const std::string& name) { return haveOneName(name, path); });
            const bool isNamedForStudent = namesake == m_wanted.end();
            submission.student =
                isNamedForStudent ? path.stem().generic_string() : folderName(fs::absolute(path).parent_path());
            submission.files = {{isNamedForStudent ? m_wanted.front() : *namesake, path}};
        }
        add(std::move(submission));
    }

    /// Adds a class, or else one student.
    void addLonePath(const fs::path& path) {
        fs::path folder = path;
        if (isArchive(path)) {
            constexpr std::uint64_t kMostClassBytes = std::uint64_t{4} << 30;
            require(unpack(path, folder = newFolder(), kMostClassBytes));
        }
        const fs::path root = folder;
        // An archive often has all its contents in one folder.
        for (std::vector<fs::path> inner; (inner = contentsOf(folder)).size() == 1 && isFolder(inner[0]) &&
                                          !isLink(inner[0]) && isArchive(path) && !isClass(folder);)
            folder = inner[0];
        if (!isClass(folder)) return addStudent(path, path.generic_string());

        const auto shown = [&](const fs::path& entry) {
            return (path / entry.lexically_relative(root)).generic_string();
        };
        std::map<std::string, std::vector<std::pair<fs::path, PlatformName>>> byStudent;
        const std::vector<fs::path> contents = contentsOf(folder);
        std::vector<std::string> names;
        std::ranges::transform(contents, std::back_inserter(names), fileNameOf);
        const std::string title = blackboardTitleOf(names);
        for (const fs::path& entry : contents) {
            if (std::optional<PlatformName> name = readPlatformName(fileNameOf(entry), title))
                byStudent[name->student + '\0' + name->id].emplace_back(entry, std::move(*name));
            else if (isFolder(entry) || isSource(entry) || isArchive(entry))
                addStudent(entry, shown(entry));
        }
        for (auto& [student, entries] : byStudent) {
            std::ranges::stable_sort(entries, {}, [](const auto& entry) { return entry.second.attempt; });
            const PlatformName& last = entries.back().second;
            Submission submission{.student = last.student, .id = last.id};
            std::vector<Part> parts;
            for (const auto& [entry, name] : entries) {
                if (name.attempt != last.attempt) continue;
                if (submission.path.empty() || isSource(entry)) submission.path = shown(entry);
                parts.push_back({entry, isFolder(entry) ? "" : ownNameOf(name)});
            }
            copyFor(submission, parts);
            matchFiles(submission);
            add(std::move(submission));
        }
    }

    std::vector<Submission> submissions;

private:
    /// A Part is a file of a submission with the name that it should have, or a folder with none.
    struct Part {
        fs::path path;
        std::string name;
    };

    bool isWanted(const fs::path& file) const {
        return std::ranges::any_of(m_wanted, [&](const std::string& name) { return haveOneName(name, file); });
    }

    std::string ownNameOf(const PlatformName& name) const {
        return name.fileWithoutNumber.empty() || isWanted(name.file) ? name.file : name.fileWithoutNumber;
    }

    /// Returns whether the folder holds the work of several students, and none of its own.
    bool isClass(const fs::path& folder) const {
        int students = 0;
        for (const fs::path& path : contentsOf(folder)) {
            if (isWanted(path)) return false;
            if (readPlatformName(fileNameOf(path))) students += 2;
            const auto isWork = [](const fs::path& file) { return isSource(file) || isArchive(file); };
            students += isFolder(path) ? std::ranges::any_of(filesBelow(path, kDeepestSearch), isWork) : isWork(path);
        }
        return students > 1;
    }

    fs::path newFolder() {
        if (!m_copies) m_copies = std::make_shared<const TemporaryFolder>();
        fs::path folder = m_copies->path() / std::to_string(m_copyCount++);
        std::error_code ignored; // Writing says what is wrong.
        fs::create_directory(folder, ignored);
        return folder;
    }

    /// Students also hand in reports, data and programs, which are of no use here.
    bool isWorthCopying(const fs::path& file, std::uint64_t sizeBytes) const {
        const auto hasExtension = [&](const std::string& name) { return extensionOf(name) == extensionOf(file); };
        return sizeBytes <= kMostStudentBytes && (isSource(file) || isHeaderFile(file) || extensionOf(file) == ".zip" ||
                                                  std::ranges::any_of(m_wanted, hasExtension));
    }

    Result<void> unpack(const fs::path& archive, const fs::path& folder, std::uint64_t mostBytes) const {
        return unpackZip(archive, folder, mostBytes, std::bind_front(&Collector::isWorthCopying, this));
    }

    /// Gathers the parts in a new folder, with their archives unpacked. A link is left out.
    void copyFor(Submission& submission, const std::vector<Part>& parts) {
        submission.place = newFolder();
        const auto copy = [&](const fs::path& file, const fs::path& target) {
            std::error_code failure;
            if (isLink(file) || !fs::is_regular_file(file, failure)) return;
            fs::create_directories(target.parent_path(), failure);
            if (isArchive(file)) {
                // A lone archive is the submission itself, and any other a folder in it.
                const bool isLone = parts.size() == 1 && file == parts.front().path;
                const fs::path folder = isLone ? submission.place : target;
                if (const Result<void> done = unpack(file, folder, kMostStudentBytes); !done) {
                    submission.problem = done.error();
                    removeAll(folder);
                }
            } else if (isWorthCopying(target, fs::file_size(file, failure))) {
                copyFile(file, target, failure);
            }
        };
        for (const auto& [path, name] : parts) {
            if (!isFolder(path)) copy(path, submission.place / name);
            for (const fs::path& file : filesBelow(path, kDeepestSearch))
                if (!isLink(path) && isInside(file, path)) copy(file, submission.place / file.lexically_relative(path));
        }
    }

    void matchFiles(Submission& submission) const {
        const std::vector<fs::path> files = filesBelow(submission.place, kDeepestSearch);
        std::optional<Finding> ambiguity;
        for (const std::string& name : m_wanted) {
            const std::vector<fs::path> found = shallowestNamed(name, files);
            if (found.empty()) continue;
            submission.files[name] = found.front();
            for (const fs::path& other : std::span(found).subspan(1))
                if (readTextFile(other).value_or(TextFile{}).text !=
                    readTextFile(found.front()).value_or(TextFile{}).text)
                    ambiguity = error(Code::FileMissing,
                                      fmt::format("The submission has both {} and {}, and they differ.",
                                                  found.front().lexically_relative(submission.place).generic_string(),
                                                  other.lexically_relative(submission.place).generic_string()),
                                      "Hand in only one of them.");
        }
        if (submission.files.empty() && std::ranges::count_if(files, isSource) == 1)
            submission.files[m_wanted.front()] = *std::ranges::find_if(files, isSource);
        // A damaged archive does not matter where the answer lies beside it.
        if (!submission.files.empty()) submission.problem = ambiguity;
    }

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
        submission.copies = m_copies;
        submissions.push_back(std::move(submission));
    }

    std::vector<std::string> m_wanted;
    bool m_needsAll;
    std::set<std::string> m_names;
    std::shared_ptr<const TemporaryFolder> m_copies;
    int m_copyCount = 0;
};

} // namespace

std::vector<std::string> replaceableFiles(const Project& project, const Exercise& exercise) {
    if (!exercise.submitted.empty()) return exercise.submitted;
    std::vector<std::string> files = project.sources;
    for (const std::string& source : referenceSources(project)) std::erase(files, source);
    if (!project.ptx.empty()) files.push_back(project.ptx);
    return files;
}

Result<std::vector<Submission>> findSubmissions(const Project& project, const Exercise& exercise,
                                                std::span<const std::string> paths, bool isOneStudent) {
    return attempt([&] {
        Collector collector(project, exercise);
        if (paths.size() == 1 && !isOneStudent)
            collector.addLonePath(paths.front());
        else
            for (const std::string& path : paths) collector.addStudent(path, path);
        return std::move(collector.submissions);
    });
}

bool isHeaderFile(const fs::path& path) {
    constexpr auto kExtensions = std::to_array<std::string_view>({".h", ".cuh", ".hpp", ".hh", ".inc", ".inl"});
    return std::ranges::count(kExtensions, extensionOf(path)) > 0;
}

std::vector<fs::path> filesBelow(const fs::path& folder) {
    return filesBelow(folder, kDeepestSearch);
}

} // namespace wd
