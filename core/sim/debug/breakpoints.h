#pragma once

#include "expression/expression.h"
#include "sim/debug/variables.h"

namespace wd::sim {

class Breakpoints {
public:
    /// A breakpoint whose condition cannot be parsed or evaluated always stops, and adds a finding to `problems`.
    Breakpoints(std::span<const Breakpoint> wanted, const Program& program, const SourceMap& sources,
                const ptx::DebugInfo& info, Findings& problems);

    bool empty() const { return m_byOp.empty(); }
    bool stops(const Block& block, const Op& op, std::uint32_t thread) const;
    /// Returns an active thread that stops here: `preferred` if it does, or else the first.
    std::optional<std::uint32_t> hit(const Block& block, const Op& op, std::optional<std::uint32_t> preferred) const;

private:
    struct Placed {
        Location where;
        std::shared_ptr<Variables> variables; ///< These are the names in the condition, set anew for each thread.
        std::shared_ptr<const Formula> condition;
    };

    std::optional<Number> valueOf(const std::string& name, const Block& block, const Op& op,
                                  std::uint32_t thread) const;
    bool holds(const Placed& placed, const Block& block, const Op& op, std::uint32_t thread) const;
    void complain(Finding problem, const Location& where) const;

    const SourceMap& m_sources;
    const ptx::DebugInfo& m_info;
    Findings& m_problems;
    std::multimap<const Op*, Placed> m_byOp;
};

} // namespace wd::sim
