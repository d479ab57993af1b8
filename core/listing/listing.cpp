#include "listing/listing.h"

#include "base/text.h"
#include "ptx/mangled_name.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace wd {
namespace {

using Kind = Listing::Kind;

bool isNameLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

/// Returns the name in `.visible .func (.param .b32 result) name(`.
std::string functionNamedBy(std::string_view heading) {
    heading.remove_prefix(std::min(heading.find(".entry"), heading.find(".func")));
    heading = trimmed(heading.substr(std::min(heading.find_first_of(" \t("), heading.size())));
    if (heading.starts_with('('))
        heading = trimmed(heading.substr(std::min(heading.find(')'), heading.size() - 1) + 1));
    return std::string(heading.substr(0, heading.find_first_of(" \t(;")));
}

class PtxReader {
public:
    Listing read(std::string_view ptx) {
        m_listing.text = ptx;
        for (const std::string_view line : splitLines(ptx)) {
            const Kind kind = classify(trimmed(line.substr(0, line.find("//"))));
            m_listing.lines.push_back({kind, lineNumber()});
        }
        return std::move(m_listing);
    }

private:
    int lineNumber() const { return static_cast<int>(m_listing.lines.size()) + 1; }

    Kind classify(std::string_view code) {
        const bool wasInBody = m_depth > 0;
        m_depth += static_cast<int>(std::ranges::count(code, '{') - std::ranges::count(code, '}'));
        if (code.starts_with(".section")) m_isInSection = true;
        if (m_isInSection) {
            m_isInSection = m_depth > 0 || !contains(code, "}");
            return Kind::Directive;
        }
        if (!wasInBody && (contains(code, ".entry") || contains(code, ".func"))) {
            m_function = functionNamedBy(code);
            m_listing.functions[m_function].first = lineNumber();
        }
        if (!m_function.empty()) m_listing.functions[m_function].last = lineNumber();
        if (m_depth == 0 && (wasInBody || code.ends_with(';'))) m_function.clear();

        if (code.empty() || startsWithAny(code, {".loc ", ".loc\t", ".file", ".reg", ".pragma", ".version", ".target",
                                                 ".address_size", "$L__tmp", "$L__func_"}))
            return Kind::Directive;
        if (!wasInBody || m_depth == 0 || startsWithAny(code, {".shared", ".local", ".const", ".global"}))
            return Kind::Outline;
        if (code.starts_with('.') || code == "{" || code == "}") return Kind::Directive;
        return code.ends_with(':') ? Kind::Label : Kind::Code;
    }

    Listing m_listing;
    std::string m_function;
    int m_depth = 0;
    bool m_isInSection = false;
};

class SassReader {
public:
    Listing read(std::string_view disassembly) {
        for (const std::string_view line : splitLines(disassembly)) take(trimmed(line));
        endFunction();
        m_listing.text = join(m_texts, "\n");
        return std::move(m_listing);
    }

private:
    void take(std::string_view line) {
        if (line.starts_with("//## File")) {
            m_ptxLine = parseNumber<int>(line.substr(line.rfind(' ') + 1)).value_or(0);
        } else if (line.starts_with(".text.") && line.ends_with(':')) {
            endFunction();
            m_function = line.substr(6, line.size() - 7);
            m_ptxLine = 0;
            if (!m_texts.empty()) add(Kind::Outline, "");
            add(Kind::Outline, m_function + ":");
            m_listing.functions[m_function].first = static_cast<int>(m_texts.size());
        } else if (line.starts_with(".section")) {
            endFunction();
        } else if (!m_function.empty() && line.starts_with("/*") && contains(line, "*/")) {
            const std::size_t end = line.find("*/") + 2;
            std::string_view code = trimmed(line.substr(end));
            if (code.ends_with(';')) code = trimmed(code.substr(0, code.size() - 1));
            add(Kind::Code, fmt::format("{}  {}", line.substr(0, end), code));
        } else if (!m_function.empty() && line.ends_with(':')) {
            add(Kind::Label, std::string(line));
        }
    }

    void add(Kind kind, std::string text) {
        m_listing.lines.push_back({kind, kind == Kind::Code ? m_ptxLine : 0});
        m_texts.push_back(std::move(text));
    }

    /// ptxas ends each function with a branch to itself, and fills up with NOPs.
    bool endsInPadding() const {
        if (m_listing.lines.back().kind == Kind::Label || m_texts.back().ends_with("  NOP")) return true;
        const std::size_t count = m_texts.size();
        if (count < 2 || m_listing.lines[count - 2].kind != Kind::Label) return false;
        const std::string& label = m_texts[count - 2];
        return m_texts.back().ends_with(fmt::format("  BRA `({})", label.substr(0, label.size() - 1)));
    }

    void endFunction() {
        if (m_function.empty()) return;
        while (endsInPadding()) {
            m_texts.pop_back();
            m_listing.lines.pop_back();
        }
        m_listing.functions[std::exchange(m_function, {})].last = static_cast<int>(m_texts.size());
    }

    Listing m_listing;
    std::vector<std::string> m_texts;
    std::string m_function;
    int m_ptxLine = 0;
};

std::string plainName(std::string_view symbol) {
    const std::size_t suffix = std::min(symbol.rfind("_param_"), symbol.size());
    const std::string name = ptx::demangle(std::string(symbol.substr(0, suffix))).qualified;
    // A shared array is a static of its kernel: "transpose(float*, int)::tile".
    const std::size_t local = name.rfind(")::");
    const bool isLocal = local != std::string::npos && symbol.starts_with("_ZZ");
    return (isLocal ? name.substr(local + 3) : name) + std::string(symbol.substr(suffix));
}

} // namespace

Listing listPtx(std::string_view ptx) {
    return PtxReader().read(ptx);
}

Listing listSass(std::string_view disassembly) {
    return SassReader().read(disassembly);
}

std::string withPlainNames(std::string_view text) {
    std::string plain;
    std::size_t done = 0;
    for (std::size_t start = 0; (start = text.find("_Z", start)) != std::string_view::npos;) {
        std::size_t end = start;
        while (end < text.size() && isNameLetter(text[end])) ++end;
        if (start == 0 || !isNameLetter(text[start - 1])) {
            plain.append(text.substr(done, start - done)).append(plainName(text.substr(start, end - start)));
            done = end;
        }
        start = end;
    }
    return plain.append(text.substr(done));
}

} // namespace wd
