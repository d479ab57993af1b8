#include "sim/exec/grid.h"

#include "sim/exec/block.h"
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

/// A short kernel spends its time between ops, and gains most from merging many blocks. Any other kernel needs its
/// registers to stay in the first-level cache. Enough merged blocks must remain for every core.
std::uint32_t blocksToMerge(const Program& program, const Geometry& geometry) {
    constexpr std::size_t kShortOps = 96;
    constexpr std::uint64_t kCachedThreads = 256;
    constexpr std::uint64_t kFewestMergedBlocks = 64;
    const std::uint64_t threads = geometry.block.volume();
    if (!program.mayMergeBlocks || program.maySyncGrid || geometry.block.z > 1 || threads % kWarpSize != 0) return 1;
    const bool isShort = program.ops.size() <= kShortOps && std::ranges::none_of(program.ops, [&](const Op& op) {
                             return !op.targets.empty() && std::ranges::min(op.targets) <= program.pcOf(op);
                         });
    const std::uint64_t most = std::min<std::uint64_t>({(isShort ? kMaxThreads : kCachedThreads) / threads,
                                                        geometry.grid.x, geometry.grid.volume() / kFewestMergedBlocks});
    return static_cast<std::uint32_t>(std::max<std::uint64_t>(most, 1));
}

std::uint64_t hostThreadsFor(Dim3 mergedGrid, const RunOptions& options) {
    static const std::uint32_t kCores = std::max(1U, std::thread::hardware_concurrency());
    return std::min<std::uint64_t>({options.hostThreads ? options.hostThreads : kCores, kCores, mergedGrid.volume()});
}

} // namespace

Grid::Grid(const Program& decoded, const AddressMap& addressMap, DeviceMemory& deviceMemory,
           const Geometry& launchGeometry, ObserverHost* host)
    : program(decoded), addresses(addressMap), memory(deviceMemory), geometry(launchGeometry),
      shape(geometry.block, blocksToMerge(program, geometry)), observers(host),
      m_maxResidents(maxResidentBlocks(shape)) {}

Grid::~Grid() = default;

bool Grid::reuseFor(const Geometry& next) {
    if (next.block != geometry.block || next.sharedBytes != geometry.sharedBytes ||
        blocksToMerge(program, next) != shape.mergedBlocks)
        return false;
    geometry = next;
    return true;
}

std::optional<Finding> Grid::run(const RunOptions& options, Supervisor& supervisor, const ProgressReport& onProgress) {
    m_timeoutSeconds = options.timeoutSeconds;
    m_mergedGrid = {static_cast<std::uint32_t>(ceilDivide(geometry.grid.x, shape.mergedBlocks)), geometry.grid.y,
                    geometry.grid.z};
    m_hostThreads = observers ? 1 : hostThreadsFor(m_mergedGrid, options);
    // Neighbouring blocks touch neighbouring memory, so a host thread claims a few at a time.
    m_blocksPerClaim = std::clamp<std::uint64_t>(m_mergedGrid.volume() / (m_hostThreads * 64), 1, 64);
    m_mustStop = false;
    m_nextBlock = m_finishedBlocks = 0;
    memory.clearGridBarrier();
    // What a kernel finds in memory that it has not written must not depend on earlier launches.
    for (const std::unique_ptr<Block>& block : m_ownBlocks) block->memory.clear();

    const std::chrono::duration<double> allowed(
        m_timeoutSeconds > 0 ? std::min(m_timeoutSeconds, kLongestTimeoutSeconds) : kLongestTimeoutSeconds);
    const auto deadline = Supervisor::Clock::now() + std::chrono::ceil<Supervisor::Clock::duration>(allowed);
    const auto help = [this] {
        Blocks blocks;
        runBlocksUntilFault(blocks);
    };
    const auto tick = [&] {
        if (Supervisor::Clock::now() >= deadline) m_mustStop = true;
        if (onProgress) onProgress(static_cast<double>(m_finishedBlocks) / static_cast<double>(m_mergedGrid.volume()));
    };
    supervisor.run({help, m_hostThreads - 1, std::cref(tick), deadline}, [this] { runBlocksUntilFault(m_ownBlocks); });

    const bool keepsBlock =
        !m_fault && !m_ownBlocks.empty() && m_ownBlocks[0]->memory.sizeBytes() <= kLargestKeptBlockBytes;
    m_ownBlocks.resize(keepsBlock ? 1 : 0);
    return std::exchange(m_fault, std::nullopt);
}

void Grid::runBlocksUntilFault(Blocks& blocks) {
    if (Result<void> outcome = attempt([&] { runBlocks(blocks); }); !outcome) stopWith(std::move(outcome.error()));
}

/// The first `residents` of the blocks are running, and the rest are kept for reuse.
void Grid::runBlocks(Blocks& blocks) {
    std::uint64_t next = 0;
    std::uint64_t claimedEnd = 0;
    std::uint64_t finished = 0; // It counts from the last claim.
    std::size_t residents = 0;
    for (bool allWait = true;;) {
        // One block at a time keeps its registers in the cache. More join only where all seem to wait for them.
        const std::size_t wanted = allWait ? std::min<std::size_t>(residents + 1 + residents / 4, m_maxResidents) : 1;
        while (residents < wanted) {
            if (next == claimedEnd) {
                m_finishedBlocks.fetch_add(std::exchange(finished, 0), std::memory_order_relaxed);
                next = m_nextBlock.fetch_add(m_blocksPerClaim, std::memory_order_relaxed);
                claimedEnd = next + m_blocksPerClaim;
            }
            if (next >= m_mergedGrid.volume()) break;
            if (mustStop()) throw Failure(timeoutAt({}));
            if (residents == blocks.size()) blocks.push_back(std::make_unique<Block>(*this));
            const Dim3 merged = m_mergedGrid.coordinatesOf(next++);
            blocks[residents++]->start({merged.x * shape.mergedBlocks, merged.y, merged.z});
        }
        if (residents == 0) return;
        allWait = true;
        for (std::size_t i = residents; i-- > 0;) {
            const Block::Pause pause = blocks[i]->resume();
            if (pause == Block::Pause::Finished) {
                std::swap(blocks[i], blocks[--residents]);
                ++finished;
            }
            allWait &= pause == Block::Pause::Polling;
        }
    }
}

Finding Grid::timeoutAt(Location where) const {
    return timeoutFinding(m_timeoutSeconds, std::move(where));
}

void Grid::print(std::string_view text) {
    const std::scoped_lock lock(m_mutex);
    if (m_printed.size() + text.size() > kMaxPrintedBytes) throw Failure(printLimitFinding());
    m_printed += text;
}

void Grid::stopWith(Finding fault) {
    const std::scoped_lock lock(m_mutex);
    // Threads that are stopped for an earlier fault report a timeout. Of true timeouts, one with a line says more.
    const bool improves = m_fault && m_fault->code == Code::Timeout && m_fault->where.line == 0;
    if (!m_fault || improves) m_fault = std::move(fault);
    m_mustStop = true;
}

} // namespace wd::sim
