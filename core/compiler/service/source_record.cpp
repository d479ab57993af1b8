#include "compiler/service/source_record.h"

#include "base/text.h"

#include <algorithm>

namespace wd {
namespace {

constexpr std::string_view kCompilerLine = "// warpdesk-compiler: ";
constexpr std::string_view kSourceLine = "// warpdesk-source: ";
constexpr std::string_view kOptionLine = "// warpdesk-option: ";

/// ptxas takes only ASCII, even in comments, and a line end would close the comment.
std::string commentLine(std::string_view lead, std::string text) {
    std::ranges::replace_if(text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return fmt::format("{}{}\n", lead, text);
}

} // namespace

std::string digestOf(const TextFile& source) {
    std::uint64_t hash = 0xcbf29ce484222325; // The hash is FNV-1a.
    for (const char letter : withoutByteOrderMark(source.text))
        if (letter != '\r') hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    return fmt::format("{:016x}", hash);
}

std::string recordText(const Sources& sources, const std::string& compiler) {
    std::string text = "\n" + commentLine(kCompilerLine, compiler);
    for (const TextFile& file : sources.files)
        text += commentLine(kSourceLine, digestOf(file) + " " + fileNameOf(file.path));
    for (const std::string& define : sources.options.defines) text += commentLine(kOptionLine, "-D" + define);
    for (const std::string& option : sources.options.extra) text += commentLine(kOptionLine, option);
    return text;
}

std::optional<SourceRecord> readSourceRecord(std::string_view ptx) {
    const std::size_t start = ptx.rfind(kCompilerLine);
    if (start == std::string_view::npos) return std::nullopt;
    SourceRecord record;
    for (const std::string_view line : splitLines(ptx.substr(start))) {
        if (line.starts_with(kCompilerLine)) record.compiler = trimmed(line.substr(kCompilerLine.size()));
        if (line.starts_with(kSourceLine))
            record.digests.emplace_back(split(line.substr(kSourceLine.size()), ' ').front());
        if (line.starts_with(kOptionLine)) record.options.emplace_back(trimmed(line.substr(kOptionLine.size())));
    }
    return record;
}

} // namespace wd
