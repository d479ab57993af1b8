#pragma once

#include <charconv>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wd {

std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);
std::string replaced(std::string_view text, std::string_view part, std::string_view replacement);
std::string_view withoutByteOrderMark(std::string_view text);
inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

std::vector<std::string_view> split(std::string_view text, char separator);
/// Returns the lines without their ends, which are LF or CRLF.
std::vector<std::string_view> splitLines(std::string_view text);
/// Returns the trimmed parts between the separators that stand outside any pair of `brackets`. Blank text has no parts.
std::vector<std::string_view> splitOutsideBrackets(std::string_view text, char separator,
                                                   std::string_view brackets = "()[]{}");

template <class Range, class Spell = std::identity>
std::string join(const Range& items, std::string_view separator, Spell spell = {}) {
    std::string text;
    bool first = true;
    for (const auto& item : items) {
        if (!first) text += separator;
        text += std::invoke(spell, item);
        first = false;
    }
    return text;
}

/// Returns pointers into `strings`, for a C interface.
std::vector<const char*> cStrings(const std::vector<std::string>& strings);

/// Returns text such as "1 byte" or "2 bytes".
std::string counted(std::uint64_t count, std::string_view noun);

/// Returns the candidate that `name` is most likely a typo of, if one is close enough.
std::optional<std::string> nearMatch(std::string_view name, std::span<const std::string> candidates);

/// Parses all of `text` as a number, whatever the locale. `format` is a base or a std::chars_format.
template <class Number> std::optional<Number> parseNumber(std::string_view text, auto... format) {
    Number value{};
    const char* end = text.data() + text.size();
    const auto [stop, failure] = std::from_chars(text.data(), end, value, format...);
    return failure == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

/// Returns the number that `text` starts with, or 0 if it starts with no digit.
int leadingNumber(std::string_view text);

} // namespace wd
