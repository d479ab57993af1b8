#include "export/private_paths.h"

#include "base/text.h"
#include "export/bundle.h"
#include "ptx/parser.h"

namespace wd::exporting {
namespace {

constexpr std::string_view kSeparators = "/\\";

/// Returns the folders of the module's source files, with their closing separators, the longest first.
std::vector<std::string> foldersOf(const ptx::Module& module) {
    std::vector<std::string> folders;
    for (const auto& [number, path] : module.files)
        if (const std::size_t end = path.find_last_of(kSeparators); end != std::string::npos && end > 0)
            folders.push_back(path.substr(0, end + 1));
    std::ranges::sort(folders, std::greater(), &std::string::size);
    return folders;
}

std::string withoutFolderInLine(std::string_view line) {
    const std::string_view directive = trimmed(line);
    if (directive.starts_with("// warpdesk-option:") && directive.find_first_of(kSeparators, 2) != std::string::npos)
        return {};
    // A module may call itself a debug build only where it has the debug sections.
    if (directive.starts_with(".target")) return replaced(line, ", debug", "");
    const std::size_t open = line.find('"');
    if (!directive.starts_with(".file") || open == std::string_view::npos) return std::string(line);
    const std::size_t slash = line.rfind('/', line.rfind('"'));
    const std::size_t backslashes = line.rfind("\\\\", line.rfind('"'));
    const std::size_t name = slash != std::string_view::npos         ? slash + 1
                             : backslashes != std::string_view::npos ? backslashes + 2
                                                                     : open + 1;
    return fmt::format("{}{}", line.substr(0, open + 1), line.substr(name));
}

} // namespace

std::string withoutFolders(const TextFile& ptx) {
    const ptx::Module module = require(ptx::parse(ptx.text, ptx.path));
    const std::vector<std::string> folders = foldersOf(module);
    // Each edit has its start, its end and its new text. They are applied from the end of the text backwards.
    std::map<std::size_t, std::pair<std::size_t, std::string>, std::greater<>> edits;
    for (const ptx::Section& section : module.sections)
        if (section.name != ".debug_str") edits[section.range.begin] = {section.range.end, ""}; // .loc refers to it.
    for (const ptx::Variable& variable : module.variables) {
        if (!variable.name.starts_with("$str") && !variable.name.starts_with("__unnamed_")) continue;
        std::string string(reinterpret_cast<const char*>(variable.initialBytes.data()), variable.initialBytes.size());
        for (const std::string& folder : folders) string = replaced(string, folder, "");
        if (string.size() == variable.initialBytes.size()) continue;
        string += '\0';
        const std::size_t open = ptx.text.find('{', variable.range.begin);
        edits[open + 1] = {ptx.text.find('}', open), byteList(std::as_bytes(std::span(string)), "    ")};
    }
    std::string text = ptx.text;
    for (const auto& [begin, edit] : edits) text.replace(begin, edit.first - begin, edit.second);
    return join(split(text, '\n'), "\n", withoutFolderInLine);
}

} // namespace wd::exporting
