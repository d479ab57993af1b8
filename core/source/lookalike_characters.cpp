#include "source/lookalike_characters.h"

#include "base/text.h"

#include <algorithm>
#include <set>

namespace wd {
namespace {

struct LookAlike {
    std::string_view letter;
    std::string_view plain;
    std::string_view name;
};

constexpr auto kLookAlikes = std::to_array<LookAlike>({
    {"\u00A0", " ", "a no-break space"},
    {"\u202F", " ", "a no-break space"},
    {"\u3000", " ", "a wide space"},
    {"\u200B", "", "an invisible space"},
    {"\u2013", "-", "a dash for a minus"},
    {"\u2212", "-", "a typographic minus"},
    {"\u201C", "\"", "a curly quote"},
    {"\u201D", "\"", "a curly quote"},
    {"\u2018", "'", "a curly quote"},
    {"\u2019", "'", "a curly quote"},
});

void explain(Finding& finding, std::string_view line) {
    // The characters are harmless in a comment or a string.
    const std::string_view code = line.substr(0, std::min({line.find("//"), line.find("/*"), line.find('"')}));
    const auto* first =
        std::ranges::find_if(kLookAlikes, [&](const LookAlike& one) { return contains(code, one.letter); });
    if (first == kLookAlikes.end()) return;
    std::string plain(code);
    for (const LookAlike& one : kLookAlikes)
        for (std::size_t at = 0; (at = plain.find(one.letter, at)) != std::string::npos;)
            plain.replace(at, one.letter.size(), one.plain);
    finding.fix = fmt::format("The line holds {}, as text copied from slides often does. Type it again.", first->name);
    const Location& where = finding.where;
    finding.quickFixes.push_back({QuickFix::Action::EditText,
                                  "Use plain letters",
                                  plain,
                                  {where.file, where.line, 1},
                                  {where.file, where.line, static_cast<int>(code.size()) + 1}});
}

} // namespace

void explainLookalikeCharacters(Findings& findings, std::span<const TextFile> files) {
    if (!hasErrors(findings)) return;
    for (const TextFile& file : files) {
        const std::vector<std::string_view> lines = splitLines(withoutByteOrderMark(file.text));
        std::set<int> seen;
        for (Finding& finding : findings)
            if (const int line = finding.where.line; finding.code == Code::CompileError &&
                                                     finding.where.file == file.path && line > 0 &&
                                                     line <= std::ssize(lines) && seen.insert(line).second)
                explain(finding, lines[static_cast<std::size_t>(line - 1)]);
    }
}

} // namespace wd
