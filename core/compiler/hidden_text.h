#pragma once

// Some bytes make a compiler read a source differently from how an editor shows it.

#include "compiler/compile.h"

namespace wd {

/// Refuses a source in UTF-16, of which a compiler would only report the first byte or nothing at all.
Result<void> checkEncoding(const TextFile& file);

/// Warns of text that the compiler leaves out without a word: after a NUL byte, after line ends of CR alone, and on
/// a line that a backslash joins to the comment above it.
Findings findHiddenText(const TextFile& file);

/// Adds the hidden text of the sources and of the headers that they read. A header in UTF-16 gets that one error.
void explainHiddenText(Findings& findings, const Sources& sources, const InputFiles& inputs);

} // namespace wd
