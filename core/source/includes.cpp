#include "source/includes.h"

#include "base/text.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace wd {
namespace {

bool isHostOnly(std::string_view name) {
    static const std::vector<std::string_view> kNames = split(
        "any atomic cctype cerrno charconv chrono clocale condition_variable conio.h csignal cstdarg ctime ctype.h "
        "cwchar "
        "deque dirent.h dlfcn.h errno.h exception fcntl.h filesystem format forward_list fstream future getopt.h "
        "iomanip "
        "ios iosfwd iostream istream list locale malloc.h map memory memory.h mutex omp.h ostream pthread.h queue "
        "random "
        "regex set signal.h sstream stack stdarg.h stdexcept streambuf string strings.h system_error thread time.h "
        "typeinfo unistd.h unordered_map unordered_set vector wchar.h windows.h",
        ' ');
    return name.starts_with("sys/") || std::ranges::count(kNames, name) > 0;
}

/// A trial compile would also find these headers, but takes seconds for each.
bool needsHostCompiler(std::string_view name) {
    return (name.starts_with("thrust/") && name != "thrust/pair.h" && name != "thrust/tuple.h") ||
           name.starts_with("cub/device/") || name.starts_with("nvtx3/");
}

/// The name is empty if it comes from a macro.
std::string nameIn(const TokenizedFile& file, const Directive& directive) {
    if (directive.name() != "include" || directive.tokens.size() < 3) return {};
    const std::string_view written =
        file.text.substr(directive.tokens[2].offset, directive.end() - directive.tokens[2].offset);
    if (!written.starts_with('"') && !written.starts_with('<')) return {};
    return std::string(written.substr(1, written.find_first_of("\">", 1) - 1));
}

bool holds(const TokenizedFile& file, const Directive& directive, const FilePosition& position) {
    return position.isIn(file.file) && position.offset >= directive.begin() && position.offset < directive.end();
}

} // namespace

IncludeResolver::IncludeResolver(const TranslationUnit& unit, std::span<const TokenizedFile> files,
                                 const CompileOptions& options, std::span<const std::string> unreadable)
    : m_unit(unit), m_files(files), m_folders(includeFoldersOf(options)), m_unreadable(unreadable) {
    for (const TranslationUnit::Diagnostic& diagnostic : unit.diagnostics())
        if (diagnostic.message.ends_with("file not found")) m_notFound.emplace_back(diagnostic.location);
}

/// libclang reports the directive that read a file, but not those that an include guard then skips.
const TokenizedFile* IncludeResolver::findUserFile(const TokenizedFile& from, const Directive& directive) const {
    const auto among = [&](CXFile wanted) {
        const auto found = std::ranges::find_if(
            m_files, [&](const TokenizedFile& file) { return clang_File_isEqual(file.file, wanted); });
        return found == m_files.end() ? nullptr : &*found;
    };
    for (const TranslationUnit::Inclusion& inclusion : m_unit.inclusions())
        if (inclusion.isUsers && !inclusion.includedFrom.empty() &&
            holds(from, directive, FilePosition(inclusion.includedFrom.front())))
            return among(inclusion.file);
    const std::string name = nameIn(from, directive);
    if (name.empty()) return nullptr;
    std::vector<std::string> folders = m_folders;
    if (directive.tokens[2].text.starts_with('"'))
        folders.insert(folders.begin(), fs::path(from.path).parent_path().string());
    for (const std::string& folder : folders)
        if (const CXFile file = clang_getFile(m_unit.handle(), (fs::path(folder) / name).c_str())) return among(file);
    return nullptr;
}

std::vector<Include> IncludeResolver::includesOf(const TokenizedFile& file) const {
    std::vector<Include> includes;
    for (const Directive& directive : file.directives) {
        if (directive.name() != "include") continue;
        Include include{&directive, nameIn(file, directive)};
        include.target = findUserFile(file, directive);
        if (include.target)
            include.kind = Include::Kind::Users;
        else if (isHostOnly(include.name))
            include.kind = Include::Kind::HostOnly;
        else if (std::ranges::any_of(m_notFound, [&](const FilePosition& at) { return holds(file, directive, at); }))
            include.kind = Include::Kind::Missing;
        else if (needsHostCompiler(include.name) || std::ranges::count(m_unreadable, include.name) > 0)
            include.kind = Include::Kind::Unreadable;
        includes.push_back(std::move(include));
    }
    return includes;
}

std::map<std::string, std::string> IncludeResolver::origins() const {
    const auto nameAt = [&](const FilePosition& position) -> std::string {
        for (const TokenizedFile& file : m_files)
            if (position.isIn(file.file))
                for (const Directive& directive : file.directives)
                    if (holds(file, directive, position)) return nameIn(file, directive);
        return {};
    };
    std::map<std::string, std::string> names;
    for (const TranslationUnit::Inclusion& inclusion : m_unit.inclusions()) {
        if (inclusion.isUsers) continue;
        const auto users = std::ranges::find_if_not(inclusion.includedFrom, clang_Location_isInSystemHeader);
        if (users != inclusion.includedFrom.end())
            names[fs::path(inclusion.path).lexically_normal().string()] = nameAt(FilePosition(*users));
    }
    return names;
}

} // namespace wd
