#include "compiler/nearby_files.h"

#include "base/text.h"
#include "os/file_system.h"

#include <map>
#include <mutex>

namespace fs = std::filesystem;

namespace wd {
namespace {

constexpr std::size_t kLevelsOutsideRepository = 3;
constexpr std::size_t kMostFilesListed = 100'000;
constexpr std::chrono::seconds kListingLifetime{30};

bool holdsNoHeaders(const FolderEntry& entry) {
    const std::string name = fileNameOf(entry.path);
    return entry.isFolder && (name.starts_with('.') || name == "site-packages" || name == "node_modules");
}

/// Returns the files of a repository that have this name. The listing is kept, since each edit asks again.
std::vector<fs::path> findInRepository(const fs::path& top, const std::string& fileName) {
    static std::mutex mutex;
    static fs::path listedTop;
    static std::chrono::steady_clock::time_point listedAt;
    static std::multimap<std::string, fs::path> files;
    const std::scoped_lock lock(mutex);
    if (top != listedTop || std::chrono::steady_clock::now() > listedAt + kListingLifetime) {
        files.clear();
        for (const fs::path& file : filesBelow(top, kMostFilesListed, holdsNoHeaders))
            files.emplace(fileNameOf(file), file);
        listedTop = top;
        listedAt = std::chrono::steady_clock::now();
    }
    std::vector<fs::path> found;
    for (auto [file, end] = files.equal_range(fileName); file != end; ++file) found.push_back(file->second);
    return found;
}

} // namespace

std::vector<WrittenInclude> includesIn(std::string_view text) {
    std::vector<WrittenInclude> includes;
    for (std::string_view line : splitLines(withoutByteOrderMark(text))) {
        line = trimmed(line);
        if (!line.starts_with('#') || !trimmed(line.substr(1)).starts_with("include")) continue;
        if (const std::size_t open = line.find_first_of("\"<"); open != std::string_view::npos)
            includes.push_back({std::string(line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1)),
                                line[open] == '"'});
    }
    return includes;
}

bool isSameFile(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return a == b || fs::equivalent(a, b, ignored);
}

Result<TextFile> readSource(const fs::path& path, std::span<const TextFile> unsaved) {
    const auto given = std::ranges::find_if(unsaved, [&](const TextFile& file) { return isSameFile(file.path, path); });
    return given != unsaved.end() ? *given : readTextFile(path);
}

NearbyFolders::NearbyFolders(const fs::path& source) {
    std::error_code ignored;
    for (fs::path folder = wholePath(source).parent_path(); !isInRepository && folder.has_relative_path();
         folder = folder.parent_path()) {
        upwards.push_back(folder);
        isInRepository = fs::exists(folder / ".git", ignored);
    }
    if (isInRepository) return;
    // Anybody may put files into a folder such as /tmp, so the way up ends below it.
    const auto shared = std::ranges::find_if(upwards, [&](const fs::path& folder) {
        return (fs::status(folder, ignored).permissions() & fs::perms::sticky_bit) != fs::perms::none;
    });
    upwards.resize(std::min(static_cast<std::size_t>(shared - upwards.begin()), kLevelsOutsideRepository + 1));
}

std::optional<fs::path> NearbyFolders::findHeader(const std::string& name) const {
    std::error_code ignored;
    for (const fs::path& level : upwards)
        for (const fs::path& folder : {level, level / "include", level / "inc", level / "Common", level / "common",
                                       level / "common/inc", level / "src"})
            if (fs::is_regular_file(folder / name, ignored)) return folder;
    if (!isInRepository) return std::nullopt;

    // The nearest folder shares the longest start of its path, so that heat-omp is nearer to heat-cuda than wave-omp.
    const std::string own = upwards.front().generic_string();
    std::multimap<std::ptrdiff_t, std::string, std::greater<>> byNearness;
    for (const fs::path& file : findInRepository(upwards.back(), fileNameOf(name)))
        if (std::string folder = file.generic_string(); folder.ends_with("/" + name)) {
            folder.resize(folder.size() - name.size() - 1);
            byNearness.emplace(std::ranges::mismatch(own, folder).in1 - own.begin(), folder);
        }
    if (byNearness.empty() || byNearness.count(byNearness.begin()->first) > 1) return std::nullopt;
    return byNearness.begin()->second;
}

} // namespace wd
