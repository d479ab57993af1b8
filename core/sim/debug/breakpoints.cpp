#include "sim/debug/breakpoints.h"

#include "base/text.h"

#include <ranges>

namespace wd::sim {

Breakpoints::Breakpoints(std::span<const Breakpoint> wanted, const Program& program, const SourceMap& sources,
                         const ptx::DebugInfo& info, Findings& problems)
    : m_sources(sources), m_info(info), m_problems(problems) {
    for (const auto& [where, text] : wanted) {
        Placed placed{where, std::make_shared<Variables>()};
        for (const NameUse& use : namesIn(text)) placed.variables->try_emplace(std::string(use.name));
        const Result<void> parsed = attempt([&, &written = text] {
            if (!trimmed(written).empty())
                placed.condition = std::make_shared<Formula>(written, *placed.variables, Dialect::C);
        });
        if (!parsed) complain(parsed.error(), where);
        for (const Pc pc : sources.startsOf(where)) m_byOp.emplace(&program.ops[pc], placed);
    }
}

void Breakpoints::complain(Finding problem, const Location& where) const {
    problem.code = Code::Usage;
    problem.severity = Severity::Warning;
    problem.message = "The breakpoint stops every thread. " + problem.message;
    problem.where = where;
    if (std::ranges::count(m_problems, problem) == 0) m_problems.push_back(std::move(problem));
}

std::optional<Number> Breakpoints::valueOf(const std::string& name, const Block& block, const Op& op,
                                           std::uint32_t thread) const {
    const Geometry& geometry = block.grid.geometry;
    const std::array<std::pair<std::string_view, Dim3>, 4> indices{
        {{"threadIdx.", block.grid.shape.threadIndex(thread)},
         {"blockIdx.", block.index},
         {"blockDim.", geometry.block},
         {"gridDim.", geometry.grid}}};
    for (const auto& [prefix, index] : indices)
        if (name.size() == prefix.size() + 1 && name.starts_with(prefix) && name.back() >= 'x' && name.back() <= 'z')
            return index[static_cast<std::size_t>(name.back() - 'x')];

    const VariableReader reader(block, m_info);
    const Frame frame = m_sources.framesOf(block, op, thread).back();
    const std::vector<const ptx::DebugVariable*> visible = reader.visibleIn(frame);
    for (const ptx::DebugVariable* variable : std::views::reverse(visible)) {
        const ptx::DebugType& type = *variable->type;
        if (variable->name != name || type.kind != ptx::DebugType::Kind::Scalar) continue;
        if (const Bytes bytes = reader.read(*variable, frame, thread, type.sizeBytes); bytes.size() >= type.sizeBytes)
            return Number::fromBits(type.scalar, loadBits(bytes.data(), type.sizeBytes));
    }
    if (name != "lane" && name != "warp") return builtInConstant(name);
    return name == "lane" ? thread % kWarpSize : thread / kWarpSize;
}

bool Breakpoints::holds(const Placed& placed, const Block& block, const Op& op, std::uint32_t thread) const {
    if (!placed.condition) return true;
    const Result<bool> outcome = attempt([&] {
        for (auto& [name, value] : *placed.variables) {
            const std::optional<Number> found = valueOf(name, block, op, thread);
            if (!found)
                raise(Code::Usage, fmt::format("{} has no value here.", name),
                      "Use threadIdx, blockIdx, blockDim, gridDim, lane, warp and the scalar variables in scope.");
            value = *found;
        }
        return placed.condition->value().real() != 0;
    });
    if (!outcome) complain(outcome.error(), placed.where);
    return outcome.value_or(true);
}

bool Breakpoints::stops(const Block& block, const Op& op, std::uint32_t thread) const {
    const auto [first, last] = m_byOp.equal_range(&op);
    return std::any_of(first, last, [&](const auto& placed) { return holds(placed.second, block, op, thread); });
}

std::optional<std::uint32_t> Breakpoints::hit(const Block& block, const Op& op,
                                              std::optional<std::uint32_t> preferred) const {
    if (!m_byOp.contains(&op)) return std::nullopt;
    if (preferred && block.active().set.contains(*preferred) && stops(block, op, *preferred)) return preferred;
    std::optional<std::uint32_t> first;
    block.active().set.forEachThread([&](std::uint32_t thread) {
        if (!first && stops(block, op, thread)) first = thread;
    });
    return first;
}

} // namespace wd::sim
