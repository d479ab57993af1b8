#pragma once

#include "device/device.h"
#include "sim/exec/child_launch.h"
#include "sim/memory/address_map.h"

#include <atomic>
#include <functional>
#include <mutex>

namespace wd::sim {

class Cluster;
class ObserverHost;
class Supervisor;

/// An Observation says how a launch is observed. A plain run has an empty one.
struct Observation {
    std::function<ObserverHost&()> addHost; ///< Each host thread calls this once, before its first block.
    bool isSerial = false;                  ///< The blocks run on one host thread, and are not merged.
};

/// A Grid holds what the blocks of a launch share across host threads. It can serve one launch after another if their
/// blocks are alike, which spares a short launch most of its cost.
class Grid {
public:
    Grid(const Program& decoded, const AddressMap& addressMap, DeviceMemory& deviceMemory,
         const Geometry& launchGeometry, Observation observation = {});
    ~Grid();

    /// Takes the geometry of another launch. Returns false if that needs a new grid.
    bool reuseFor(const Geometry& launchGeometry);
    /// Runs every block, or until the first fault, which it returns.
    std::optional<Finding> run(const RunOptions& options, Supervisor& supervisor, const ProgressReport& onProgress);
    /// An observed run gives its blocks' text in the order of the blocks, unless it is serial anyway.
    std::string takePrinted();

    /// Returns the work that the kernel has queued, in the order in which it did so.
    std::vector<ChildWork> takeChildren() { return std::exchange(m_children, {}); }

    // Blocks call the functions from here on.
    bool mustStop() const { return m_mustStop.load(std::memory_order_relaxed); }
    /// Tells whether only one host thread touches the launch's memory.
    bool isSerial() const { return m_hostThreads == 1; }
    /// Tells whether the blocks run as under the debugger, so that an instruction count leads back to a moment.
    bool isReplayable() const { return isSerial() && shape.mergedBlocks == 1; }
    /// Tells whether all blocks can be resident at once, as they must be to wait for each other.
    bool isCooperative() const { return m_clusters.volume() <= m_maxResidents; }
    Finding timeoutAt(Location where) const;
    void print(Dim3 blockIndex, std::string_view text);
    void enqueue(ChildWork work);

    const Program& program;
    const AddressMap& addresses;
    DeviceMemory& memory;
    Geometry geometry; ///< Its cluster is the launch's, or else the kernel's own.
    const BlockShape shape;

private:
    using Clusters = std::vector<std::unique_ptr<Cluster>>;

    void runBlocks(Clusters& clusters);
    void runBlocksUntilFault(Clusters& clusters);
    void stopWith(Finding fault);

    const Observation m_observation;
    const std::uint64_t m_maxResidents;
    Clusters m_ownClusters; ///< These are the calling thread's. A small one is kept for the next launch.
    double m_timeoutSeconds = 0;
    Dim3 m_clusters; ///< This is the grid's size in clusters. Blocks that are merged count as one.
    std::uint64_t m_hostThreads = 1;
    std::uint64_t m_clustersPerClaim = 1;
    std::atomic<bool> m_mustStop = false;
    alignas(64) std::atomic<std::uint64_t> m_nextCluster = 0;
    std::atomic<std::uint64_t> m_finishedClusters = 0;
    std::mutex m_mutex; ///< The mutex guards the members below.
    std::optional<Finding> m_fault;
    std::map<std::uint64_t, std::string> m_printed; ///< The key is a block's number, or 0 for all blocks.
    std::size_t m_printedBytes = 0;
    std::vector<ChildWork> m_children;
};

} // namespace wd::sim
