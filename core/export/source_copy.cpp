#include "export/source_copy.h"

#include "base/text.h"
#include "os/command_text.h"
#include "os/file_system.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace wd {
namespace {

/// `inputs` also lists the build files that options were inferred from.
std::vector<TextFile> withHeaders(const Sources& sources, const InputFiles& inputs) {
    std::vector<TextFile> files = sources.files;
    const auto isTaken = [&](const std::string& path) {
        return std::ranges::any_of(files,
                                   [&](const TextFile& file) { return wholePath(file.path) == wholePath(path); });
    };
    const auto take = [&](const std::string& path) {
        const auto unsaved = std::ranges::find(sources.unsavedHeaders, path, &TextFile::path);
        if (isTaken(path)) return;
        if (Result<TextFile> file = unsaved == sources.unsavedHeaders.end() ? readTextFile(path) : *unsaved)
            files.push_back(std::move(*file));
    };
    const auto isOfLibrary = [&](const std::string& path) {
        return isInside(path, "/usr/include") || contains(path, "-packages") ||
               std::ranges::any_of(sources.options.libraryFolders,
                                   [&](const std::string& folder) { return isInside(path, folder); });
    };
    if (!sources.options.includedBy.empty()) take(sources.options.includedBy);
    // The list grows while includes are followed.
    for (std::size_t next = 0; next < files.size();) {
        const std::string text = files[next++].text;
        for (const InputFile& input : inputs)
            if (const std::string name = fileNameOf(input.path);
                input.exists() && (contains(text, name + '"') || contains(text, name + '>')) &&
                !isOfLibrary(input.path))
                take(input.path);
    }
    return files;
}

} // namespace

SourceCopy copySources(const Sources& sources, const InputFiles& inputs) {
    SourceCopy copy{withHeaders(sources, inputs)};
    if (copy.files.empty()) return copy;
    fs::path top = wholePath(copy.files.front().path).parent_path();
    const auto placeOf = [&](const std::string& path) {
        return wholePath(path).lexically_relative(top).generic_string();
    };
    for (const TextFile& file : copy.files)
        while (placeOf(file.path).starts_with("../")) top = top.parent_path();

    // The generated code names these files, so their names must be plain. The sources themselves may be renamed.
    for (TextFile& file : copy.files) file.path = placeOf(file.path);
    const bool hasIncluder = !sources.options.includedBy.empty();
    for (std::size_t i = 0; i < copy.files.size(); ++i) {
        std::string& path = copy.files[i].path;
        const auto isOdd = [](char letter) { return !isMadeOf({&letter, 1}, "_-+./ "); };
        if (i < sources.files.size() && !hasIncluder)
            std::replace_if(path.begin() + static_cast<std::ptrdiff_t>(path.rfind('/') + 1), path.end(), isOdd, '_');
        // A file on another drive has no place.
        if (path.empty() || std::ranges::any_of(path, isOdd)) return {};
    }

    const CompileOptions& options = sources.options;
    const auto addDefine = [&](std::string define) {
        std::ranges::replace(define, '\n', ' ');
        if (!contains(define, "=")) define += "=1";
        copy.unit += fmt::format("#define {}\n", define.replace(define.find('='), 1, " "));
    };
    const auto addFolder = [&](const std::string& folder) {
        if (const std::string place = placeOf(folder);
            !place.empty() && !place.starts_with("..") && isMadeOf(place, "_-+./ "))
            copy.includeFolders.push_back(place);
    };
    std::ranges::for_each(options.defines, addDefine);
    std::ranges::for_each(options.includeFolders, addFolder);
    for (const std::string& option : options.extra) {
        if (option.starts_with("-D") && option.size() > 2)
            addDefine(option.substr(2));
        else if (option.starts_with("-I"))
            addFolder(option.substr(2));
        else if (option.starts_with('-') && isMadeOf(option, "-=_+") && option != "-include" &&
                 !contains(option, "arch"))
            copy.options.push_back(option);
    }
    for (std::size_t i = hasIncluder ? 1 : 0; i < sources.files.size(); ++i)
        copy.unit += fmt::format("#include \"{}\"\n", copy.files[i].path);
    if (hasIncluder) copy.unit += fmt::format("#include \"{}\"\n", placeOf(options.includedBy));
    for (std::size_t i = 0; i < sources.instances.size(); ++i)
        copy.unit += fmt::format("auto* warpdesk_instance_{} = &{};\n", i, sources.instances[i]);
    return copy;
}

} // namespace wd
