#include "compiler/machine.h"

#include "base/text.h"
#include "os/file_system.h"
#include "os/files.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace wd {

std::vector<fs::path> findBelow(const fs::path& folder, std::string_view pattern) {
    std::error_code failure;
    const std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) {
        fs::path path = pattern.empty() ? folder : folder / pattern;
        return fs::exists(path, failure) ? std::vector{std::move(path)} : std::vector<fs::path>{};
    }
    const std::size_t start = pattern.rfind('/', star) + 1;
    const std::size_t end = std::min(pattern.find('/', star), pattern.size());
    const std::string_view prefix = pattern.substr(start, star - start);
    const std::string_view suffix = pattern.substr(star + 1, end - star - 1);
    // listFolder() would sort thousands of system libraries before each compile.
    std::vector<fs::path> matches;
    for (const FolderEntry& entry : readFolder(folder / pattern.substr(0, start)))
        if (const std::string name = fileNameOf(entry.path); name.starts_with(prefix) && name.ends_with(suffix))
            for (fs::path& path : findBelow(entry.path, pattern.substr(std::min(end + 1, pattern.size()))))
                matches.push_back(std::move(path));
    std::ranges::sort(matches);
    return matches;
}

std::vector<fs::path> Machine::find(std::string_view pattern) const {
    const std::size_t slash = std::min(pattern.find('/'), pattern.size());
    const std::string_view rest = pattern.substr(std::min(slash + 1, pattern.size()));
    if (slash == 0) return findBelow(top, rest);

    const std::string name(pattern.substr(1, slash - 1));
    // Windows lets a folder in PATH stand between quotes.
    const std::string value =
        system == System::Windows ? replaced(variable(name.c_str()), "\"", "") : variable(name.c_str());
    std::vector<fs::path> matches;
    for (const std::string_view folder :
         name == "PATH" ? split(value, system == System::Windows ? ';' : ':') : std::vector<std::string_view>{value})
        if (!folder.empty())
            for (fs::path& path : findBelow(folder, rest)) matches.push_back(std::move(path));
    return matches;
}

fs::path Machine::dataFolder() const {
    const auto folder = [&](const char* given, const char* home, const char* belowHome) {
        return (variable(given).empty() ? fs::path(variable(home)) / belowHome : fs::path(variable(given))) /
               "warpdesk";
    };
    return system == System::Windows ? folder("LOCALAPPDATA", "USERPROFILE", "AppData/Local")
                                     : folder("XDG_DATA_HOME", "HOME", ".local/share");
}

} // namespace wd
