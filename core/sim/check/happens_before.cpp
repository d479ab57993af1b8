#include "sim/check/happens_before.h"

#include <algorithm>
#include <utility>

namespace wd::sim {
namespace {

SharedClock shared(SparseClock clock) {
    return std::make_shared<const SparseClock>(std::move(clock));
}

} // namespace

void HappensBefore::Joiner::addTo(SharedClock& clock, const SharedClock& more) {
    if (!more || clock == more) return;
    if (clock != m_clock || more != m_more) m_result = joined(m_clock = clock, m_more = more);
    clock = m_result;
}

const HappensBefore::Group& HappensBefore::groupOf(std::uint32_t thread) const {
    return *std::ranges::find_if(m_groups[thread / kWarpSize],
                                 [&](const Group& group) { return group.lanes >> thread % kWarpSize & 1; });
}

/// Gives the lanes of `group` its clocks.
void HappensBefore::assign(std::uint32_t warp, Group group) {
    if (m_groups.empty()) m_groups.assign(m_warpCount, {Group()});
    std::vector<Group>& groups = m_groups[warp];
    for (Group& other : groups) {
        if (other.clocks == group.clocks) group.lanes |= other.lanes;
        other.lanes &= ~group.lanes;
    }
    std::erase_if(groups, [](const Group& other) { return other.lanes == 0; });
    groups.push_back(std::move(group));
}

/// Calls `edit` once for each set of the lanes that have the same clocks.
void HappensBefore::change(std::uint32_t warp, std::uint32_t lanes, auto edit) {
    while (lanes != 0) {
        const auto thread = static_cast<std::uint32_t>(warp * kWarpSize + std::countr_zero(lanes));
        Group group = m_groups.empty() ? Group() : groupOf(thread);
        group.lanes &= lanes;
        lanes &= ~group.lanes;
        edit(group.clocks);
        assign(warp, std::move(group));
    }
}

bool HappensBefore::precedes(const AccessId& accessId, std::uint32_t thread, bool isCachedLoad) const {
    if (precedesByWarpBarrier(accessId, thread)) return true;
    if (m_groups.empty()) return false;
    const ThreadClocks& clocks = groupOf(thread).clocks;
    const auto covers = [&](Part part) { return clocks[part] && clocks[part]->covers(accessId, m_block); };
    return covers(kKnown) || (!isCachedLoad && (covers(kObservedInBlock) || covers(kObservedInDevice)));
}

/// Returns the lanes' own accesses, and those ordered by barriers of their warp or block. m_now must have advanced.
SparseClock HappensBefore::pastOf(std::uint32_t warp, std::uint32_t lanes) const {
    SparseClock past;
    past.add({kAllLanes, kAllLanes, m_lastBlockBarrier});
    past.add({1U << warp, kAllLanes, m_lastWarpBarriers[warp]});
    past.add({1U << warp, lanes, m_now});
    return past;
}

HappensBefore::ThreadClocks HappensBefore::joinAll(const LaneSet& threads, bool withOwnAccesses) const {
    ThreadClocks all;
    if (withOwnAccesses) {
        SparseClock past;
        for (const auto warp : SetBits{threads.warps}) past.add(pastOf(warp, threads.lanes[warp]));
        all[kKnown] = shared(std::move(past));
    }
    if (m_groups.empty()) return all;
    ThreadClocks last;
    for (const auto warp : SetBits{threads.warps})
        for (const Group& group : m_groups[warp])
            for (std::size_t part = 0; part < kPartCount; ++part)
                if ((group.lanes & threads.lanes[warp]) != 0 && group.clocks[part] != last[part])
                    all[part] = joined(all[part], last[part] = group.clocks[part]);
    return all;
}

/// `clocks` must cover the clocks of each of the threads.
void HappensBefore::share(const LaneSet& threads, const ThreadClocks& clocks) {
    if (clocks == ThreadClocks{}) return;
    for (const auto warp : SetBits{threads.warps}) assign(warp, {threads.lanes[warp], clocks});
}

void HappensBefore::arriveAt(std::uint32_t barrier, const LaneSet& threads) {
    ++m_now;
    const ThreadClocks brought = joinAll(threads, true);
    for (std::size_t part = 0; part < kPartCount; ++part)
        m_arrivals[barrier][part] = joined(m_arrivals[barrier][part], brought[part]);
}

void HappensBefore::leaveBarrier(std::uint32_t barrier, const LaneSet& woken, const LaneSet& live) {
    ++m_now;
    const bool isWholeBlock = woken.includes(live);
    // A thread that has exited counts as arrived.
    LaneSet present = woken;
    for (std::uint32_t warp = 0; isWholeBlock && warp < m_groups.size(); ++warp) present.add(warp, kAllLanes);
    ThreadClocks all = joinAll(present, !isWholeBlock);
    if (const auto arrived = m_arrivals.extract(barrier))
        for (std::size_t part = 0; part < kPartCount; ++part) all[part] = joined(all[part], arrived.mapped()[part]);
    share(present, all);
    if (isWholeBlock) m_lastBlockBarrier = m_now;
}

void HappensBefore::syncWarp(std::uint32_t warp, std::uint32_t lanes, const LaneSet& live) {
    ++m_now;
    const bool isWholeWarp = (live.lanes[warp] & ~lanes) == 0;
    if (isWholeWarp) m_lastWarpBarriers[warp] = m_now;
    if (isWholeWarp && m_groups.empty()) return;
    LaneSet threads;
    threads.add(warp, lanes);
    share(threads, joinAll(threads, !isWholeWarp));
}

void HappensBefore::releaseFence(const LaneSet& threads, bool isBlockScoped) {
    ++m_now;
    for (const auto warp : SetBits{threads.warps}) {
        // Lanes that fence in one instruction do so for each other too.
        const SharedClock past = shared(pastOf(warp, threads.lanes[warp]));
        Joiner withPast;
        change(warp, threads.lanes[warp], [&](ThreadClocks& clocks) {
            clocks[kFencedForBlock] = clocks[kKnown];
            withPast.addTo(clocks[kFencedForBlock], past);
            if (!isBlockScoped) clocks[kFencedForDevice] = clocks[kFencedForBlock];
        });
    }
}

void HappensBefore::acquireFence(const LaneSet& threads, bool isBlockScoped) {
    if (m_groups.empty()) return;
    Joiner fromBlock;
    Joiner fromDevice;
    for (const auto warp : SetBits{threads.warps})
        change(warp, threads.lanes[warp], [&](ThreadClocks& clocks) {
            fromBlock.addTo(clocks[kKnown], std::exchange(clocks[kObservedInBlock], nullptr));
            if (!isBlockScoped) fromDevice.addTo(clocks[kKnown], std::exchange(clocks[kObservedInDevice], nullptr));
        });
}

SharedClock HappensBefore::publish(const LaneSet& threads) {
    ++m_now;
    return joinAll(threads, true)[kKnown];
}

SharedClock HappensBefore::publishOwn(std::uint32_t thread) {
    return shared({.spans = {{1U << thread / kWarpSize, 1U << thread % kWarpSize, ++m_now}}});
}

void HappensBefore::acquire(const LaneSet& threads, const SharedClock& clock) {
    if (!clock) return;
    Joiner joiner;
    for (const auto warp : SetBits{threads.warps})
        change(warp, threads.lanes[warp], [&](ThreadClocks& clocks) { joiner.addTo(clocks[kKnown], clock); });
}

void HappensBefore::release(std::uint32_t thread, const std::byte* address, bool isBlockScoped) {
    if (!hasFenced(thread)) return;
    const ThreadClocks& clocks = groupOf(thread).clocks;
    m_joiners[0].addTo(m_blockReleases[address], clocks[kFencedForBlock]);
    if (!isBlockScoped && clocks[kFencedForDevice]) m_sequences[address].release(m_block, clocks[kFencedForDevice]);
}

void HappensBefore::observe(std::uint32_t thread, const std::byte* address, bool isBlockScoped) {
    const auto note = [&](Part part, Joiner& joiner, const SharedClock& observed) {
        if (hasFences() && groupOf(thread).clocks[part] == observed) return;
        change(thread / kWarpSize, 1U << thread % kWarpSize,
               [&](ThreadClocks& clocks) { joiner.addTo(clocks[part], observed); });
    };
    if (const auto released = m_blockReleases.find(address); released != m_blockReleases.end())
        note(kObservedInBlock, m_joiners[1], released->second);
    const auto sequence = isBlockScoped ? m_sequences.end() : m_sequences.find(address);
    if (sequence == m_sequences.end()) return;
    if (m_lastSequence != &sequence->second || m_lastObserved->acquired.begin()->second != sequence->second.length()) {
        m_lastSequence = &sequence->second;
        m_lastObserved = shared({.acquired = {{m_lastSequence, m_lastSequence->length()}}});
    }
    note(kObservedInDevice, m_joiners[2], m_lastObserved);
}

} // namespace wd::sim
