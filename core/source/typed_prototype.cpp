#include "source/typed_prototype.h"

#include "base/text.h"
#include "source/clang_types.h"
#include "source/translation_unit.h"

#include <algorithm>
#include <ranges>

namespace wd {
namespace {

constexpr std::string_view kPlaceholderName = "warpdesk_typed";

/// A Wrapping is one way to complete the typed text to a declaration.
struct Wrapping {
    std::string before;
    std::string after;
};

std::optional<CXCursor> lastFunction(CXCursor scope, int firstLine) {
    const std::vector<CXCursor> children = childrenOf(scope);
    for (const CXCursor child : std::views::reverse(children)) {
        const CXSourceLocation location = clang_getCursorLocation(child);
        if (!clang_Location_isFromMainFile(location) || locationOf(location).line < firstLine) break;
        if (child.kind == CXCursor_FunctionDecl) return child;
        if (child.kind == CXCursor_LinkageSpec) return lastFunction(child, firstLine);
    }
    return std::nullopt;
}

Result<Prototype> readWrapped(std::string_view text, const Wrapping& wrapping, TextFile context,
                              const Sources& sources) {
    const int firstLine = static_cast<int>(std::ranges::count(context.text, '\n')) + 2;
    // The text stands on lines of its own, so that its columns hold and a comment in it ends.
    context.text += fmt::format("\n{}\n{}\n{};", wrapping.before, text, wrapping.after);
    const TranslationUnit unit(context, sources);
    const Findings errors = unit.errorsFrom(firstLine);
    const std::optional<CXCursor> function = lastFunction(unit.cursor(), firstLine);
    if (!errors.empty() || !function)
        return fail(Code::PrototypeSyntax,
                    fmt::format("The prototype \"{:.200}\" does not parse: {}.", text,
                                errors.empty() ? "it declares no function" : errors.front().message),
                    "Write the parameters' C types with commas between, such as \"double *, double\". For a type of "
                    "your own, name its source too.");
    Prototype prototype = describeFunction(*function);
    if (prototype.name == kPlaceholderName) prototype.name.clear();
    prototype.mangled.clear();
    prototype.where = {};
    for (CField& param : prototype.params)
        for (Location* place : {&param.where, &param.end}) *place = {"", place->line - firstLine, place->column};
    return prototype;
}

Result<Prototype> readIn(std::string_view text, const TextFile& context, const Sources& sources) {
    const Wrapping asList{fmt::format("void {}(", kPlaceholderName), ")"};
    // A declaration would also pass for a list of one parameter, so it is tried first.
    if (contains(text, "("))
        for (const Wrapping& wrapping :
             {Wrapping{}, Wrapping{"void"}, Wrapping{fmt::format("void {}", kPlaceholderName)}})
            if (Result<Prototype> prototype = readWrapped(text, wrapping, context, sources)) return prototype;
    return readWrapped(text, asList, context, sources);
}

} // namespace

Result<Prototype> readTypedPrototype(std::string_view text, const Sources& sources) {
    Result<Prototype> prototype = readIn(text, {"prototype.cu", "#include <warpdesk_typed.h>\n"}, sources);
    return prototype || sources.files.empty() ? prototype : readIn(text, sources.files.front(), sources);
}

} // namespace wd
