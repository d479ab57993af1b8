#include "sim/exec/grid.h"

#include "sim/exec/batching.h"
#include "sim/exec/cluster.h"
#include "sim/exec/supervisor.h"

#include <utility>

namespace wd::sim {
namespace {

constexpr double kLongestTimeoutSeconds = 1e9;
/// Clearing more shared and local memory than this takes longer than making a new block.
constexpr std::uint64_t kLargestKeptBlockBytes = 256 << 10;

/// Returns as many blocks as an H100 keeps resident. Blocks that wait for each other can count on no more there.
std::uint64_t maxResidentBlocks(const BlockShape& shape) {
    constexpr std::uint64_t kMultiprocessors = 132;
    return kMultiprocessors * std::min(32U, 64 / shape.warpCount);
}

Geometry withKernelsCluster(Geometry geometry, const Program& program) {
    geometry.cluster =
        program.routines.front().function->blockDirective("reqnctapercluster").value_or(geometry.cluster);
    return geometry;
}

std::uint64_t hostThreadsFor(Dim3 clusters, const RunOptions& options) {
    static const std::uint32_t kCores = std::max(1U, std::thread::hardware_concurrency());
    return std::min<std::uint64_t>({options.hostThreads ? options.hostThreads : kCores, kCores, clusters.volume()});
}

} // namespace

Grid::Grid(const Program& decoded, const AddressMap& addressMap, DeviceMemory& deviceMemory,
           const Geometry& launchGeometry, Observation observation)
    : program(decoded), addresses(addressMap), memory(deviceMemory),
      geometry(withKernelsCluster(launchGeometry, decoded)),
      shape((observation.isSerial ? Batching() : chooseBatching(program, geometry)).shapeOf(geometry.block)),
      m_observation(std::move(observation)), m_maxResidents(maxResidentBlocks(shape) / geometry.cluster.volume()) {}

Grid::~Grid() = default;

bool Grid::reuseFor(const Geometry& launchGeometry) {
    const Geometry next = withKernelsCluster(launchGeometry, program);
    if (next.block != geometry.block || next.cluster != geometry.cluster || next.sharedBytes != geometry.sharedBytes ||
        (next.grid != geometry.grid && !chooseBatching(program, next).gives(shape)))
        return false;
    geometry = next;
    return true;
}

std::optional<Finding> Grid::run(const RunOptions& options, Supervisor& supervisor, const ProgressReport& onProgress) {
    m_timeoutSeconds = options.timeoutSeconds;
    m_clusters = {
        static_cast<std::uint32_t>(ceilDivide(geometry.grid.x, std::uint64_t{shape.mergedBlocks} * geometry.cluster.x)),
        geometry.grid.y / geometry.cluster.y * shape.slicesPerBlock, geometry.grid.z / geometry.cluster.z};
    m_hostThreads = m_observation.isSerial ? 1 : hostThreadsFor(m_clusters, options);
    // Neighbouring blocks touch neighbouring memory, so a host thread claims a few at a time.
    m_clustersPerClaim = std::clamp<std::uint64_t>(m_clusters.volume() / (m_hostThreads * 64), 1, 64);
    m_mustStop = false;
    m_nextCluster = m_finishedClusters = 0;
    memory.clearGridBarrier();
    // What a kernel finds in memory that it has not written must not depend on earlier launches.
    for (const std::unique_ptr<Cluster>& cluster : m_ownClusters) cluster->block(0).forgetLaunch();

    const std::chrono::duration<double> allowed(
        m_timeoutSeconds > 0 ? std::min(m_timeoutSeconds, kLongestTimeoutSeconds) : kLongestTimeoutSeconds);
    const auto deadline = Supervisor::Clock::now() + std::chrono::ceil<Supervisor::Clock::duration>(allowed);
    const auto help = [this] {
        Clusters clusters;
        runBlocksUntilFault(clusters);
    };
    const auto tick = [&] {
        if (Supervisor::Clock::now() >= deadline) m_mustStop = true;
        if (onProgress) onProgress(static_cast<double>(m_finishedClusters) / static_cast<double>(m_clusters.volume()));
    };
    supervisor.run({help, m_hostThreads - 1, std::cref(tick), deadline},
                   [this] { runBlocksUntilFault(m_ownClusters); });

    const bool keepsBlock = !m_fault && !m_ownClusters.empty() && m_ownClusters[0]->size() == 1 &&
                            m_ownClusters[0]->block(0).memory.sizeBytes() <= kLargestKeptBlockBytes;
    m_ownClusters.resize(keepsBlock ? 1 : 0);
    return std::exchange(m_fault, std::nullopt);
}

void Grid::runBlocksUntilFault(Clusters& clusters) {
    if (Result<void> outcome = attempt([&] { runBlocks(clusters); }); !outcome) stopWith(std::move(outcome.error()));
}

/// The first `residents` of the clusters are running, and the rest are kept for reuse.
void Grid::runBlocks(Clusters& clusters) {
    ObserverHost* const observers = m_observation.addHost ? &m_observation.addHost() : nullptr;
    std::uint64_t next = 0;
    std::uint64_t claimedEnd = 0;
    std::uint64_t finished = 0; // It counts from the last claim.
    std::size_t residents = 0;
    for (bool allWait = true;;) {
        // One block at a time keeps its registers in the cache. More join only where all seem to wait for them.
        const std::size_t wanted = allWait ? std::min<std::size_t>(residents + 1 + residents / 4, m_maxResidents) : 1;
        while (residents < wanted) {
            if (next == claimedEnd) {
                m_finishedClusters.fetch_add(std::exchange(finished, 0), std::memory_order_relaxed);
                next = m_nextCluster.fetch_add(m_clustersPerClaim, std::memory_order_relaxed);
                claimedEnd = next + m_clustersPerClaim;
            }
            if (next >= m_clusters.volume()) break;
            if (mustStop()) throw Failure(timeoutAt({}));
            if (residents == clusters.size()) clusters.push_back(std::make_unique<Cluster>(*this, observers));
            const Dim3 at = m_clusters.coordinatesOf(next++);
            const Dim3 size = geometry.cluster;
            clusters[residents++]->start({at.x * shape.mergedBlocks * size.x, at.y * size.y, at.z * size.z});
        }
        if (residents == 0) return;
        allWait = true;
        for (std::size_t i = residents; i-- > 0;) {
            const Block::Pause pause = clusters[i]->resume();
            if (pause == Block::Pause::Finished) {
                std::swap(clusters[i], clusters[--residents]);
                ++finished;
            }
            allWait &= pause == Block::Pause::Polling;
        }
    }
}

Finding Grid::timeoutAt(Location where) const {
    return timeoutFinding(m_timeoutSeconds, std::move(where));
}

void Grid::print(Dim3 blockIndex, std::string_view text) {
    const bool sortsByBlock = m_observation.addHost && !m_observation.isSerial;
    const std::scoped_lock lock(m_mutex);
    if (m_printedBytes + text.size() > kMaxPrintedBytes) throw Failure(printLimitFinding());
    m_printedBytes += text.size();
    m_printed[sortsByBlock ? geometry.grid.indexOf(blockIndex) : 0] += text;
}

std::string Grid::takePrinted() {
    std::string all;
    for (const auto& [block, text] : m_printed) all += text;
    m_printed.clear();
    m_printedBytes = 0;
    return all;
}

void Grid::enqueue(ChildWork work) {
    const std::scoped_lock lock(m_mutex);
    if (m_children.size() == kMostChildren) throw Failure(tooManyChildrenFinding());
    m_children.push_back(std::move(work));
}

void Grid::stopWith(Finding fault) {
    const std::scoped_lock lock(m_mutex);
    // Threads that are stopped for an earlier fault report a timeout. Of true timeouts, one with a line says more.
    const bool improves = m_fault && m_fault->code == Code::Timeout && m_fault->where.line == 0;
    if (!m_fault || improves) m_fault = std::move(fault);
    m_mustStop = true;
}

} // namespace wd::sim
