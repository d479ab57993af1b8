#include "signature/choose_entry.h"

#include "base/text.h"
#include "ptx/mangled_name.h"

namespace wd {
namespace {

using Entries = std::vector<const ptx::Function*>;

std::string withoutSpaces(std::string text) {
    std::erase(text, ' ');
    return text;
}

/// A lower result is a closer match. There is no result if the name does not match at all.
std::optional<int> closeness(const std::string& wanted, const std::string& symbol) {
    const ptx::MangledName name = ptx::demangle(symbol);
    const std::string qualified = withoutSpaces(name.qualified);
    if (wanted == symbol) return 0;
    if (wanted == withoutSpaces(name.full()) || wanted == qualified) return 1;
    if (wanted == withoutSpaces(name.withoutArguments())) return 2;
    if (wanted == name.plain() || qualified.ends_with("::" + wanted)) return 3;
    if (contains(withoutSpaces(name.withoutArguments()), wanted)) return 4;
    return contains(symbol, wanted) || contains(withoutSpaces(name.full()), wanted) ? std::optional(5) : std::nullopt;
}

std::string listOf(const Entries& entries) {
    constexpr std::size_t kMostListed = 20;
    const std::string list =
        join(std::span(entries).first(std::min(entries.size(), kMostListed)), "; ", [](const ptx::Function* entry) {
            const std::string full = ptx::demangle(entry->name).full();
            return full == entry->name ? full : fmt::format("{} as {}", full, entry->name);
        });
    return entries.size() > kMostListed ? fmt::format("{}; and {} more", list, entries.size() - kMostListed) : list;
}

} // namespace

Result<const ptx::Function*> chooseEntry(const ptx::Module& module, std::string_view name) {
    const Entries all = module.entries();
    std::map<int, Entries> byCloseness;
    for (const ptx::Function* entry : all)
        if (const std::optional<int> rank = name.empty() ? 0 : closeness(withoutSpaces(std::string(name)), entry->name))
            byCloseness[*rank].push_back(entry);

    if (byCloseness.empty()) {
        std::vector<std::string> names;
        for (const ptx::Function* entry : all) names.push_back(ptx::demangle(entry->name).plain());
        const std::optional<std::string> similar = nearMatch(name, names);
        return fail(Code::EntryNotFound,
                    fmt::format("There is no kernel {} in {}. It has: {}.", name, module.name, listOf(all)),
                    similar ? fmt::format("Did you mean {}?", *similar)
                            : "Name one of those, or compile the PTX again.",
                    {module.name});
    }
    const Entries& closest = byCloseness.begin()->second;
    if (closest.size() == 1) return closest.front();
    return fail(Code::EntryAmbiguous,
                fmt::format("{} {}: {}.", counted(closest.size(), "kernel"),
                            name.empty() ? "could be meant" : fmt::format("answer to {}", name), listOf(closest)),
                "Name one with --kernel, by its mangled name if need be.", {module.name});
}

std::optional<Prototype> findPrototype(const ptx::Module& module, const ptx::Function& entry,
                                       std::span<const Prototype> kernels) {
    if (const auto exact = std::ranges::find(kernels, entry.name, &Prototype::mangled); exact != kernels.end())
        return *exact;
    const ptx::MangledName name = ptx::demangle(entry.name);
    const Prototype* best = nullptr;
    std::size_t bestScore = 0;
    for (const Prototype& kernel : kernels) {
        // A kernel that has its own entry in the module cannot be this entry's source.
        if (module.findFunction(kernel.mangled) || kernel.name.substr(kernel.name.rfind(':') + 1) != name.plain())
            continue;
        const std::size_t score = 1 + (kernel.params.size() == entry.paramCount ? 1 : 0) +
                                  (ptx::demangle(kernel.mangled).qualified == name.qualified ? 2 : 0);
        if (score > bestScore) std::tie(best, bestScore) = std::pair(&kernel, score);
    }
    return best ? std::optional(*best) : std::nullopt;
}

} // namespace wd
