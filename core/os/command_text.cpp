#include "os/command_text.h"

#include "base/text.h"

#include <algorithm>

namespace wd {
namespace {

std::string wordForBash(const std::string& word) {
    if (!word.empty() && isMadeOf(word, "_-+=.,/:@%")) return word;
    return "'" + replaced(word, "'", R"('\'')") + "'";
}

std::string wordForCmd(const std::string& word) {
    if (!word.empty() && isMadeOf(word, R"(_-+=.,/:@\)")) return word;
    std::string quoted = "\"";
    std::size_t backslashes = 0;
    // Backslashes are doubled only before a quote.
    const auto addQuote = [&](std::string_view text) { quoted.append(backslashes, '\\').append(text); };
    for (const char letter : word) {
        if (letter == '"')
            addQuote(R"("")"); // Unlike \", this keeps cmd.exe inside the quotes.
        else if (letter == '%')
            addQuote(R"("^%")"); // cmd.exe expands %NAME% even in quotes.
        else
            quoted += letter;
        backslashes = letter == '\\' ? backslashes + 1 : 0;
    }
    addQuote("\"");
    return quoted;
}

} // namespace

std::string forBash(const CommandLine& command) {
    return join(command, " ", wordForBash);
}

std::string forCmd(const CommandLine& command) {
    return join(command, " ", wordForCmd);
}

std::string forMatlab(const CommandLine& command) {
    if (command.empty()) return {};
    return fmt::format("{}({})", command.front(),
                       join(std::span(command).subspan(1), ", ",
                            [](const std::string& word) { return "'" + replaced(word, "'", "''") + "'"; }));
}

bool isMadeOf(std::string_view text, std::string_view punctuation) {
    return std::ranges::all_of(text, [&](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= '0' && letter <= '9') || punctuation.find(letter) != std::string_view::npos;
    });
}

} // namespace wd
