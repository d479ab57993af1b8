#pragma once

#include "sim/debug/condition.h"
#include "sim/debug/variables.h"

namespace wd::sim {

class Breakpoints {
public:
    /// One whose condition does not parse or cannot be worked out always stops, and adds to `problems`.
    Breakpoints(std::span<const Breakpoint> wanted, const Program& program, const SourceMap& sources,
                const ptx::DebugInfo& info, Findings& problems);

    bool empty() const { return m_byOp.empty(); }
    bool stops(const Block& block, const Op& op, std::uint32_t thread) const;
    /// An active thread that stops here: `preferred` if it does, or else the first.
    std::optional<std::uint32_t> hit(const Block& block, const Op& op, std::optional<std::uint32_t> preferred) const;

private:
    struct Placed {
        Location where;
        Condition condition;
    };

    std::optional<Condition::Number> valueOf(const std::string& name, const Block& block, const Op& op,
                                             std::uint32_t thread) const;
    void complain(Finding problem, const Location& where) const;

    const SourceMap& m_sources;
    const ptx::DebugInfo& m_info;
    Findings& m_problems;
    std::multimap<const Op*, Placed> m_byOp;
};

} // namespace wd::sim
