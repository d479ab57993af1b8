#include "ptx/mangled_name.h"

#include "base/text.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace wd::ptx {
namespace {

/// Returns the offset of the bracket that the last character of `text` closes.
std::size_t openerOf(std::string_view text, char opener) {
    int depth = 0;
    for (std::size_t i = text.size(); i-- > 0;) {
        if (text[i] == text.back()) ++depth;
        if (text[i] == opener && --depth == 0) return i;
    }
    return 0;
}

} // namespace

std::string MangledName::withoutArguments() const {
    return qualified.ends_with('>') ? qualified.substr(0, openerOf(qualified, '<')) : qualified;
}

std::string MangledName::plain() const {
    const std::string name = withoutArguments();
    const std::size_t scope = name.rfind("::");
    return scope == std::string::npos ? name : name.substr(scope + 2);
}

std::string MangledName::full() const {
    return paramTypes ? qualified + "(" + join(*paramTypes, ", ") + ")" : qualified;
}

MangledName demangle(const std::string& symbol) {
    if (!symbol.starts_with("_Z")) return {symbol};
    const std::unique_ptr<char, decltype(&std::free)> demangled(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
    if (!demangled) return {symbol};
    std::string_view text = demangled.get();
    if (!text.ends_with(')')) return {std::string(text)};

    const std::size_t open = openerOf(text, '(');
    const std::vector<std::string_view> types =
        splitOutsideBrackets(text.substr(open + 1, text.size() - open - 2), ',', "()[]{}<>");
    text = text.substr(0, open);
    if (text.starts_with("void ")) text.remove_prefix(5); // Only a template's name has its result type.
    return {std::string(text), std::vector<std::string>(types.begin(), types.end())};
}

} // namespace wd::ptx
