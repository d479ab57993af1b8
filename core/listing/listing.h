#pragma once

#include "base/finding.h"

#include <map>

namespace wd {

/// A Listing holds PTX or SASS for display, and classifies each of its lines.
struct Listing {
    enum class Kind : std::uint8_t {
        Code, ///< The line is an instruction, or continues one.
        Label,
        Outline,   ///< The line has a function's heading, a parameter, a brace or a variable.
        Directive, ///< The line can be hidden: it is a .loc, a .reg, a comment, a blank or debug data.
    };

    struct Line {
        Kind kind = Kind::Directive;
        int ptxLine = 0; ///< The matching line of the PTX is 0 if it is unknown.

        void serialize(auto& archive) { archive(kind, ptxLine); }
    };

    /// Lines count from 1.
    struct Range {
        int first = 0;
        int last = 0;

        void serialize(auto& archive) { archive(first, last); }
    };

    std::string text;
    std::vector<Line> lines;
    std::map<std::string, Range> functions; ///< The keys are mangled names.

    void serialize(auto& archive) { archive(text, lines, functions); }
};

/// Reads the PTX line by line, and so also accepts PTX that does not parse.
Listing listPtx(std::string_view ptx);
/// Reads nvdisasm's output, and drops its directives and the padding after each function.
Listing listSass(std::string_view disassembly);

/// Replaces mangled names, so that `_Z4axpyPfi_param_0` becomes `axpy_param_0`. Line numbers do not change.
std::string withPlainNames(std::string_view text);

} // namespace wd
