#include "sim/check/race_checker.h"

#include "ptx/toolkit_header.h"
#include "sim/check/race_report.h"
#include "sim/exec/cluster.h"

#include <utility>

namespace wd::sim {
namespace {

using Role = OpSemantics::Role;
using Completion = OpSemantics::Completion;
constexpr Stamp kWrites = StampLayout::kWrites;
constexpr Stamp kStrong = StampLayout::kStrong;
constexpr Stamp kBlockScoped = StampLayout::kBlockScoped;

bool areAtomicInDevice(Stamp a, Stamp b) {
    return (a & b & kStrong) && !((a | b) & kBlockScoped);
}

/// Tells whether the op can order some threads' accesses and not those of the rest of their block.
bool ordersSomeThreads(const Program& program, const Op& op, const OpSemantics& semantics) {
    if (semantics.role == Role::BarrierWait) {
        const SlotInfo& count = program.slots[op.in[1]];
        return count.role != SlotInfo::Role::Constant || count.bits != 0;
    }
    return semantics.role == Role::WarpSync || semantics.role == Role::ClusterArrival || semantics.releases ||
           op.stepsMbarrier;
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

/// The kernels of CUB and Thrust order their blocks through flags, in ways that PTX's memory model does not cover.
bool isInLibraryKernel(const Location& where) {
    return ptx::isToolkitHeader(where.file) && (contains(where.file, "/cub/") || contains(where.file, "/thrust/"));
}

/// Of neighbouring lanes that read one address, the first and the last stand for the rest.
std::uint32_t lanesToCheck(const Block& block, const MemoryEvent& event, std::uint32_t warp, bool isPlainWrite) {
    const std::uint32_t lanes = event.threads.lanes[warp];
    if (isPlainWrite && !std::has_single_bit(lanes) && isLibrarysBroadcast(block, event, warp))
        return 1U << *SetBits{lanes};
    if (event.writes() || lanes != kAllLanes) return lanes;
    std::array<const std::byte*, kWarpSize> hosts{};
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) hosts[lane] = event.hosts[warp * kWarpSize + lane];
    std::uint32_t changes = 0;
    for (std::uint32_t lane = 1; lane < kWarpSize; ++lane)
        changes |= std::uint32_t{hosts[lane] != hosts[lane - 1]} << lane;
    return changes | changes >> 1 | 1 | 1U << (kWarpSize - 1);
}

} // namespace

RaceChecker::RaceChecker(const CheckContext& context, const Program& program, const Geometry& geometry)
    : Checker(context), m_layout(geometry.grid.volume(), observers().siteCount()),
      m_isAtomicSite(observers().siteCount()), m_isCopySite(observers().siteCount()) {
    for (const Op& op : program.ops) {
        m_followsLoads |= semanticsOf(op).isCompareAndSwap;
        m_keepsAllReaders |= ordersSomeThreads(program, op, semanticsOf(op));
    }
}

void RaceChecker::finish() {
    bugs().withdraw([&](const BugList::Key& key) {
        if (key.code != Code::Race) return false;
        if (key.severity != Severity::Error) return bugs().has({Code::Race, key.site, key.otherSite});
        const auto isGuess = [&](Site load, Site other) {
            return m_firstGuesses.contains(load) && m_isAtomicSite[other];
        };
        if (isGuess(key.site, key.otherSite) || isGuess(key.otherSite, key.site)) return true;
        m_racingSites.insert({key.site, key.otherSite});
        return false;
    });
}

Hooks RaceChecker::hooksFor(const Op& op) const {
    const OpSemantics& semantics = semanticsOf(op);
    return {.before = semantics.role == Role::Fence || semantics.role == Role::BarrierArrival,
            .after = semantics.isWarpWide,
            .onAccess = !loadsConstant(op)};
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
    fresh.lastLoads.assign(m_followsLoads ? block.grid.shape.threadCount : 0, {});
    if (!m_sequences.empty()) m_oldSequences.splice(m_oldSequences.end(), fresh.sequences);
    fresh.sequences.clear();
    fresh.overwrittenStores.clear();
}

ReleaseSequence& RaceChecker::newSequence(const Block& block) {
    return stateOf(block.cluster.block(0)).sequences.emplace_back();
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
    default: break;
    }
}

void RaceChecker::after(Block& block, const Op&) {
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
    if (const auto known = m_globals.find(heap); sizeBytes && known != m_globals.end()) {
        known->second.histories.forget(address - block.grid.memory.heapAddress(), *sizeBytes);
        known->second.overwrittenStores.clear();
    }
}

RaceState& RaceChecker::ownerOfShared(const Block& block, const MemoryEvent& event) {
    return event.storage.rank ? stateOf(block.cluster.block(*event.storage.rank)) : state();
}

Histories* RaceChecker::historiesFor(const Block& block, const MemoryEvent& event) {
    if (event.storage.space == ptx::Space::Shared && run().plan().hasSharedHistories)
        return &ownerOfShared(block, event).shared;
    if (event.storage.space != ptx::Space::Global || !run().bufferAt(event.storage.index).hasHistories) return nullptr;
    const auto [known, isNew] = m_globals.try_emplace(event.storage.index);
    if (isNew) known->second.histories = Histories(event.storage.bytes.size());
    return &known->second.histories;
}

/// A volatile load sees atomics as a relaxed one does. A volatile store counts as strong only as the flag after a
/// fence.
Stamp RaceChecker::kindOf(const MemoryEvent& event, const OpSemantics& semantics, std::uint32_t thread) const {
    const bool writes = event.writes() && semantics.modifiesMemory;
    // A load that is inlined from a header is a call of __ldg, and the author may mean to overwrite what it has read.
    if (semantics.isNonCoherent)
        return event.op.instruction == event.op.usersInstruction ? StampLayout::kNonCoherentLoad : 0;
    if (semantics.role == Role::Copy && !writes) return 0;
    const bool isStrong = semantics.isStrong || (semantics.isVolatile && (!writes || state().order->hasFenced(thread)));
    return (writes ? kWrites : 0) | (isStrong ? kStrong : 0) | (semantics.isBlockScoped ? kBlockScoped : 0);
}

/// A reduction counts as an atomic that is done at once, and so does reading global memory for a copy.
bool RaceChecker::isInFlight(const MemoryEvent& event) const {
    const OpSemantics& semantics = semanticsOf(event.op);
    if (semantics.completion == Completion::None) return false;
    return event.writes() ? !semantics.isStrong : event.storage.space == ptx::Space::Shared;
}

void RaceChecker::onAccess(Block& block, const MemoryEvent& event) {
    const OpSemantics& semantics = semanticsOf(event.op);
    Histories* histories = historiesFor(block, event);
    if (!histories) {
        // Memory that is only screened can still pass on an order.
        const bool isWritten =
            event.storage.space == ptx::Space::Shared ||
            (event.storage.space == ptx::Space::Global && run().bufferAt(event.storage.index).isWritten);
        if (!isWritten || !(semantics.isStrong || semantics.isVolatile || m_followsLoads)) return;
    }
    HappensBefore& order = *state().order;
    const bool isBlockScoped =
        semantics.isBlockScoped || (event.storage.space == ptx::Space::Shared && block.cluster.size() == 1);
    if (semantics.releases) order.releaseFence(event.threads, semantics.isBlockScoped);
    if (order.now() >= m_layout.lastEpoch())
        raise(Code::Limit,
              fmt::format("A block synchronises more than {} times, too many to check.", m_layout.lastEpoch()),
              "Check a smaller launch.");
    if (histories && event.storage.space == ptx::Space::Global) checkNonCoherent(block, event, *histories);
    if (histories && semantics.role == Role::Store) noteOverwrittenStore(block, event, *histories);

    for (const auto warp : SetBits{event.threads.warps}) {
        const std::uint32_t leader = event.threads.firstThreadOf(warp);
        const Stamp kind = kindOf(event, semantics, leader);
        const Site site = observers().siteOf(block, event.op, leader);
        const Stamp first = stampOf(warp * kWarpSize, site, kind);
        if (histories && (kind & (kWrites | kStrong)) == kWrites)
            checkWarp<true>(block, event, *histories, warp, first);
        else if (histories)
            checkWarp<false>(block, event, *histories, warp, first);
        if (semantics.completion > Completion::CopyGroup && isInFlight(event)) m_isCopySite[site] = true;
        if (!(kind & kStrong) || event.op.stepsMbarrier) continue;
        if (kind & kWrites) m_isAtomicSite[site] = true;
        if (!semantics.usesLoadedValue && !order.hasFences()) continue;
        for (const auto lane : SetBits{event.threads.lanes[warp]}) {
            const std::uint32_t thread = warp * kWarpSize + lane;
            if (semantics.usesLoadedValue) order.observe(thread, event.hosts[thread], isBlockScoped);
            if (kind & kWrites) order.release(thread, event.hosts[thread], isBlockScoped);
        }
    }
    if (m_followsLoads) followLoads(block, event, semantics);
    if (semantics.acquires) order.acquireFence(event.threads, semantics.isBlockScoped);
}

/// `first` is the stamp of the warp's lane 0.
template <bool kIsPlainWrite>
void RaceChecker::checkWarp(const Block& block, const MemoryEvent& event, Histories& histories, std::uint32_t warp,
                            Stamp first) {
    const HappensBefore& order = *state().order;
    const int sizeShift = std::countr_zero(event.access.sizeBytes);
    const Stamp identity = m_layout.identityMask();
    const Stamp oneThread = m_layout.oneThread();
    const Stamp blockStart = m_layout.startOf(state().block);
    const Stamp barrierTicks = m_layout.ticks(order.lastBlockBarrier());
    const Stamp flight = isInFlight(event) ? m_layout.inFlight() : 0;
    const bool isSimple = order.isSimple();
    // An earlier strong access whose value this one reads precedes it, even without a fence. But a thread can know
    // which ones were earlier only if it tests the value.
    const bool supersedesStrong = (first & kStrong) && semanticsOf(event.op).mayTestValue;
    const bool keepsAllReaders = m_keepsAllReaders && !event.op.stepsMbarrier;
    const bool looksAtReaders = (first & kWrites) && histories.hasReaders();
    const std::uint32_t checkedLanes = lanesToCheck(block, event, warp, kIsPlainWrite);
    const std::uint32_t skippedLanes =
        keepsAllReaders && !(first & kWrites) ? event.threads.lanes[warp] & ~checkedLanes : 0;

    for (const auto lane : SetBits{checkedLanes}) {
        const std::uint32_t thread = warp * kWarpSize + lane;
        const std::uint64_t offsetBytes = event.offsetOf(thread);
        const Stamp now = first + lane * oneThread;
        const auto isPast = [&](Stamp stamp) {
            return stamp == 0 || stamp - blockStart < barrierTicks || ((stamp ^ now) & identity) == 0;
        };
        const auto check = [&](Stamp stamp) {
            if (!areAtomicInDevice(stamp, now) && !isPast(stamp)) [[unlikely]]
                examine(block, event, thread, stamp, now);
        };
        for (History& history : histories.at(offsetBytes, sizeShift)) {
            auto& [oldest, furthest] = history.others;
            check(history.write);
            if (kIsPlainWrite || ((oldest | furthest | now) & kWrites)) {
                for (Stamp& other : history.others) {
                    if ((other | now) & kWrites) check(other);
                    if (supersedesStrong && (other & kStrong)) other = 0;
                }
            }
            if (std::vector<Readers>* list =
                    looksAtReaders ? histories.readersOf(offsetBytes, history, false) : nullptr) {
                checkReaders(block, event, thread, *list, now);
                if (kIsPlainWrite) list->clear();
                if (supersedesStrong)
                    std::erase_if(*list, [](const Readers& old) { return (old.first & kStrong) != 0; });
            }
            if constexpr (kIsPlainWrite) {
                history = {now | flight};
            } else if (flight) {
                histories.readersOf(offsetBytes, history, true)->push_back({now | flight, 1});
            } else {
                const auto isSpent = [&](Stamp stamp) {
                    return isPast(stamp) ||
                           (!isSimple && order.precedesByWarpBarrier(m_layout.accessIdOf(stamp), thread));
                };
                Stamp left = now;
                if (isSpent(oldest))
                    oldest = std::exchange(left, 0);
                else if (((now ^ oldest) & identity) >= ((furthest ^ oldest) & identity) || isSpent(furthest))
                    std::swap(furthest, left);
                if (!keepsAllReaders) continue;
                if (left != 0 && !(left & kWrites) && (left == now || !isSpent(left))) {
                    const std::uint32_t itsLane = m_layout.accessIdOf(left).thread % kWarpSize;
                    keep(*histories.readersOf(offsetBytes, history, true), {left - itsLane * oneThread, 1U << itsLane});
                }
                // The lanes after this one that read the same address have not been looked at.
                if (const int count = std::countr_one(skippedLanes >> lane >> 1); count > 0)
                    keep(*histories.readersOf(offsetBytes, history, true), {first, ((1U << count) - 1) << lane << 1});
            }
        }
    }
}

bool RaceChecker::precedesBlockBarrier(Stamp stamp) const {
    return stamp - m_layout.startOf(state().block) < m_layout.ticks(state().order->lastBlockBarrier());
}

void RaceChecker::keep(std::vector<Readers>& list, Readers readers) const {
    constexpr std::size_t kMostReaders = 256;
    if (!list.empty() && list.back().first == readers.first) {
        list.back().lanes |= readers.lanes;
        return;
    }
    if (!list.empty() && precedesBlockBarrier(list.back().first))
        std::erase_if(list, [&](const Readers& old) { return precedesBlockBarrier(old.first); });
    if (list.size() >= kMostReaders) return;
    // A lane's read replaces its earlier ones.
    std::erase_if(list, [&](const Readers& old) {
        return ((old.first ^ readers.first) & m_layout.identityMask()) == 0 && (old.lanes & ~readers.lanes) == 0;
    });
    list.push_back(readers);
}

void RaceChecker::checkReaders(const Block& block, const MemoryEvent& event, std::uint32_t thread,
                               std::vector<Readers>& list, Stamp now) {
    std::erase_if(list, [&](const Readers& readers) { return precedesBlockBarrier(readers.first); });
    for (const Readers& readers : list) {
        if (areAtomicInDevice(readers.first, now) ||
            state().order->precedesByWarpBarrier(m_layout.accessIdOf(readers.first), thread))
            continue;
        for (const auto lane : SetBits{readers.lanes})
            if (const Stamp stamp = readers.first + lane * m_layout.oneThread();
                (stamp ^ now) & m_layout.identityMask())
                examine(block, event, thread, stamp, now);
    }
}

/// The compiler reads through the read-only cache where __restrict__ tells it that nothing writes there.
void RaceChecker::checkNonCoherent(const Block& block, const MemoryEvent& event, Histories& histories) {
    const OpSemantics& semantics = semanticsOf(event.op);
    const bool hasLoads = m_globals.at(event.storage.index).hasNonCoherentLoads |= semantics.isNonCoherent;
    if (!hasLoads || (!semantics.isNonCoherent && !event.writes())) return;
    event.threads.forEachThread([&](std::uint32_t thread) {
        const History& history = histories.at(event.offsetOf(thread), std::countr_zero(event.access.sizeBytes)).front();
        const Stamp other = semantics.isNonCoherent ? history.write
                            : (history.others[0] & StampLayout::kKindMask) == StampLayout::kNonCoherentLoad
                                ? history.others[0]
                                : 0;
        if (other == 0) return;
        bugs().report({Code::Aliasing, event.storage.index, 0, Severity::Warning}, [&] {
            const Cell cell = Cell::of(event, thread);
            const Location& there = observers().locationOf(m_layout.siteOf(other));
            Finding finding =
                bugs().about(block, event.op, thread,
                             warning(Code::Aliasing,
                                     semantics.isNonCoherent
                                         ? fmt::format("reads {} through a __restrict__ pointer or __ldg, which "
                                                       "promises that nothing changes it, but line {} has written it.",
                                                       cell.name(), there.line)
                                         : fmt::format("writes {}, which line {} reads through a __restrict__ pointer, "
                                                       "and so takes to be unchanged.",
                                                       cell.name(), there.line),
                                     "Pass separate buffers, or take __restrict__ off the pointers. The compiler may "
                                     "reorder or drop such reads."));
            cell.addTo(*finding.occurrence);
            finding.occurrence->otherSide = there;
            return finding;
        });
    });
}

OverwrittenStores& RaceChecker::overwrittenStoresOf(const Block& block, const MemoryEvent& event) {
    if (event.storage.space == ptx::Space::Global) return m_globals.at(event.storage.index).overwrittenStores;
    return ownerOfShared(block, event).overwrittenStores;
}

/// One thread is enough. If a later thread of the op has cleared a flag, the first one meets that store in the history.
void RaceChecker::noteOverwrittenStore(const Block& block, const MemoryEvent& event, Histories& histories) {
    if (event.op.in.size() != 2 || event.op.instruction->name() != "st") return;
    const std::uint32_t thread = event.threads.firstThread();
    const std::uint32_t sizeBytes = event.access.sizeBytes;
    if (sizeBytes > sizeof(std::uint64_t)) return;
    const Stamp earlier = histories.at(event.offsetOf(thread), std::countr_zero(sizeBytes)).front().write;
    if (earlier == 0 || m_layout.isInFlight(earlier)) return;
    const std::uint64_t bits = loadBits(event.hosts[thread], sizeBytes);
    if ((bits ^ block.registers.peek(event.op.in[1], thread)) & lowBytes(sizeBytes))
        overwrittenStoresOf(block, event)[event.hosts[thread]] = {earlier, bits};
}

/// Returns 0 unless the thread's store races with an overwritten store of another value.
Stamp RaceChecker::racingOverwrittenStore(const Block& block, const MemoryEvent& event, std::uint32_t thread,
                                          Stamp now) {
    const OverwrittenStores& stores = overwrittenStoresOf(block, event);
    const auto found = stores.find(event.hosts[thread]);
    if (found == stores.end()) return 0;
    const auto [stamp, bits] = found->second;
    const bool isOrdered = precedesBlockBarrier(stamp) || ((stamp ^ now) & m_layout.identityMask()) == 0 ||
                           state().order->precedes(m_layout.accessIdOf(stamp), thread, false);
    const bool differs =
        ((bits ^ block.registers.peek(event.op.in[1], thread)) & lowBytes(event.access.sizeBytes)) != 0;
    return differs && !isOrdered ? stamp : 0;
}

void RaceChecker::examine(const Block& block, const MemoryEvent& event, std::uint32_t thread, Stamp earlier,
                          Stamp later) {
    const AccessId accessId = m_layout.accessIdOf(earlier);
    if (m_lastOrdered == std::pair(earlier, later) || ((earlier & later & kStrong) && accessId.block == state().block))
        return;
    const bool isCachedLoad = !(later & (kWrites | kStrong)) && !semanticsOf(event.op).bypassesCache;
    if (state().order->precedes(accessId, thread, isCachedLoad)) {
        m_lastOrdered = {earlier, later};
        return;
    }
    if (isInLibraryKernel(observers().locationOf(m_layout.siteOf(earlier))) &&
        isInLibraryKernel(observers().locationOf(m_layout.siteOf(later))))
        return;
    Race race{block, event, thread, m_layout, earlier, later};
    const bool storesSameValue = race.storesSameValue();
    const Stamp overwritten = storesSameValue ? racingOverwrittenStore(block, event, thread, later) : 0;
    if (overwritten != 0) race.earlier = overwritten;
    const bool isHarmless = storesSameValue && overwritten == 0;
    const auto [site, otherSite] = std::minmax({m_layout.siteOf(race.earlier), m_layout.siteOf(later)});
    bugs().report({Code::Race, site, otherSite, isHarmless ? Severity::Warning : Severity::Error}, [&] {
        const RaceCause cause = isHarmless                                         ? RaceCause::SameValue
                                : overwritten != 0                                 ? RaceCause::Unknown
                                : m_isCopySite[m_layout.siteOf(earlier)]           ? RaceCause::CopyAwaitedByOthers
                                : state().order->precedes(accessId, thread, false) ? RaceCause::LoadWithoutFence
                                                                                   : RaceCause::Unknown;
        return explain(race, cause, observers(), bugs());
    });
}

void RaceChecker::followLoads(const Block& block, const MemoryEvent& event, const OpSemantics& semantics) {
    if (semantics.role != Role::Load && !semantics.isCompareAndSwap) return;
    event.threads.forEachThread([&](std::uint32_t thread) {
        RaceState::Load& last = state().lastLoads[thread];
        if (semantics.role == Role::Load)
            last = {event.hosts[thread], observers().siteOf(block, event.op, thread)};
        else if (std::exchange(last.host, nullptr) == event.hosts[thread])
            m_firstGuesses.insert(last.site);
    });
}

} // namespace wd::sim
