#pragma once

#include "device/device.h"
#include "sim/memory/address_map.h"
#include "sim/memory/heap.h"

#include <atomic>
#include <mutex>

namespace wd::sim {

class ObserverHost;

/// One launch: what its blocks share, on whichever host threads they run.
class Grid {
public:
    Grid(const Program& decoded, const AddressMap& addressMap, const Geometry& launchGeometry,
         const RunOptions& options, ObserverHost* host = nullptr);

    /// Runs every block, or until the first fault, which it returns.
    std::optional<Finding> run(const ProgressReport& onProgress);
    std::string takePrinted() { return std::move(m_printed); }

    // For blocks.
    bool mustStop() const { return m_mustStop.load(std::memory_order_relaxed); }
    /// No other host thread touches the launch's memory.
    bool isSerial() const { return m_hostThreads == 1; }
    /// Whether all blocks can be resident at once, as they must be to wait for each other.
    bool isCooperative() const { return m_gangs.volume() <= m_maxResidents; }
    Finding timeoutAt(Location where) const;
    void print(std::string_view text);

    const Program& program;
    const AddressMap& addresses;
    const Geometry geometry;
    const BlockShape shape;
    ObserverHost* const observers; ///< Null for a plain run.
    Heap heap;

private:
    void runBlocks();
    void stopWith(Finding fault);

    const RunOptions m_options;
    const Dim3 m_gangs; ///< The grid, counted in gangs.
    const std::uint64_t m_hostThreads;
    const std::uint64_t m_blocksPerClaim;
    const std::uint64_t m_maxResidents;
    std::atomic<bool> m_mustStop = false;
    alignas(64) std::atomic<std::uint64_t> m_nextBlock = 0;
    std::atomic<std::uint64_t> m_finishedBlocks = 0;
    std::mutex m_mutex; ///< Guards the rest.
    std::optional<Finding> m_fault;
    std::string m_printed;
};

} // namespace wd::sim
