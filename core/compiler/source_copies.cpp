#include "compiler/source_copies.h"

#include "base/text.h"
#include "compiler/nearby_files.h"
#include "compiler/staging.h"
#include "os/file_system.h"

namespace fs = std::filesystem;

namespace wd {

void SourceCopies::addFile(const TextFile& file) {
    m_copies.try_emplace(wholePath(file.path), Copy{file, {}});
}

void SourceCopies::addFolder(const fs::path& folder) {
    if (std::ranges::count(m_folders, folder) == 0) m_folders.push_back(folder);
}

void SourceCopies::addHeadersOf(const TextFile& file) {
    for (const auto& [name, isQuoted] : includesIn(file.text)) {
        std::vector<fs::path> folders = m_folders;
        if (isQuoted) folders.push_back(fs::path(file.path).parent_path());
        for (const fs::path& folder : folders) {
            const fs::path path = (folder / name).lexically_normal();
            if (std::error_code ignored; !m_copies.contains(wholePath(path)) && fs::is_regular_file(path, ignored))
                addFile(require(readTextFile(path)));
        }
    }
}

fs::path SourceCopies::makeTwin(const fs::path& folder) {
    if (const auto known = m_twins.find(folder); known != m_twins.end()) return known->second;
    const bool isRoot = !folder.has_relative_path();
    const fs::path parent = isRoot ? m_top : makeTwin(folder.parent_path());
    const fs::path twin =
        parent /
        (!isRoot && isPlainPath(fileNameOf(folder)) ? fileNameOf(folder) : fmt::format("folder{}", m_twins.size()));
    std::error_code ignored; // Writing a copy says what is wrong.
    fs::create_directories(twin, ignored);
    return m_twins[folder] = twin;
}

fs::path SourceCopies::twinOf(const fs::path& folder) {
    for (std::size_t known = 0; known != m_copies.size();) {
        known = m_copies.size();
        for (const auto& [whole, copy] : m_copies) addHeadersOf(copy.original);
    }
    for (auto& [whole, copy] : m_copies) {
        if (!copy.path.empty()) continue;
        copy.path = makeTwin(whole.parent_path()) / whole.filename();
        require(writeFile(copy.path, withOwnName(copy.original)));
    }
    return makeTwin(wholePath(folder));
}

std::string SourceCopies::restorePaths(std::string text) const {
    // A folder sorts before those below it, whose longer twins must be replaced first.
    std::for_each(m_twins.rbegin(), m_twins.rend(), [&](const auto& twin) {
        text = replaced(text, twin.second.generic_string() + "/", (twin.first / "").generic_string());
    });
    return text;
}

} // namespace wd
