#include "caller/project_tree.h"

#include "base/text.h"
#include "os/file_system.h"

#include <algorithm>
#include <set>

namespace fs = std::filesystem;

namespace wd {
namespace {

bool holds(const fs::path& folder, std::initializer_list<const char*> names) {
    std::error_code ignored;
    return std::ranges::any_of(names, [&](const char* name) { return fs::exists(folder / name, ignored); });
}

fs::path rootAround(fs::path folder) {
    constexpr int kMostLevelsToReadme = 3;
    for (fs::path above = folder; above.has_relative_path(); above = above.parent_path())
        if (holds(above, {".git", ".hg", ".svn"})) return above;
    while (fileNameOf(folder).starts_with('+') || fileNameOf(folder).starts_with('@') ||
           fileNameOf(folder) == "private")
        folder = folder.parent_path();
    // A repository that came as an archive still has these at its top.
    fs::path root = folder;
    for (int level = 0; level <= kMostLevelsToReadme && folder.has_relative_path(); ++level) {
        if (holds(folder, {"README.md", "README", "README.txt", "LICENSE", "license.txt", ".gitignore"})) root = folder;
        folder = folder.parent_path();
    }
    return root;
}

/// Counts the parts at which two ranges of paths start alike.
template <class Parts> std::ptrdiff_t commonParts(Parts&& a, Parts&& b) {
    return std::ranges::distance(a.begin(), std::ranges::mismatch(a, b).in1);
}

std::vector<fs::path> partsFromEnd(const fs::path& path) {
    std::vector<fs::path> parts(path.begin(), path.end());
    std::ranges::reverse(parts);
    return parts;
}

bool mayHoldCommands(const fs::path& path) {
    const std::set<std::string> extensions{".m", ".sh", ".bat", ".cmd", ".ps1", ".mk", ".cmake", ".md", ".txt"};
    const std::string name = lowercase(fileNameOf(path));
    std::error_code ignored;
    return (extensions.contains(extensionOf(path)) || name.starts_with("makefile") || name.starts_with("readme")) &&
           fs::file_size(path, ignored) < (1 << 20);
}

} // namespace

fs::path portablePath(const std::string& name) {
    return replaced(name, "\\", "/");
}

std::vector<fs::path> listTree(const fs::path& folder) {
    constexpr std::size_t kMostEntries = 200'000;
    std::vector<fs::path> files = filesBelow(folder, kMostEntries, [](const FolderEntry& entry) {
        return fileNameOf(entry.path).starts_with('.') ||
               (entry.isFolder && holds(entry.path, {"pyvenv.cfg", "conda-meta"}));
    });
    std::ranges::sort(files, {}, [](const fs::path& path) -> const auto& { return path.native(); });
    return files;
}

ProjectTree::ProjectTree(const fs::path& start, std::vector<TextFile> unsaved) : m_unsaved(std::move(unsaved)) {
    std::error_code ignored;
    const fs::path whole = wholePath(start);
    m_root = rootAround(fs::is_directory(whole, ignored) ? whole : whole.parent_path());
    m_files = listTree(m_root);
    for (std::size_t i = 0; i < m_files.size(); ++i) m_byName.emplace(lowercase(fileNameOf(m_files[i])), i);
}

std::optional<fs::path> ProjectTree::find(const std::string& name, const fs::path& folder) const {
    const fs::path wanted = portablePath(name);
    std::error_code ignored;
    if (fs::path beside = (folder / wanted).lexically_normal(); fs::is_regular_file(beside, ignored)) return beside;
    const std::vector<fs::path> wantedParts = partsFromEnd(wanted);
    const auto rank = [&](const auto& entry) {
        const fs::path& file = m_files[entry.second];
        const std::vector<fs::path> parts = partsFromEnd(file);
        return std::tuple(commonParts(parts, wantedParts), commonParts(file, folder), -std::ssize(parts));
    };
    const auto [first, last] = m_byName.equal_range(lowercase(fileNameOf(wanted)));
    if (first == last) return std::nullopt;
    return m_files[std::ranges::max_element(first, last, {}, rank)->second];
}

Result<TextFile> ProjectTree::read(const fs::path& path) const {
    const auto unsaved = std::ranges::find(m_unsaved, path.generic_string(), &TextFile::path);
    return unsaved == m_unsaved.end() ? readTextFile(path) : *unsaved;
}

bool ProjectTree::compiles(const std::string& ptxName) const {
    const std::string stem = portablePath(ptxName).stem().generic_string();
    const auto isCommand = [&](std::string_view line) {
        if (!contains(line, "-ptx")) return false;
        if (contains(line, stem + ".")) return true;
        // A command that spells out the name of another source does not make this file.
        const std::size_t extension = line.find(".cu");
        return extension == std::string_view::npos || extension == 0 ||
               std::isalnum(static_cast<unsigned char>(line[extension - 1])) == 0;
    };
    return std::ranges::any_of(m_files, [&](const fs::path& path) {
        if (!mayHoldCommands(path)) return false;
        const std::string text = read(path).value_or(TextFile{}).text;
        return contains(text, "-ptx") && std::ranges::any_of(splitLines(text), isCommand);
    });
}

} // namespace wd
