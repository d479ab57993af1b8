#include "program/call_sites.h"

#include "capture/buffer_name.h"
#include "compiler/program_paths.h"
#include "os/file_system.h"
#include "os/files.h"
#include "ptx/toolkit_header.h"

namespace wd {
namespace {

bool isUsersOwn(const Location& where) {
    const std::string& file = where.file;
    if (kOnWindows && isMicrosoftSource(file)) return false;
    return where.line > 0 && !ptx::isToolkitHeader(file) && !file.starts_with("/usr/include/") &&
           !contains(file, "/include/c++/") && !contains(file, "/lib/gcc/") && !contains(file, ".cudafe1.");
}

/// No line of Windows' own DLLs is the user's, even where their symbols are at hand.
bool isSystemLibrary(const std::string& path) {
    return kOnWindows && contains(lowercase(path), "/windows/system32/");
}

/// Returns "cuMemAlloc" for "cuMemAlloc_v2", as the source has it.
std::string withoutVersion(const std::string& call) {
    return call.substr(0, call.rfind("_v"));
}

} // namespace

CallSites::CallSites(std::span<const TextFile> sources) {
    for (const TextFile& source : sources) m_texts[wholePath(source.path).generic_string()] = source.text;
}

std::string CallSites::spelledAsSource(const std::string& path) const {
    const std::filesystem::path whole = wholePath(path);
    for (const auto& [source, text] : m_texts)
        if (pathKey(source) == pathKey(whole)) return source;
    return whole.generic_string();
}

const std::vector<Location>& CallSites::userLinesAt(const program::HostFrame& frame) {
    const auto [known, isNew] = m_frames.try_emplace({frame.object, frame.address});
    if (!isNew || isSystemLibrary(frame.object)) return known->second;
    for (Location where : m_objects.try_emplace(frame.object, frame.object).first->second.linesAt(frame.address)) {
        if (!isUsersOwn(where)) continue;
        if constexpr (kOnWindows) where.file = spelledAsSource(where.file);
        known->second.push_back(std::move(where));
    }
    return known->second;
}

void CallSites::add(const program::NewSite& site) {
    constexpr std::size_t kEnoughLines = 3;
    CallSite& added = m_sites.emplace_back(CallSite{withoutVersion(site.call)});
    if (site.where.line > 0) added.lines = {site.where};
    for (const program::HostFrame& frame : site.frames)
        if (added.lines.size() < kEnoughLines) std::ranges::copy(userLinesAt(frame), std::back_inserter(added.lines));
}

void CallSites::clear() {
    m_sites.resize(1);
    m_allocators.clear();
    m_names.clear();
}

const std::string& CallSites::sourceText(const std::string& path) {
    const auto [known, isNew] = m_texts.try_emplace(path);
    if (isNew) known->second = readTextFile(path).value_or(TextFile()).text;
    return known->second;
}

CallText CallSites::textOf(const CallSite& site) {
    return {sourceText(site.where().file), site.where(), site.call};
}

std::string CallSites::nameAllocatedAt(const CallSite& site) {
    const auto [known, isNew] = m_names.try_emplace(&site);
    if (!isNew) return known->second;
    const auto lineAt = [&](const Location& where) {
        const std::vector<std::string_view> lines = splitLines(sourceText(where.file));
        const auto index = static_cast<std::size_t>(where.line) - 1;
        return index < lines.size() ? lines[index] : "";
    };
    for (const Location& where : site.lines) {
        std::vector<const CallSite*>& earlier = m_allocators[{where.file, where.line}];
        // Sites with the same line further out are different calls on this one. Others only came by another way.
        const auto isNeighbour = [&](const CallSite* other) { return other->lines == site.lines; };
        known->second =
            nameAllocatedOn(lineAt(where), static_cast<std::size_t>(std::ranges::count_if(earlier, isNeighbour)));
        earlier.push_back(&site);
        if (!known->second.empty()) break;
    }
    return known->second;
}

} // namespace wd
