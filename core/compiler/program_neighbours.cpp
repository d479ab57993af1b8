#include "compiler/program_neighbours.h"

#include "base/text.h"
#include "os/file_system.h"
#include "os/files.h"

namespace wd {

bool isHostSource(const std::filesystem::path& path) {
    constexpr std::array kExtensions{".cpp", ".cc", ".cxx", ".c"};
    return std::ranges::count(kExtensions, extensionOf(path)) > 0;
}

bool seemsToDefine(std::string_view source, std::string_view function) {
    for (std::size_t at = source.find(function); at != source.npos; at = source.find(function, at + 1)) {
        const std::string_view rest = trimmed(source.substr(at + function.size()));
        const bool startsWord =
            at == 0 || (source[at - 1] != '_' && !std::isalnum(static_cast<unsigned char>(source[at - 1])));
        const std::string_view head = rest.substr(0, rest.find_first_of(";{"));
        if (startsWord && rest.starts_with('(') && rest.substr(head.size()).starts_with('{') &&
            std::ranges::count(head, '(') == std::ranges::count(head, ')'))
            return true;
    }
    return false;
}

void offerSourceThatDefines(const std::string& function, Finding& finding) {
    if (finding.where.file.empty() || function.empty()) return;
    const std::filesystem::path user = wholePath(finding.where.file);
    for (const std::filesystem::path& path : listFolder(user.parent_path())) {
        if (path == user || (extensionOf(path) != ".cu" && !isHostSource(path))) continue;
        const Result<TextFile> file = readTextFile(path);
        if (!file || !seemsToDefine(file->text, function) || seemsToDefine(file->text, "main")) continue;
        finding.fix = fmt::format("{} seems to define it. Add that source to the program.", fileNameOf(path));
        finding.quickFixes = {{QuickFix::Action::AddFile, "Add " + fileNameOf(path), path.generic_string()}};
        return;
    }
}

} // namespace wd
