#include "sim/check/race_checker.h"

#include "os/files.h"
#include "ptx/toolkit_header.h"

#include <utility>

namespace wd::sim {
namespace {

using Role = OpSemantics::Role;
constexpr Stamp kWrites = StampLayout::kWrites;
constexpr Stamp kStrong = StampLayout::kStrong;
constexpr Stamp kBlockScoped = StampLayout::kBlockScoped;

std::string_view verbOf(Stamp stamp) {
    return !(stamp & kWrites) ? "reads" : stamp & kStrong ? "atomically updates" : "writes";
}

/// Cooperative groups have every lane of a warp store one value at one address, and mean it as one store.
bool isLibrarysBroadcast(const Block& block, const MemoryEvent& event, std::uint32_t warp) {
    const Op& op = event.op;
    const std::uint32_t first = event.threads.firstThreadOf(warp);
    for (const auto lane : SetBits{event.threads.lanes[warp] & ~(1U << first % kWarpSize)}) {
        const std::uint32_t thread = warp * kWarpSize + lane;
        if (event.hosts[thread] != event.hosts[first]) return false;
        for (const Slot slot : op.in)
            if (block.registers.peek(slot, thread) != block.registers.peek(slot, first)) return false;
    }
    const std::vector<ptx::SourcePosition>& chain = op.function->inlineChains[op.instruction->inlineChain];
    const auto file = block.grid.program.module->files.find(chain.empty() ? -1 : chain.front().file);
    return file != block.grid.program.module->files.end() && ptx::isToolkitHeader(file->second);
}

/// Of neighbouring lanes that read one address, the first and the last stand for the rest.
std::uint32_t lanesToCheck(const Block& block, const MemoryEvent& event, std::uint32_t warp, bool isPlainWrite) {
    const std::uint32_t lanes = event.threads.lanes[warp];
    if (isPlainWrite && !std::has_single_bit(lanes) && isLibrarysBroadcast(block, event, warp))
        return 1U << *SetBits{lanes};
    if (event.writes() || lanes != kAllLanes) return lanes;
    std::byte* const* hosts = &event.hosts[std::size_t{warp} * kWarpSize];
    std::uint32_t changes = 0;
    for (std::uint32_t lane = 1; lane < kWarpSize; ++lane)
        changes |= std::uint32_t{hosts[lane] != hosts[lane - 1]} << lane;
    return changes | changes >> 1 | 1 | 1U << (kWarpSize - 1);
}

} // namespace

RaceChecker::RaceChecker(const CheckContext& context, const Program& program, const Geometry& geometry,
                         WrittenRegions& written)
    : Checker(context), m_layout(geometry.grid.volume(), observers().siteCount()), m_written(written),
      m_followsThreads(std::ranges::any_of(
          program.ops,
          [&](const Op& op) { return semanticsOf(op).isAsynchronous || semanticsOf(op).isCompareAndSwap; })),
      m_isAtomicSite(observers().siteCount()) {}

void RaceChecker::finish() {
    bugs().withdraw([&](const BugList::Key& key) {
        if (key.code != Code::Race) return false;
        const auto isGuess = [&](Site load, Site other) {
            return m_firstGuesses.contains(load) && m_isAtomicSite[other];
        };
        if (isGuess(key.site, key.otherSite) || isGuess(key.otherSite, key.site)) return true;
        m_racingSites.insert({key.site, key.otherSite});
        return false;
    });
}

void RaceChecker::onStart(Block& block) {
    RaceState& fresh = stateOf(block);
    const std::uint64_t sharedBytes = block.grid.addresses.window(ptx::Space::Shared).storageBytes;
    if (fresh.order)
        fresh.shared.forget(0, sharedBytes);
    else
        fresh.shared = Histories(sharedBytes);
    fresh.block = block.grid.geometry.grid.indexOf(block.index);
    fresh.order.emplace(m_sequences, fresh.block, block.grid.shape.threadCount);
    fresh.threads.assign(m_followsThreads ? block.grid.shape.threadCount : 0, {});
}

void RaceChecker::before(Block& block, const Op& op) {
    const OpSemantics& semantics = semanticsOf(op);
    const LaneSet& active = block.active().set;
    switch (semantics.role) {
    case Role::Fence:
        if (semantics.acquires) state().order->acquireFence(active, semantics.isBlockScoped);
        if (semantics.releases) state().order->releaseFence(active, semantics.isBlockScoped);
        break;
    case Role::BarrierArrival: {
        const LaneView numbers = block.registers.read(op.in[0]);
        for (const auto warp : SetBits{active.warps}) {
            LaneSet lanes;
            lanes.add(warp, active.lanes[warp]);
            state().order->arriveAt(static_cast<std::uint32_t>(numbers.bits(lanes.firstThread())), lanes);
        }
        break;
    }
    case Role::CommitCopies:
        if (m_followsThreads)
            active.forEachThread([&](std::uint32_t thread) { ++state().threads[thread].committedGroups; });
        break;
    case Role::AwaitCopies:
        if (m_followsThreads) awaitCopies(active, semantics);
        break;
    default: break;
    }
}

void RaceChecker::after(Block& block, const Op& op) {
    if (!semanticsOf(op).isWarpWide) return;
    for (const auto warp : SetBits{block.active().set.warps})
        state().order->syncWarp(warp, block.active().set.lanes[warp], block.scheduler.live());
}

void RaceChecker::onBarrier(Block& block, std::uint32_t number, const LaneSet& woken) {
    state().order->leaveBarrier(number, woken, block.scheduler.live());
}

void RaceChecker::onWarpCollective(Block& block, const WarpCollective& collective) {
    if (semanticsOf(collective.op).role == Role::WarpSync)
        state().order->syncWarp(collective.warp, collective.lanes, block.scheduler.live());
}

void RaceChecker::onHeapChange(Block& block, std::uint64_t address, std::optional<std::uint64_t> sizeBytes) {
    const std::uint32_t heap = block.memory.storageOf(ptx::Space::Global, address).index;
    if (sizeBytes && heap < m_globals.size() && m_globals[heap].histories)
        m_globals[heap].histories->forget(address - block.grid.memory.heapAddress(), *sizeBytes);
}

Histories* RaceChecker::historiesFor(const MemoryEvent& event, bool modifiesMemory) {
    if (event.storage.space == ptx::Space::Shared) return &state().shared;
    if (event.storage.space != ptx::Space::Global) return nullptr;
    const std::uint32_t index = event.storage.index;
    if (index >= m_globals.size()) m_globals.resize(index + 1);
    GlobalRegion& region = m_globals[index];
    if (region.histories) return &*region.histories;
    if (modifiesMemory) m_written.insert(index);
    if (!m_written.contains(index)) {
        region.wasRead = true;
        return nullptr;
    }
    m_needsAnotherRun = region.wasRead;
    if (m_needsAnotherRun) raise(Code::Stopped, {}, {});
    return &region.histories.emplace(event.storage.bytes.size());
}

/// A volatile load sees atomics as a relaxed one does. A volatile store counts as strong only as the flag after a
/// fence.
Stamp RaceChecker::kindOf(const MemoryEvent& event, const OpSemantics& semantics, std::uint32_t thread) const {
    const bool writes = event.writes() && semantics.modifiesMemory;
    const bool isStrong = semantics.isStrong || (semantics.isVolatile && (!writes || state().order->hasFenced(thread)));
    return (writes ? kWrites : 0) | (isStrong ? kStrong : 0) | (semantics.isBlockScoped ? kBlockScoped : 0);
}

void RaceChecker::onAccess(Block& block, const MemoryEvent& event) {
    const OpSemantics& semantics = semanticsOf(event.op);
    Histories* histories = historiesFor(event, event.writes() && semantics.modifiesMemory);
    if (!histories) return;
    HappensBefore& order = *state().order;
    const bool isBlockScoped = semantics.isBlockScoped || event.storage.space == ptx::Space::Shared;
    if (semantics.releases) order.releaseFence(event.threads, semantics.isBlockScoped);
    if (order.now() >= m_layout.lastEpoch())
        raise(Code::Limit,
              fmt::format("A block synchronises more than {} times, too many to check.", m_layout.lastEpoch()),
              "Check a smaller launch.");

    for (const auto warp : SetBits{event.threads.warps}) {
        const std::uint32_t leader = event.threads.firstThreadOf(warp);
        const Stamp kind = kindOf(event, semantics, leader);
        const Site site = observers().siteOf(block, event.op, leader);
        const Stamp first =
            m_layout.stamp(state().block, order.now(), site, kind) + Stamp{warp} * kWarpSize * m_layout.oneThread();
        if ((kind & (kWrites | kStrong)) == kWrites)
            checkWarp<true>(block, event, *histories, warp, first);
        else
            checkWarp<false>(block, event, *histories, warp, first);
        if (m_followsThreads) followThreads(event, semantics, warp, first);
        if (!(kind & kStrong)) continue;
        if (kind & kWrites) m_isAtomicSite[site] = true;
        if (!semantics.usesLoadedValue && !order.hasFences()) continue;
        for (const auto lane : SetBits{event.threads.lanes[warp]}) {
            const std::uint32_t thread = warp * kWarpSize + lane;
            if (semantics.usesLoadedValue) order.observe(thread, event.hosts[thread], isBlockScoped);
            if (kind & kWrites) order.release(thread, event.hosts[thread], isBlockScoped);
        }
    }
    if (semantics.acquires) order.acquireFence(event.threads, semantics.isBlockScoped);
}

/// `first` is the stamp of the warp's lane 0.
template <bool kIsPlainWrite>
void RaceChecker::checkWarp(const Block& block, const MemoryEvent& event, Histories& histories, std::uint32_t warp,
                            Stamp first) {
    const HappensBefore& order = *state().order;
    const OpSemantics& semantics = semanticsOf(event.op);
    const int sizeShift = std::countr_zero(event.access.sizeBytes);
    const Stamp identity = m_layout.identityMask();
    const Stamp oneThread = m_layout.oneThread();
    const Stamp blockStart = m_layout.startOf(state().block);
    const Stamp barrierTicks = m_layout.ticks(order.lastBlockBarrier());
    const Stamp flight = semantics.isAsynchronous ? m_layout.inFlight() : 0;
    const bool isSimple = order.isSimple();
    // An earlier strong access whose value this one reads precedes it, even without a fence.
    const bool supersedesStrong = (first & kStrong) && semantics.usesLoadedValue;

    for (const auto lane : SetBits{lanesToCheck(block, event, warp, kIsPlainWrite)}) {
        const std::uint32_t thread = warp * kWarpSize + lane;
        const Stamp now = first + lane * oneThread;
        const auto isPast = [&](Stamp stamp) {
            return stamp == 0 || stamp - blockStart < barrierTicks || ((stamp ^ now) & identity) == 0;
        };
        const auto check = [&](Stamp stamp) {
            const bool areBothAtomic = (stamp & now & kStrong) && !((stamp | now) & kBlockScoped);
            if (!areBothAtomic && !isPast(stamp)) [[unlikely]]
                examine(block, event, thread, stamp, now);
        };
        for (History& history : histories.at(event.offsetOf(thread), sizeShift)) {
            auto& [oldest, furthest] = history.others;
            check(history.write);
            if (kIsPlainWrite || ((oldest | furthest | now) & kWrites)) {
                for (Stamp& other : history.others) {
                    if ((other | now) & kWrites) check(other);
                    if (supersedesStrong && (other & kStrong)) other = 0;
                }
            }
            if constexpr (kIsPlainWrite) {
                history = {now | flight};
            } else {
                const auto isSpent = [&](Stamp stamp) {
                    return isPast(stamp) ||
                           (!isSimple && order.precedesByWarpBarrier(m_layout.accessIdOf(stamp), thread));
                };
                if (isSpent(oldest))
                    oldest = now;
                else if (((now ^ oldest) & identity) >= ((furthest ^ oldest) & identity) || isSpent(furthest))
                    furthest = now;
            }
        }
    }
}

void RaceChecker::examine(const Block& block, const MemoryEvent& event, std::uint32_t thread, Stamp earlier,
                          Stamp later) {
    const AccessId accessId = m_layout.accessIdOf(earlier);
    if ((earlier & later & kStrong) && accessId.block == state().block) return;
    const bool isCachedLoad = !(later & (kWrites | kStrong)) && !semanticsOf(event.op).bypassesCache;
    if (state().order->precedes(accessId, thread, isCachedLoad)) return;
    const auto [site, otherSite] = std::minmax({m_layout.siteOf(earlier), m_layout.siteOf(later)});
    bugs().report({Code::Race, site, otherSite}, [&] { return explain(block, event, thread, earlier, later); });
}

Finding RaceChecker::explain(const Block& block, const MemoryEvent& event, std::uint32_t thread, Stamp earlier,
                             Stamp later) const {
    const AccessId accessId = m_layout.accessIdOf(earlier);
    const Location& here = observers().locationOf(m_layout.siteOf(later));
    const Location& there = observers().locationOf(m_layout.siteOf(earlier));
    const bool isSameBlock = accessId.block == state().block;
    const bool isSameWarp = isSameBlock && accessId.thread / kWarpSize == thread / kWarpSize;
    const Geometry& geometry = block.grid.geometry;
    const Cell cell = Cell::of(event, thread);

    std::string fix =
        isSameWarp    ? "Put __syncthreads() or __syncwarp() between the two: a warp's lanes do not run in lockstep."
        : isSameBlock ? "Put __syncthreads() between the two."
                      : "Blocks run in any order. Write to a separate buffer, or split the work into two launches.";
    if (m_layout.isInFlight(earlier))
        fix = "Wait for the asynchronous copy, and then synchronise, before its target is used.";
    else if (earlier & later & kStrong)
        fix = "Use atomics of device scope between blocks.";
    else if (state().order->precedes(accessId, thread, false))
        fix = "Put __threadfence() between the atomic that lets this thread in and the load.";
    else if (here == there)
        fix += " Where several threads update one value, use an atomic such as atomicAdd.";

    Finding finding = bugs().about(
        block, event.op, thread,
        error(Code::Race,
              fmt::format("{} {}, which thread {} of {} {} {}, with nothing to order the two.", verbOf(later),
                          cell.name(), toText(geometry.block.coordinatesOf(accessId.thread)),
                          isSameWarp    ? "the same warp"
                          : isSameBlock ? "the same block"
                                        : "block " + toText(geometry.grid.coordinatesOf(accessId.block)),
                          m_layout.isInFlight(earlier) ? "is still copying to" : verbOf(earlier),
                          here == there             ? "on this same line"
                          : here.file == there.file ? fmt::format("at line {}", there.line)
                                                    : fmt::format("at {}:{}", fileNameOf(there.file), there.line)),
              std::move(fix)));
    cell.addTo(*finding.occurrence);
    finding.occurrence->otherSide = there;
    return finding;
}

void RaceChecker::followThreads(const MemoryEvent& event, const OpSemantics& semantics, std::uint32_t warp,
                                Stamp first) {
    for (const auto lane : SetBits{event.threads.lanes[warp]}) {
        const std::uint32_t thread = warp * kWarpSize + lane;
        RaceState::Thread& own = state().threads[thread];
        if (semantics.isAsynchronous && event.writes()) {
            own.copies.push_back({event.offsetOf(thread), std::countr_zero(event.access.sizeBytes),
                                  (first + lane * m_layout.oneThread()) | m_layout.inFlight(), own.committedGroups});
        } else if (semantics.role == Role::Load) {
            own.lastLoaded = event.hosts[thread];
            own.lastLoadSite = m_layout.siteOf(first);
        } else if (semantics.isCompareAndSwap && std::exchange(own.lastLoaded, nullptr) == event.hosts[thread]) {
            m_firstGuesses.insert(own.lastLoadSite);
        }
    }
}

void RaceChecker::awaitCopies(const LaneSet& threads, const OpSemantics& semantics) {
    threads.forEachThread([&](std::uint32_t thread) {
        RaceState::Thread& own = state().threads[thread];
        std::erase_if(own.copies, [&](const RaceState::Copy& copy) {
            if (!semantics.awaitsUncommitted && copy.group + semantics.groupsToLeave >= own.committedGroups)
                return false;
            const Stamp landed =
                m_layout.stamp(state().block, state().order->now(), m_layout.siteOf(copy.stamp), kWrites) +
                thread * m_layout.oneThread();
            for (History& history : state().shared.at(copy.offsetBytes, copy.sizeShift))
                if (history.write == copy.stamp) history.write = landed;
            return true;
        });
    });
}

} // namespace wd::sim
