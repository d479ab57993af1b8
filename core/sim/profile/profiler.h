#pragma once

#include "device/profile.h"
#include "sim/exec/observer_host.h"

namespace wd::sim {

/// Counts instructions, branches and memory traffic for each source line.
class Profiler : public Observer {
public:
    explicit Profiler(const ObserverHost& observers) : m_observers(observers), m_counts(observers.siteCount()) {}

    Profile profile() const;

    void before(Block& block, const Op& op) override;
    void onAccess(Block& block, const MemoryEvent& event) override;
    void after(Block& block, const Op& op) override;

private:
    /// Pending collects the accesses of one kind that the running op has made so far.
    struct Pending {
        LaneSet threads;
        std::uint32_t sizeBytes = 0;
        std::array<std::uint64_t, kMaxThreads> addresses{};
        const Region* region = nullptr;
        std::uint64_t regionAddress = 0;
    };
    struct Sample {
        WarpRequest request;
        std::uint64_t excess = 0;
    };

    ProfileCounts& countsFor(const Block& block, const Op& op, const LaneSet& threads, std::uint32_t warp);
    void countRequests(const Block& block, const Op& op, TrafficKind kind);

    const ObserverHost& m_observers;
    std::vector<ProfileCounts> m_counts; ///< This is indexed by site.
    std::map<std::tuple<Site, const Op*, TrafficKind>, Sample> m_samples;
    std::array<Pending, kTrafficKinds> m_pending;
    std::uint32_t m_pendingKinds = 0;
};

} // namespace wd::sim
