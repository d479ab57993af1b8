#include "compiler/hidden_text.h"

#include "base/text.h"

#include <algorithm>
#include <set>

namespace wd {
namespace {

/// Returns where the line's // comment starts, if it has one. `isInBlockComment` carries over from line to line.
std::optional<std::size_t> findLineComment(std::string_view line, bool& isInBlockComment) {
    char quote = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const std::string_view pair = line.substr(at, 2);
        if (quote != 0) {
            if (line[at] == quote) quote = 0;
            if (line[at] == '\\') ++at;
        } else if (pair == (isInBlockComment ? "*/" : "/*")) {
            isInBlockComment = !isInBlockComment;
            ++at;
        } else if (!isInBlockComment && pair == "//") {
            return at;
        } else if (!isInBlockComment && (line[at] == '"' || line[at] == '\'')) {
            // The apostrophe in 1'000 opens no character.
            if (line[at] == '"' || at == 0 || !std::isxdigit(static_cast<unsigned char>(line[at - 1])))
                quote = line[at];
        }
    }
    return std::nullopt;
}

void findJoinedComments(const TextFile& file, Findings& findings) {
    const std::vector<std::string_view> lines = splitLines(file.text);
    bool isInBlockComment = false;
    for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
        const std::string_view line = trimmed(lines[i]);
        const std::string_view next = trimmed(lines[i + 1]);
        if (!findLineComment(line, isInBlockComment) || !line.ends_with('\\') || next.empty() || next.starts_with("//"))
            continue;
        const bool hasSpacesAfter = !lines[i].ends_with('\\');
        const bool mayEndCharacter = static_cast<unsigned char>(line[line.size() - 2]) >= 0x81;
        findings.push_back(warning(
            Code::CompileWarning,
            fmt::format(
                "The last byte of this comment{} is a backslash{}. {} joins line {} to the comment, so that line "
                "is not compiled.",
                hasSpacesAfter ? " before its spaces" : "",
                mayEndCharacter ? ", as in some characters of Shift-JIS, GBK and Big5" : "",
                hasSpacesAfter ? "Unlike NVRTC, nvcc" : "The compiler", i + 2),
            mayEndCharacter ? "End the comment with a full stop, or save the file as UTF-8."
                            : "Remove the backslash, or write the comment between /* and */.",
            {file.path, static_cast<int>(i + 1)}));
    }
}

} // namespace

Result<void> checkEncoding(const TextFile& file) {
    // With no byte order mark, every other byte of the first two letters is NUL.
    const std::string& text = file.text;
    const bool isUnmarked = text.size() >= 4 && ((text[0] == 0 && text[2] == 0) || (text[1] == 0 && text[3] == 0));
    if (!text.starts_with("\xFF\xFE") && !text.starts_with("\xFE\xFF") && !isUnmarked) return {};
    return fail(Code::CompileError,
                fmt::format("{} is saved as UTF-16, which CUDA's compilers do not read.", fileNameOf(file.path)),
                "Save it as UTF-8.", {file.path, 1});
}

Findings findHiddenText(const TextFile& file) {
    Findings findings;
    if (const std::size_t end = file.text.find('\0'); end != std::string::npos)
        findings.push_back(
            warning(Code::CompileWarning, "This line holds a NUL byte, at which NVRTC stops reading.", "Remove it.",
                    {file.path, static_cast<int>(std::ranges::count(file.text.substr(0, end), '\n')) + 1}));
    if (contains(file.text, "\r") && !contains(file.text, "\n"))
        findings.push_back(warning(Code::CompileWarning,
                                   "The lines end with CR alone, so the compiler reads them as one.",
                                   "Save the file with LF or CRLF.", {file.path, 1}));
    findJoinedComments(file, findings);
    return findings;
}

void explainHiddenText(Findings& findings, const Sources& sources, const InputFiles& inputs) {
    for (const TextFile& file : sources.files) append(findings, findHiddenText(file));
    std::set<std::string> seen;
    for (const TextFile& file : sources.files) seen.insert(file.path);
    for (const InputFile& input : inputs) {
        if (!input.exists() || !seen.insert(input.path).second) continue;
        const auto unsaved = std::ranges::find(sources.unsavedHeaders, input.path, &TextFile::path);
        const Result<TextFile> header = unsaved != sources.unsavedHeaders.end() ? *unsaved : readTextFile(input.path);
        if (!header) continue;
        if (const Result<void> encoding = checkEncoding(*header); !encoding) {
            std::erase_if(findings, [](const Finding& finding) {
                return finding.code == Code::CompileError && !contains(finding.message, "UTF-16");
            });
            findings.push_back(encoding.error());
        } else {
            append(findings, findHiddenText(*header));
        }
    }
}

} // namespace wd
