#pragma once

#include "sim/exec/observer.h"

namespace wd::sim {

/// A Site is the number that stands for a source line.
using Site = std::uint32_t;

/// Runs the blocks of one launch for its observers, on one host thread, and tells them what the interpreter reports.
class ObserverHost {
public:
    /// If faults are tolerated, a bad load gives zeros and a bad store is dropped, so that the rest can be checked.
    ObserverHost(const Program& program, bool toleratesFaults);
    void add(Observer& observer) { m_observers.push_back(&observer); }

    InstructionCount instructionCount() const { return m_instructionCount; }

    /// Returns the site of the line that Block::locate() gives for the op.
    Site siteOf(const Block& block, const Op& op, std::uint32_t thread) const {
        return m_siteOfOp[m_program.pcOf(block.blamed(op, thread))];
    }
    const Location& locationOf(Site site) const { return m_sites[site]; }
    std::size_t siteCount() const { return m_sites.size(); }

    // The interpreter calls the functions below.
    void start(Block& block);
    Block::Pause resume(Block& block);
    /// `space` and `address` may be those of any one of the threads.
    void noteAccess(const Op& op, const LaneSet& threads, Access access, ptx::Space space, std::uint64_t address,
                    const HostAddresses& hosts);
    void noteAccess(const Op& op, std::uint32_t thread, Access access, ptx::Space space, std::uint64_t address,
                    std::byte* host);
    /// Returns scratch memory for the access to use instead, or null if the fault ends the launch.
    std::byte* tolerate(const Fault& fault);
    void noteWarpCollective(Pc resume, std::uint32_t warp, std::uint32_t lanes, Combine combine,
                            const WarpOperands& operands);

    template <class... Parameters, class... Arguments>
    void notify(void (Observer::*event)(Block&, Parameters...), const Arguments&... arguments) {
        for (Observer* observer : m_observers) (observer->*event)(*m_block, arguments...);
    }

private:
    const Program& m_program;
    std::vector<Observer*> m_observers;
    std::vector<Site> m_siteOfOp;
    std::vector<Location> m_sites;
    Block* m_block = nullptr;
    InstructionCount m_instructionCount = 0;

    std::uint64_t m_faultsToTolerate;
    InstructionCount m_instructionLimit = UINT64_MAX;
    std::optional<Finding> m_firstFault;
    alignas(64) std::array<std::byte, kMaxAccessBytes> m_nowhere{};
    HostAddresses m_oneHost{};
};

} // namespace wd::sim
