#include "listing/glossary.h"

#include "base/embedded_file.h"
#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace wd {

/// The build embeds these files from resources/glossary.
std::span<const EmbeddedFile> glossaryFiles();

namespace {

using Glossary = std::map<std::string_view, std::string_view>;

/// A line is `word word...: sentence`.
Glossary readGlossary(std::string_view name) {
    Glossary glossary;
    for (const std::string_view line : splitLines(std::ranges::find(glossaryFiles(), name, &EmbeddedFile::name)->text))
        if (const std::size_t colon = line.find(": "); colon != std::string_view::npos && !line.starts_with('#'))
            for (const std::string_view word : split(line.substr(0, colon), ' '))
                glossary[word] = line.substr(colon + 2);
    return glossary;
}

std::string_view lookUp(const Glossary& glossary, std::string_view word) {
    const auto entry = glossary.find(word);
    return entry == glossary.end() ? "" : entry->second;
}

struct GlossedStatement {
    std::string_view guard;
    std::string_view opcode;
};

GlossedStatement readStatement(std::string_view line) {
    const auto takeWord = [&line] {
        line.remove_prefix(std::min(line.find_first_not_of(" \t{+-"), line.size()));
        const std::string_view word = line.substr(0, line.find_first_of(" \t;("));
        line.remove_prefix(word.size());
        return word;
    };
    std::string_view word = takeWord();
    if (word.ends_with(':') || word.starts_with("/*")) word = takeWord();
    return word.starts_with('@') ? GlossedStatement{word.substr(1), takeWord()} : GlossedStatement{{}, word};
}

std::string withGuard(std::string sentence, std::string_view guard) {
    if (sentence.empty() || guard.empty()) return sentence;
    const bool isNegated = guard.starts_with('!');
    return fmt::format("{}\nOnly the threads whose {} is {} do this.", sentence, guard.substr(isNegated ? 1 : 0),
                       isNegated ? "false" : "true");
}

/// The longest entry wins: `cp.async.wait_all` before `cp.async`. `OPCODE/.modifier` beats the plain modifier.
std::string explainOpcode(const Glossary& glossary, std::string_view opcode) {
    std::string_view name = opcode;
    while (!glossary.contains(name) && contains(name, ".")) name = name.substr(0, name.rfind('.'));
    if (!glossary.contains(name)) return {};
    std::string text = fmt::format("{}: {}", name, glossary.at(name));
    std::vector<std::string_view> said;
    for (const std::string_view modifier : split(opcode.substr(name.size()), '.')) {
        std::string_view meaning = lookUp(glossary, fmt::format("{}/.{}", name.substr(0, name.find('.')), modifier));
        if (meaning.empty()) meaning = lookUp(glossary, fmt::format("/.{}", modifier));
        if (meaning.empty() || std::ranges::count(said, modifier) > 0) continue;
        said.push_back(modifier);
        text += fmt::format("\n.{}: {}", modifier, meaning);
    }
    return text;
}

} // namespace

std::string explainPtx(std::string_view line, std::size_t offset) {
    static const Glossary kGlossary = readGlossary("ptx.txt");
    line = line.substr(0, line.find("//"));
    if (offset >= line.size()) return {};
    constexpr std::string_view kBreaks = " \t,;()[]{}+";
    const std::size_t start = line.find_last_of(kBreaks, offset) + 1;
    const std::string_view word = line.substr(start, line.find_first_of(kBreaks, start) - start);
    if (word.starts_with('%') || word.starts_with('.')) {
        const std::string_view name = word.substr(0, word.find('.', 1));
        std::string_view meaning = lookUp(kGlossary, name);
        if (meaning.empty()) meaning = lookUp(kGlossary, fmt::format("/{}", name));
        if (!meaning.empty()) return fmt::format("{}: {}", name, meaning);
    }
    const GlossedStatement statement = readStatement(line);
    if (statement.opcode.empty() || statement.opcode.starts_with('.')) return {};
    return withGuard(explainOpcode(kGlossary, statement.opcode), statement.guard);
}

std::string explainSass(std::string_view line) {
    static const Glossary kGlossary = readGlossary("sass.txt");
    const GlossedStatement statement = readStatement(line);
    return withGuard(explainOpcode(kGlossary, statement.opcode), statement.guard);
}

} // namespace wd
