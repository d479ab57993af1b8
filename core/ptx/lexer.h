#pragma once

#include "base/result.h"

namespace wd::ptx {

struct Token {
    enum class Kind : std::uint8_t {
        Name,      ///< A name includes its dotted suffixes, as in ld.global.f32 and %tid.x.
        Directive, ///< A directive starts with a dot, as in .entry.
        Number,
        String,
        Punctuation,
        End,
    };

    Kind kind = Kind::End;
    std::string_view text;
    std::size_t offset = 0;
    int line = 1;
    int column = 1;
};

/// The Lexer reads a module's tokens one at a time (PTX ISA, "Syntax"). It throws errors as a Failure.
class Lexer {
public:
    Lexer(std::string_view text, std::string fileName);

    const Token& peek() const { return m_next; }
    bool at(Token::Kind kind) const { return m_next.kind == kind; }
    bool at(std::string_view text) const { return m_next.text == text; }
    /// A few directives end with their line, so the parser asks whether the next token is still on it.
    bool onSameLine() const { return m_next.line == m_last.line && !at(Token::Kind::End); }
    /// Returns the offset just past the last token taken.
    std::size_t takenEnd() const { return m_last.offset + m_last.text.size(); }

    Token take();
    bool accept(std::string_view text);
    void expect(std::string_view text);
    Token expect(Token::Kind kind, std::string_view what);

    /// Throws "Expected WHAT, but found ..." at the next token.
    [[noreturn]] void unexpected(std::string_view what) const;
    [[noreturn]] void reject(const Token& token, const std::string& message) const;

    /// A Nesting counts one level of brackets while it lives, so that no input overflows the stack.
    class Nesting {
    public:
        explicit Nesting(Lexer& lexer);
        ~Nesting() { --m_lexer.m_depth; }
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;

    private:
        Lexer& m_lexer;
    };

private:
    char letter(std::size_t ahead = 0) const;
    Token tokenHere() const;
    void skipTo(std::size_t offset);
    void skipBlanks();
    void skipWord();
    void skipNumber();
    void skipString(const Token& token);
    Token scan();

    std::string_view m_text;
    std::string m_fileName;
    std::size_t m_offset = 0;
    std::size_t m_lineStart = 0;
    int m_line = 1;
    int m_depth = 0;
    Token m_last;
    Token m_next;
};

} // namespace wd::ptx
