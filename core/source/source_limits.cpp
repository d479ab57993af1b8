#include "source/source_limits.h"

#include "base/text.h"

namespace wd {
namespace {

/// Brackets in comments and strings count too. That is harmless, because no real source comes near the limit.
constexpr int kMaxBracketDepth = 4096;

/// The name is empty unless the line is an #include with quotes or angle brackets.
std::string_view includedName(std::string_view line) {
    line = trimmed(line);
    if (!line.starts_with('#') || !trimmed(line.substr(1)).starts_with("include")) return {};
    const std::size_t open = line.find_first_of("\"<");
    return open == std::string_view::npos ? "" : line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1);
}

} // namespace

Result<void> checkSourceLimits(const TextFile& file) {
    int depth = 0;
    int number = 0;
    for (const std::string_view line : splitLines(file.text)) {
        ++number;
        for (const char letter : line) {
            if (letter == '{' || letter == '(' || letter == '[') ++depth;
            if (letter == '}' || letter == ')' || letter == ']') depth = std::max(0, depth - 1);
            if (depth > kMaxBracketDepth)
                return fail(Code::Limit, fmt::format("Brackets nest more than {} deep.", kMaxBracketDepth),
                            "Flatten the code, or close the brackets above.", {file.path, number});
        }
        std::error_code ignored;
        if (const std::string_view name = includedName(line);
            !name.empty() && std::filesystem::is_other(std::filesystem::path(file.path).parent_path() / name, ignored))
            return fail(Code::Limit, fmt::format("{} is a device or a pipe, which may never end.", name),
                        "Include an ordinary file.", {file.path, number});
    }
    return {};
}

void explainEndlessRecursion(Findings& findings) {
    for (const Finding& finding : findings) {
        if (finding.code != Code::CompileError) continue;
        if (finding.message.ends_with("includes itself") || finding.message.starts_with("#include nested depth"))
            return findings.push_back(error(Code::Limit, "These includes never end.",
                                            "Put #pragma once at the top of the file, or remove the #include.",
                                            finding.where));
        if (finding.message.starts_with("excessive recursion at instantiation"))
            return findings.push_back(
                error(Code::Limit, "Templates instantiate each other deeper than the compiler allows.",
                      "End the recursion with a specialisation, or with if constexpr.", finding.where));
    }
}

} // namespace wd
