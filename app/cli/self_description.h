#pragma once

// The manual page and the shells' completions are made from the parser's own tables, so they cannot fall behind.

#include <span>
#include <string>

namespace CLI {
class App;
}

namespace wd::cli {

/// Returns the page in roff.
std::string manualPage(const CLI::App& program);

/// Lists the completions of the last of `words`, one on each line. The result is empty if a file name is expected.
std::string completions(const CLI::App& program, std::span<char*> words);

} // namespace wd::cli
