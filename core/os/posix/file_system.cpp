#include "os/file_system.h"

#include "os/files.h"

#include <unistd.h>

namespace fs = std::filesystem;

namespace wd {

bool isWritable(const fs::path& path) {
    return access(path.c_str(), W_OK) == 0;
}

std::int64_t changeStamp(const fs::path& path) {
    std::error_code ignored;
    return fs::last_write_time(path, ignored).time_since_epoch().count();
}

std::vector<FolderEntry> readFolder(const fs::path& folder) {
    std::vector<FolderEntry> entries;
    std::error_code failure;
    std::error_code ignored;
    for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::directory_iterator();
         entry.increment(failure))
        entries.push_back({entry->path(), entry->is_regular_file(ignored),
                           !entry->is_symlink(ignored) && entry->is_directory(ignored)});
    return entries;
}

std::string pathKey(const fs::path& path) {
    return path.generic_string();
}

std::uint64_t fileBytes(const fs::path& path) {
    std::error_code failure;
    const std::uint64_t sizeBytes = fs::file_size(path, failure);
    return failure ? 0 : sizeBytes;
}

bool removeAll(const fs::path& path) {
    std::error_code failure;
    fs::remove_all(path, failure);
    return !failure;
}

} // namespace wd
