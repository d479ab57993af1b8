#pragma once

// What libclang can tell the editor about a place in a source.

#include "compiler/compile.h"

namespace wd {

struct SourcePlace {
    TextFile file;
    int line = 1;
    int column = 1;
    Sources context; ///< The options and the unsaved headers.

    void serialize(auto& archive) { archive(file, line, column, context); }
};

struct Completion {
    std::string name;
    std::string detail; ///< A variable's type, or a function's result and parameters.
    std::string about;
    unsigned rank = 0; ///< The lower, the likelier.

    void serialize(auto& archive) { archive(name, detail, about, rank); }
};

/// One overload of the function whose arguments are being typed.
struct CallTip {
    std::string before;
    std::string current; ///< The parameter at the place.
    std::string after;

    void serialize(auto& archive) { archive(before, current, after); }
};

struct SymbolInfo {
    std::string declaration; ///< Empty where the place has no name.
    std::string facts;       ///< "4 bytes, at offset 8"
    std::string about;       ///< Its comment.
    Location definition;     ///< It has no file for what CUDA has built in.

    void serialize(auto& archive) { archive(declaration, facts, about, definition); }
};

/// All that may stand at the place, which is the start of a word; each name once.
std::vector<Completion> completionsAt(const SourcePlace& place);
std::vector<CallTip> callTipsAt(const SourcePlace& place);
SymbolInfo symbolAt(const SourcePlace& place);

} // namespace wd
