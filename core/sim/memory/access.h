#pragma once

// From a kernel's addresses to the host's. Every access to memory goes through here, and is checked here.

#include "sim/exec/block.h"

namespace wd::sim {

/// What each active thread does at the address in `op.in[0]`, plus `op.offset`, in `op.space`.
struct Access {
    std::uint32_t sizeBytes; ///< A power of two, to which the address must be aligned.
    Direction direction;
};

/// Checks the whole batch at once, where its address is affine and stays inside one region, and sets `memory`.
/// It declines in a watched launch, whose observers need each thread's address.
bool resolveStrided(Block& block, const Op& op, Access access, StridedMemory& memory);

/// By thread.
using HostAddresses = std::array<std::byte*, kMaxThreads>;

/// The host address of each active thread. Making this checks them all; the first that may not make the access faults.
class Addresses {
public:
    Addresses(Block& block, const Op& op, Access access);

    std::byte* operator[](std::uint32_t thread) const { return m_hosts[thread]; }
    std::byte* const* byThread() const { return m_hosts.data(); }
    /// Calls `visit(warp, lane, host)` for each active thread, in order.
    void forEach(auto visit) const {
        for (const auto warp : SetBits{m_threads.warps}) {
            std::byte* const* hosts = &m_hosts[std::size_t{warp} * kWarpSize];
            forEachLane(m_threads.lanes[warp], [&](std::uint32_t lane) { visit(warp, lane, hosts[lane]); });
        }
    }

private:
    const LaneSet& m_threads;
    alignas(64) HostAddresses m_hosts;
};

/// For one thread and any address.
std::byte* resolveOne(const Block& block, const Op& op, std::uint32_t thread, ptx::Space space, std::uint64_t address,
                      Access access);

} // namespace wd::sim
