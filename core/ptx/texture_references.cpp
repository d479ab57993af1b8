#include "ptx/texture_references.h"

#include "base/text.h"
#include "ptx/lexer.h"
#include "ptx/parser.h"

#include <set>

namespace wd::ptx {
namespace {

using Names = std::set<std::string_view>;

/// An Edit replaces the bytes from its key in an Edits up to `end`.
struct Edit {
    std::size_t end;
    std::string text;
};
using Edits = std::map<std::size_t, Edit>;

std::string_view textIn(std::string_view text, TextRange range) {
    return text.substr(range.begin, range.end - range.begin);
}

/// The variables of one declaration share its range. Their initialisers go, as a GPU ignores them.
void redeclare(std::string_view text, const Variable& reference, Edits& edits) {
    const std::string_view old = textIn(text, reference.range);
    const auto lineEnds = static_cast<std::size_t>(std::ranges::count(old, '\n'));
    Edit& edit =
        edits.try_emplace(reference.range.begin, Edit{reference.range.end, std::string(lineEnds, '\n')}).first->second;
    edit.text.insert(0, fmt::format(".visible .global .b64 {}; ", reference.name));
}

/// The function loads each handle that it uses into a register first.
void useRegisters(std::string_view text, const Function& function, const Names& references, Edits& edits) {
    Names used;
    for (const Instruction& instruction : function.instructions)
        for (const Operand& whole : instruction.operands)
            forEachOperand(whole, [&](const Operand& operand) {
                if (operand.kind == Operand::Kind::Symbol && references.contains(operand.name))
                    used.insert(operand.name);
            });
    if (used.empty()) return;

    const auto registerOf = [](std::string_view name) { return fmt::format("%{}$handle", name); };
    const std::size_t start = function.range.begin;
    Lexer lexer(textIn(text, function.range), {});
    while (!lexer.accept("{")) lexer.take();
    edits[start + lexer.takenEnd()] = {start + lexer.takenEnd(), join(used, "", [&](std::string_view name) {
                                           return fmt::format(" .reg .b64 {0}; ld.global.b64 {0}, [{1}];",
                                                              registerOf(name), name);
                                       })};
    while (!lexer.at(Token::Kind::End))
        if (const Token token = lexer.take(); used.contains(token.text))
            edits[start + token.offset] = {start + lexer.takenEnd(), registerOf(token.text)};
}

} // namespace

std::string withReferencesAsObjects(std::string text) {
    if (!contains(text, ".texref") && !contains(text, ".surfref")) return text;
    const Result<Module> module = parse(text, {});
    if (!module) return text;
    Names references;
    Edits edits;
    for (const Variable& variable : module->variables)
        if (variable.type == Type::Texref || variable.type == Type::Surfref) {
            references.insert(variable.name);
            redeclare(text, variable, edits);
        }
    for (const Function& function : module->functions) useRegisters(text, function, references, edits);

    std::string result;
    std::size_t copied = 0;
    for (const auto& [begin, edit] : edits) {
        result.append(textIn(text, {copied, begin})).append(edit.text);
        copied = edit.end;
    }
    return result.append(text, copied);
}

} // namespace wd::ptx
