#include "os/file_system.h"

#include "base/text.h"
#include "os/files.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace wd {
namespace {

/// Windows takes these for devices, whatever extension follows.
bool isDeviceName(std::string_view name) {
    const std::string stem = lowercase(name.substr(0, name.find('.')));
    const bool isPort =
        stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) && stem[3] >= '0' && stem[3] <= '9';
    return isPort || stem == "con" || stem == "prn" || stem == "aux" || stem == "nul";
}

} // namespace

fs::path wholePath(const fs::path& path) {
    std::error_code ignored;
    const fs::path whole = fs::absolute(path.empty() ? "." : path, ignored).lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
}

std::vector<fs::path> listFolder(const fs::path& folder) {
    std::vector<fs::path> paths;
    for (FolderEntry& entry : readFolder(folder)) paths.push_back(std::move(entry.path));
    std::ranges::sort(paths);
    return paths;
}

std::vector<fs::path> filesBelow(const fs::path& folder, std::size_t mostEntries, bool (*skips)(const FolderEntry&)) {
    std::vector<fs::path> files;
    std::vector<fs::path> folders{folder};
    for (std::size_t next = 0; next < folders.size() && files.size() + folders.size() < mostEntries; ++next)
        for (FolderEntry& entry : readFolder(folders[next]))
            if ((entry.isFile || entry.isFolder) && !skips(entry))
                (entry.isFile ? files : folders).push_back(std::move(entry.path));
    return files;
}

std::string usableFileName(std::string_view text) {
    std::string name(text);
    std::ranges::replace_if(
        name,
        [](char letter) {
            return letter == '/' ||
                   (kOnWindows && (static_cast<unsigned char>(letter) < ' ' ||
                                   std::string_view("<>:\"\\|?*").find(letter) != std::string_view::npos));
        },
        '_');
    if (kOnWindows && isDeviceName(name)) name.insert(std::min(name.find('.'), name.size()), "_");
    // Windows drops a dot or a space at the end.
    if (kOnWindows && (name.ends_with('.') || name.ends_with(' '))) name += '_';
    return name;
}

/// MinGW's own copy takes any file that is in the way for the source itself.
void copyFile(const fs::path& file, const fs::path& target, std::error_code& failure) {
    if (fs::is_regular_file(target, failure)) fs::remove(target, failure);
    fs::copy_file(file, target, fs::copy_options::overwrite_existing, failure);
}

void copyMissingFiles(const fs::path& folder, const fs::path& target, std::error_code& failure) {
    const std::vector<fs::path> entries = listFolder(folder);
    fs::create_directories(target, failure);
    for (const fs::path& entry : entries) {
        if (failure) return;
        if (fs::is_directory(entry, failure))
            copyMissingFiles(entry, target / entry.filename(), failure);
        else if (!fs::exists(target / entry.filename(), failure))
            fs::copy_file(entry, target / entry.filename(), failure);
    }
}

} // namespace wd
