#include "signature/matlab_script.h"

#include "base/text.h"
#include "os/command_text.h"

#include <algorithm>
#include <map>
#include <set>

namespace fs = std::filesystem;

namespace wd {
namespace {

struct Token {
    enum class Kind : std::uint8_t { Word, Text, Mark };

    Kind kind = Kind::Mark;
    std::string_view spelling;
    int line = 0;

    bool is(std::string_view word) const { return kind != Kind::Text && spelling == word; }
    bool isAnyOf(std::string_view words) const {
        return kind != Kind::Text && std::ranges::count(split(words, ' '), spelling) > 0;
    }
    /// Returns the change in the depth of brackets.
    int nesting() const {
        return kind != Kind::Mark ? 0 : contains("([{", spelling) ? 1 : contains(")]}", spelling) ? -1 : 0;
    }
};

using Tokens = std::span<const Token>;

/// Returns the length of the string literal at the start, or 0 if the line ends first.
std::size_t quotedLength(std::string_view rest) {
    for (std::size_t at = 1; (at = rest.find(rest[0], at)) != std::string_view::npos; at += 2)
        if (at + 1 == rest.size() || rest[at + 1] != rest[0]) return at + 1;
    return 0;
}

/// Each line that is not continued ends in a semicolon.
void scanLine(std::string_view line, int number, std::vector<Token>& tokens) {
    for (std::size_t at = 0; at < line.size() && line[at] != '%';) {
        const std::string_view rest = line.substr(at);
        if (rest.starts_with("...")) return;
        const bool followsValue = at > 0 && isMadeOf(line.substr(at - 1, 1), "_.)]}'\"");
        Token token{Token::Kind::Mark,
                    rest.substr(0, contains("=<>~", rest.substr(0, 1)) && rest.substr(1, 1) == "=" ? 2 : 1), number};
        if (const bool opensText = rest[0] == '"' || (rest[0] == '\'' && !followsValue);
            opensText && quotedLength(rest) > 0) {
            token = {Token::Kind::Text, rest.substr(0, quotedLength(rest)), number};
        } else if (isMadeOf(rest.substr(0, 1), "")) {
            std::size_t length = 1;
            while (length < rest.size() && isMadeOf(rest.substr(length, 1), "_.") &&
                   !rest.substr(length).starts_with("..."))
                ++length;
            token = {Token::Kind::Word, rest.substr(0, length), number};
        }
        at += token.spelling.size();
        if (!trimmed(token.spelling).empty()) tokens.push_back(token);
    }
    tokens.push_back({Token::Kind::Mark, ";", number});
}

std::vector<Token> scan(std::string_view text) {
    std::vector<Token> tokens;
    int commentDepth = 0;
    int number = 0;
    for (const std::string_view line : splitLines(withoutByteOrderMark(text))) {
        ++number;
        commentDepth += trimmed(line) == "%{";
        // What follows ! goes to the shell, whatever its quotes and brackets.
        if (commentDepth == 0) scanLine(trimmed(line).starts_with('!') ? "system" : line, number, tokens);
        commentDepth -= commentDepth > 0 && trimmed(line) == "%}";
    }
    return tokens;
}

/// Splits at the `separators` that stand outside brackets.
std::vector<Tokens> splitAt(Tokens tokens, std::string_view separators) {
    std::vector<Tokens> parts;
    std::size_t begin = 0;
    int depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        depth = std::max(0, depth + tokens[i].nesting());
        if (depth > 0 || !tokens[i].isAnyOf(separators)) continue;
        parts.push_back(tokens.subspan(begin, i - begin));
        begin = i + 1;
    }
    parts.push_back(tokens.subspan(begin));
    return parts;
}

/// Removes the bracket that `tokens` start with, and returns its contents.
Tokens takeBracket(Tokens& tokens) {
    std::size_t close = 0;
    for (int depth = 1; depth > 0 && close + 1 < tokens.size();) depth += tokens[++close].nesting();
    const Tokens inside = tokens.subspan(1, close == 0 ? 0 : close - 1);
    tokens = tokens.subspan(close + 1);
    return inside;
}

class ScriptEvaluator {
public:
    explicit ScriptEvaluator(fs::path script) : m_script(std::move(script)) {}

    std::vector<ScriptCall> findCalls(Tokens tokens) {
        for (const Tokens statement : splitAt(tokens, "; ,")) {
            if (statement.empty()) continue;
            noteBlock(statement.front());
            noteCalls(statement);
            noteAssignment(statement);
        }
        return std::move(m_calls);
    }

private:
    using Text = std::optional<std::string>;
    using Values = std::map<std::string, std::string, std::less<>>;

    struct Block {
        Values before;
        std::set<std::string> assigned;
    };

    /// An assignment in a block holds only in that branch. After the block, the variable's value is unknown.
    void noteBlock(const Token& first) {
        if (first.is("function")) {
            m_values.clear();
            m_blocks.clear();
        } else if (first.isAnyOf("if for parfor while switch try spmd")) {
            m_blocks.push_back({m_values});
        } else if (!m_blocks.empty() && first.isAnyOf("else elseif case otherwise catch")) {
            m_values = m_blocks.back().before;
        } else if (!m_blocks.empty() && first.is("end")) {
            const std::set<std::string> assigned = std::move(m_blocks.back().assigned);
            m_blocks.pop_back();
            for (const std::string& name : assigned) assign(name, std::nullopt);
        }
    }

    void noteCalls(Tokens statement) {
        for (std::size_t i = 0; i < statement.size(); ++i) {
            m_mayMoveFiles = m_mayMoveFiles || statement[i].isAnyOf("cd addpath mexcuda system unix dos");
            if (!statement[i].isAnyOf("parallel.gpu.CUDAKernel CUDAKernel") || statement.front().is("import")) continue;
            ScriptCall& call =
                m_calls.emplace_back(ScriptCall{.line = statement[i].line, .mayFindFilesElsewhere = m_mayMoveFiles});
            Tokens rest = statement.subspan(i + 1);
            if (rest.empty() || !rest.front().is("(")) {
                call.unfollowed = statement[i].spelling;
                continue;
            }
            for (const Tokens argument : splitAt(takeBracket(rest), ",")) {
                const Text text = evaluate(argument, 0);
                if (!text && call.unfollowed.empty()) call.unfollowed = join(argument, "", &Token::spelling);
                if (!argument.empty()) call.arguments.push_back(text.value_or(""));
            }
        }
    }

    void noteAssignment(Tokens statement) {
        const std::vector<Tokens> sides = splitAt(statement, "=");
        if (sides.size() < 2) return;
        if (sides.size() == 2 && sides[0].size() == 1)
            return assign(std::string(sides[0][0].spelling), evaluate(sides[1], 0));
        for (const Token& token : sides[0])
            if (token.kind == Token::Kind::Word) assign(std::string(token.spelling), std::nullopt);
    }

    void assign(const std::string& name, const Text& text) {
        m_values.erase(name);
        m_values.erase(m_values.lower_bound(name + '.'), m_values.lower_bound(name + '/')); // This erases the fields.
        if (text) m_values.emplace(name, *text);
        if (!m_blocks.empty()) m_blocks.back().assigned.insert(name);
    }

    /// Concatenates terms that stand side by side or are joined by `joint`.
    Text evaluate(Tokens tokens, int depth, std::string_view joint = "+") const {
        constexpr int kDeepest = 32;
        constexpr std::size_t kLongest = 1 << 16;
        if (tokens.empty() || depth > kDeepest) return std::nullopt;
        std::string whole;
        while (!tokens.empty()) {
            const Text term = takeTerm(tokens, depth + 1);
            if (!term || whole.size() > kLongest) return std::nullopt;
            whole += *term;
            if (!tokens.empty() && tokens.front().is(joint)) tokens = tokens.subspan(1);
        }
        return whole;
    }

    Text takeTerm(Tokens& tokens, int depth) const {
        const Token first = tokens.front();
        if (first.is("[") || first.is("(")) return evaluate(takeBracket(tokens), depth, first.is("[") ? "," : "+");
        tokens = tokens.subspan(1);
        if (first.kind == Token::Kind::Text) {
            const std::string quote(1, first.spelling.front());
            return replaced(first.spelling.substr(1, first.spelling.size() - 2), quote + quote, quote);
        }
        const bool isCalled = !tokens.empty() && tokens.front().is("(");
        if (const auto known = m_values.find(first.spelling); known != m_values.end())
            return isCalled ? Text() : known->second;
        std::vector<std::string> arguments;
        for (const Tokens argument : isCalled ? splitAt(takeBracket(tokens), ",") : std::vector<Tokens>()) {
            if (argument.empty()) continue;
            const Text text = evaluate(argument, depth);
            if (!text) return std::nullopt;
            arguments.push_back(*text);
        }
        return call(first, arguments);
    }

    Text call(const Token& function, std::vector<std::string> arguments) const {
        if (function.isAnyOf("strcat append horzcat") ||
            (function.isAnyOf("char string which") && arguments.size() == 1))
            return join(arguments, "");
        if (function.is("filesep")) return "/";
        if (function.is("pwd")) return m_script.parent_path().string();
        if (function.is("mfilename"))
            return (arguments.empty() ? m_script.stem() : m_script.parent_path() / m_script.stem()).string();
        if (function.is("fileparts") && arguments.size() == 1) return fs::path(arguments[0]).parent_path().string();
        std::erase(arguments, "");
        return function.is("fullfile") ? Text(join(arguments, "/")) : std::nullopt;
    }

    fs::path m_script;
    Values m_values;
    std::vector<Block> m_blocks;
    bool m_mayMoveFiles = false;
    std::vector<ScriptCall> m_calls;
};

} // namespace

std::vector<ScriptCall> findKernelCalls(const TextFile& script) {
    return ScriptEvaluator(fs::absolute(script.path)).findCalls(scan(script.text));
}

} // namespace wd
