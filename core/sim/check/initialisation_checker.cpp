#include "sim/check/initialisation_checker.h"

#include "base/text.h"
#include "sim/exec/cluster.h"

#include <numeric>
#include <utility>

namespace wd::sim {
namespace {

using ptx::Space;
using Role = OpSemantics::Role;

constexpr std::uint32_t kRegisterBytes = 8;

Finding describe(const Taint& taint) {
    if (taint.isOfVariable)
        return error(Code::Uninitialized, "uses a variable that has not been given a value.",
                     "Give the variable a first value where it is declared, as in float sum = 0. If one thread sets it "
                     "for the others, declare it __shared__.");
    if (!taint.cell.region)
        return error(Code::Barrier, "shuffles a value from a lane that takes no part, and uses the undefined result.",
                     "Have that lane call the shuffle too, with its bit in the mask, or leave its value unused.");
    const Region& region = *taint.cell.region;
    return error(Code::Uninitialized,
                 fmt::format("reads {}, which nothing has written, and uses the value.", taint.cell.name()),
                 region.isAllocation ? "Write it first, or start the buffer as zeros."
                 : contains(region.name, "local array")
                     ? "Give it a value first. Each thread has its own local array: if other threads are meant to fill "
                       "it, declare it __shared__."
                     : "Give it a value first: shared, local and allocated memory start with whatever was there.");
}

} // namespace

Hooks InitialisationChecker::hooksFor(const Op& op) const {
    return {.before = semanticsOf(op).unsetsRegisters, .onAccess = !loadsConstant(op)};
}

void InitialisationChecker::onResume(Block& block) {
    Checker::onResume(block);
    watchWhileTainted();
}

void InitialisationChecker::onStart(Block& block) {
    InitialisationState& fresh = stateOf(block);
    const Window& shared = block.grid.addresses.window(Space::Shared);
    const std::uint64_t localBytes = block.grid.program.stackBytes * block.grid.shape.threadCount;
    if (!fresh.shared) fresh.shared = UnwrittenBits(shared.storageBytes, true);
    fresh.writtenUpTo.clear();
    for (const Region& region : shared.regions) {
        fresh.shared.fill(region.offsetBytes, region.sizeBytes, !region.startsZeroed);
        fresh.writtenUpTo.push_back(region.offsetBytes);
    }
    // Stacks with room for recursion are mostly untouched, and new pages are then cheaper than clearing.
    if (constexpr std::uint64_t kClearedBytes = 1 << 20; !fresh.local || localBytes > kClearedBytes)
        fresh.local = UnwrittenBits(localBytes, true);
    else
        fresh.local.fill(0, localBytes, true);
    fresh.registers.reset(block.grid.program.slots.size(), block.grid.shape.threadCount);
    fresh.parked.clear();
    fresh.hasCopiedIntoShared = false;
    fresh.offered.clear();
    fresh.received.clear();
}

void InitialisationChecker::before(Block& block, const Op& op) {
    RegisterTaints& taints = state().registers;
    const OpSemantics& semantics = semanticsOf(op);
    if (semantics.unsetsRegisters) taintUnsetRegisters(block, op);
    watchWhileTainted();
    if (op.performs || (taints.empty() && state().received.empty())) return;
    m_op = &op;
    const LaneSet& active = block.active().set;
    const std::span<const Slot> in = op.in;
    switch (semantics.role) {
    case Role::Arithmetic:
    case Role::BitMove: compute(block, op, semantics.role == Role::BitMove); return;
    case Role::Store:
        use(block, in.first(1));
        if (semantics.isWarpWide) use(block, in, true);
        break;
    case Role::Shuffle:
        use(block, in.first(1));
        use(block, in.subspan(std::min<std::size_t>(2, in.size())));
        state().offered.resize(kMaxThreads);
        active.forEachThread([&](std::uint32_t thread) {
            const Taint* taint = in.size() > 1 ? taints.find(in[1], thread) : nullptr;
            state().offered[thread] = taint ? *taint : Taint{};
        });
        break;
    case Role::CallResult:
        for (const Slot slot : block.grid.program.routines[block.grid.program.callSites[op.detail].caller].savedSlots)
            taints.clear(slot, active);
        break;
    case Role::WarpgroupProduct: {
        // The sums follow the first three operands. The second says whether they are added to, or only replaced.
        const bool addsToSums = block.registers.peek(in[1], active.firstThread()) != 0;
        use(block, in.first(3));
        use(block, in.subspan(addsToSums ? 3 : 3 + op.out.size()));
        break;
    }
    case Role::Other: use(block, in, true); break;
    default: use(block, in);
    }
    for (const Slot slot : op.out) taints.clear(slot, active);
    if (semantics.role == Role::ShuffleResult && !state().received.empty())
        active.forEachThread(
            [&](std::uint32_t thread) { taints.set(op.out[0], thread, std::exchange(state().received[thread], {})); });
}

void InitialisationChecker::taintUnsetRegisters(const Block& block, const Op& op) {
    for (const Slot slot : semanticsTable().registersUnsetBy(op))
        block.active().set.forEachThread([&](std::uint32_t thread) {
            state().registers.set(slot, thread, {.bits = UINT64_MAX, .thread = thread, .isOfVariable = true});
        });
}

void InitialisationChecker::compute(Block& block, const Op& op, bool movesBits) {
    RegisterTaints& taints = state().registers;
    LaneSet tainted;
    for (const Slot slot : op.in) taints.findIn(slot, block.active().set, tainted);
    m_results.clear();
    tainted.forEachThread([&](std::uint32_t thread) {
        std::array<const Taint*, kMaxLaneInputs> each{};
        std::array<std::uint64_t, kMaxLaneInputs> values{};
        for (std::size_t i = 0; i < op.in.size(); ++i) {
            each[i] = taints.find(op.in[i], thread);
            values[i] = block.registers.peek(op.in[i], thread);
        }
        const auto operands = std::span(each).first(op.in.size());
        m_results.emplace_back(thread, movesBits ? taintOfBitMove(*op.kernel, operands, values)
                                                 : taintOfArithmetic(*op.kernel, operands));
    });
    taints.clear(op.out[0], block.active().set);
    for (auto& [thread, taint] : m_results) {
        if (!taint.origin && !movesBits) {
            taint.origin = &block.blamed(op, thread);
            taint.instructionCount = observers().instructionCount();
        }
        taints.set(op.out[0], thread, taint);
    }
}

void InitialisationChecker::use(const Block& block, std::span<const Slot> slots, bool allowsCopies) {
    for (const Slot slot : slots) {
        LaneSet tainted;
        state().registers.findIn(slot, block.active().set, tainted);
        tainted.forEachThread([&](std::uint32_t thread) {
            if (const Taint& taint = *state().registers.find(slot, thread); taint.isComputed || !allowsCopies)
                report(block, taint);
        });
        // The taint has been reported, and values computed from it would only repeat the finding.
        if (!allowsCopies) state().registers.clear(slot, tainted);
    }
}

void InitialisationChecker::onWarpCollective(Block& block, const WarpCollective& collective) {
    if (semanticsOf(collective.op).role != Role::Shuffle) return;
    if (collective.lanes == kAllLanes && state().offered.empty()) return;
    // Shuffling the lanes' own numbers tells where each value comes from. A lane that is absent gives 0.
    WarpOperands numbered = collective.operands;
    std::iota(numbered.a.begin(), numbered.a.end(), 1);
    CollectiveResult sources;
    collective.combine(numbered, collective.lanes, sources);
    const std::uint32_t first = collective.warp * kWarpSize;
    for (const auto lane : SetBits{collective.lanes}) {
        Taint taint;
        if (sources.values[lane] == 0)
            taint = {UINT32_MAX, true, first + lane, &block.blamed(collective.op, first + lane),
                     observers().instructionCount()};
        else if (!state().offered.empty())
            taint = state().offered[first + sources.values[lane] - 1];
        if (taint.bits == 0) continue;
        state().received.resize(kMaxThreads);
        state().received[first + lane] = taint;
    }
    if (!state().offered.empty())
        for (const auto lane : SetBits{collective.lanes}) state().offered[first + lane] = {};
    watchWhileTainted();
}

const UnwrittenBits* InitialisationChecker::marksOf(const Block& block, const Storage& storage, bool makes) {
    if (storage.space == Space::Shared)
        return &(storage.rank ? stateOf(block.cluster.block(*storage.rank)) : state()).shared;
    if (storage.space == Space::Local) return &state().local;
    if (storage.space != Space::Global) return nullptr;
    if (const auto found = m_memory.unwritten.find(storage.index); found != m_memory.unwritten.end())
        return &found->second;
    if (!makes) return nullptr;
    if (!block.grid.isSerial()) run().restartSerially(); // Other host threads read the map.
    return &(m_memory.unwritten[storage.index] = UnwrittenBits(storage.bytes.size(), false));
}

bool InitialisationChecker::isKnownWritten(const MemoryEvent& event) {
    if (event.storage.space != Space::Shared || event.storage.rank) return false;
    std::uint64_t& upTo = state().writtenUpTo[event.storage.index];
    const std::uint64_t regionEnd = event.storage.startBytes + event.storage.region->sizeBytes;
    if (upTo == regionEnd) return true;
    upTo = state().shared.firstUnwritten(upTo, regionEnd);
    return event.extent().end <= upTo;
}

void InitialisationChecker::onAccess(Block& block, const MemoryEvent& event) {
    const OpSemantics& semantics = semanticsOf(event.op);
    if (const UnwrittenBits* marks = isKnownWritten(event) ? nullptr : marksOf(block, event.storage, false)) {
        const bool reads = event.writes() ? semantics.needsOldValue : semantics.role != Role::Copy;
        if (reads && marks->isAnyUnwritten(event)) load(block, event, *marks);
        if (event.writes())
            marks->markWritten(event);
        else if (!reads && event.storage.space == Space::Shared && !state().parked.empty())
            copyOut(block, event, *marks);
    }
    if (semantics.role == Role::Store && !semantics.isWarpWide && !state().registers.empty()) store(block, event);
}

Taint InitialisationChecker::taintAt(const Block& block, const MemoryEvent& event, const UnwrittenBits& marks,
                                     std::uint32_t thread, std::uint32_t skipBytes, std::uint32_t sizeBytes) const {
    const std::uint64_t bits = marks.get(event.offsetOf(thread) + skipBytes, sizeBytes);
    if (bits == 0) return {};
    Taint taint{
        bits, false, thread, &block.blamed(event.op, thread), observers().instructionCount(), Cell::of(event, thread)};
    taint.cell.offsetBytes += skipBytes;
    taint.cell.sizeBytes = sizeBytes;
    const auto parked = state().parked.find(event.hosts[thread] + skipBytes + std::countr_zero(bits) / 8);
    if (parked != state().parked.end()) taint = parked->second;
    taint.bits = bits;
    return taint;
}

/// Only a plain load makes a copy; an atomic, printf and a matrix load put the value to use.
void InitialisationChecker::load(const Block& block, const MemoryEvent& event, const UnwrittenBits& marks) {
    const OpSemantics& semantics = semanticsOf(event.op);
    const bool copies = semantics.role == Role::Load && !semantics.isWarpWide;
    const std::uint32_t sizeBytes = copies ? event.access.sizeBytes / static_cast<std::uint32_t>(event.op.out.size())
                                           : std::min(event.access.sizeBytes, kRegisterBytes);
    event.threads.forEachThread([&](std::uint32_t thread) {
        for (std::uint32_t part = 0; part * sizeBytes < event.access.sizeBytes; ++part) {
            const Taint taint = taintAt(block, event, marks, thread, part * sizeBytes, sizeBytes);
            if (copies)
                state().registers.set(event.op.out[part], thread, taint);
            else if (taint.bits != 0)
                report(block, taint);
        }
    });
    watchWhileTainted();
}

/// An asynchronous copy takes no marks along, so it counts as an effect of any value that was computed from a taint.
void InitialisationChecker::copyOut(const Block& block, const MemoryEvent& event, const UnwrittenBits& marks) {
    event.threads.forEachThread([&](std::uint32_t thread) {
        for (std::uint32_t byte = 0; byte < event.access.sizeBytes; ++byte)
            if (const Taint taint = taintAt(block, event, marks, thread, byte, 1); taint.isComputed)
                return report(block, taint);
    });
}

void InitialisationChecker::store(const Block& block, const MemoryEvent& event) {
    const std::span<const Slot> values = std::span(event.op.in).subspan(1);
    const std::uint32_t sizeBytes = event.access.sizeBytes / static_cast<std::uint32_t>(values.size());
    const bool isLocal = event.storage.space == Space::Local;
    const bool isOwnShared = event.storage.space == Space::Shared && block.cluster.size() == 1;
    for (std::uint32_t part = 0; part < values.size(); ++part) {
        LaneSet tainted;
        state().registers.findIn(values[part], event.threads, tainted);
        const LaneSet unset = values.size() == 1 ? findUnsetElements(block, event, values[part], tainted) : LaneSet();
        tainted.forEachThread([&](std::uint32_t thread) {
            Taint taint = *state().registers.find(values[part], thread);
            taint.bits &= lowBytes(sizeBytes);
            if (taint.bits == 0) return;
            const bool isCopy = !taint.isComputed && taint.isWholeBytes();
            if (!isLocal && !isOwnShared && !isCopy) return report(block, taint);
            if (unset.contains(thread)) return report(block, taint);
            if (!isLocal && !isCopy) {
                taint.isComputed = true;
                giveOrigin(block, taint);
            }
            if (event.storage.space == Space::Shared) {
                InitialisationState& owner = stateOf(block.cluster.block(event.storage.rank.value_or(block.rank)));
                owner.writtenUpTo[event.storage.index] = event.storage.startBytes;
                owner.hasCopiedIntoShared |= isCopy;
            }
            const std::uint32_t skipBytes = part * sizeBytes;
            marksOf(block, event.storage, true)->set(event.offsetOf(thread) + skipBytes, sizeBytes, taint.bits);
            for (const std::byte& byte : std::span(event.hosts[thread] + skipBytes, sizeBytes)) {
                if (isLocal || !isCopy)
                    state().parked[&byte] = taint;
                else
                    state().parked.erase(&byte);
            }
        });
    }
}

/// Padding never fills neighbouring threads' stores, one beside the other. Those are whole elements of an array.
LaneSet InitialisationChecker::findUnsetElements(const Block& block, const MemoryEvent& event, Slot value,
                                                 const LaneSet& tainted) const {
    const std::uint32_t sizeBytes = event.access.sizeBytes;
    LaneSet unset;
    // A struct with no members has one byte, which nothing ever sets.
    if (event.storage.space != Space::Global || sizeBytes == 1 || tainted.empty()) return unset;
    const auto addressOfStore = [&](std::uint32_t thread) {
        return reinterpret_cast<std::uintptr_t>(event.hosts[thread]);
    };
    const auto addressesOf = [&](const LaneSet& threads) {
        std::vector<std::uintptr_t> addresses;
        threads.forEachThread([&](std::uint32_t thread) { addresses.push_back(addressOfStore(thread)); });
        std::ranges::sort(addresses);
        return addresses;
    };
    const std::vector<std::uintptr_t> ofAll = addressesOf(event.threads);
    const std::vector<std::uintptr_t> ofTainted = addressesOf(tainted);
    tainted.forEachThread([&](std::uint32_t thread) {
        const Taint& taint = *state().registers.find(value, thread);
        const Region* source = taint.cell.region;
        if ((taint.bits & lowBytes(sizeBytes)) != lowBytes(sizeBytes)) return;
        if (!taint.isOfVariable && (!source || source->host)) return;
        const bool isThreadsOwn = taint.isOfVariable || contains(source->name, "local array");
        if (!isThreadsOwn && (state().hasCopiedIntoShared || block.cluster.size() > 1)) return;
        // Threads can share the copying of structs out of shared memory, and then one of them copies a word of padding.
        const std::vector<std::uintptr_t>& neighbours = isThreadsOwn ? ofAll : ofTainted;
        if (std::ranges::binary_search(neighbours, addressOfStore(thread) - sizeBytes) ||
            std::ranges::binary_search(neighbours, addressOfStore(thread) + sizeBytes))
            unset.addThread(thread);
    });
    return unset;
}

void InitialisationChecker::onFrameCopy(Block& block, const FrameCopy& copy) {
    const auto offsetOf = [&](const std::byte* host) {
        return static_cast<std::size_t>(host - block.memory.stackOf(0));
    };
    if (!copy.from) return state().local.fill(offsetOf(copy.to), copy.sizeBytes, false);
    const std::span<std::byte> marks = state().local.marks();
    std::copy_n(&marks[offsetOf(copy.from)], copy.sizeBytes, &marks[offsetOf(copy.to)]);
    std::map<const std::byte*, Taint>& parked = state().parked;
    parked.erase(parked.lower_bound(copy.to), parked.lower_bound(copy.to + copy.sizeBytes));
    for (auto byte = parked.lower_bound(copy.from); byte != parked.end() && byte->first < copy.from + copy.sizeBytes;
         ++byte)
        parked[copy.to + (byte->first - copy.from)] = byte->second;
}

void InitialisationChecker::onHeapChange(Block& block, std::uint64_t address, std::optional<std::uint64_t> sizeBytes) {
    if (sizeBytes)
        marksOf(block, block.memory.storageOf(Space::Global, address), true)
            ->fill(address - m_memory.heapAddress(), *sizeBytes, true);
}

void InitialisationChecker::giveOrigin(const Block& block, Taint& taint) const {
    if (taint.origin) return;
    taint.origin = &block.blamed(*m_op, taint.thread);
    taint.instructionCount = observers().instructionCount();
}

void InitialisationChecker::report(const Block& block, Taint taint) {
    giveOrigin(block, taint);
    const Code code = taint.cell.region || taint.isOfVariable ? Code::Uninitialized : Code::Barrier;
    bugs().report({code, observers().siteOf(block, *taint.origin, taint.thread)}, [&] {
        Finding finding = bugs().about(block, *taint.origin, taint.thread, describe(taint));
        finding.occurrence->instructionCount = taint.instructionCount;
        if (taint.cell.region) taint.cell.addTo(*finding.occurrence);
        return finding;
    });
}

} // namespace wd::sim
