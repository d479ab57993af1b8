#include "sim/check/happens_before.h"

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

HappensBefore::Knowledge& HappensBefore::of(std::uint32_t thread) {
    m_threads.resize(m_threadCount);
    return m_threads[thread];
}

bool HappensBefore::precedes(const AccessId& accessId, std::uint32_t thread, bool isCachedLoad) const {
    if (plainlyPrecedes(accessId, thread)) return true;
    if (m_threads.empty()) return false;
    const auto covers = [&](Part part) {
        return m_threads[thread][part] && m_threads[thread][part]->covers(accessId, m_block);
    };
    return covers(kKnown) || (!isCachedLoad && (covers(kObservedInBlock) || covers(kObservedInDevice)));
}

/// What the lanes have done, and what barriers of their whole warp or block have told them. The clock must have ticked.
SparseClock HappensBefore::pastOf(std::uint32_t warp, std::uint32_t lanes) const {
    SparseClock past;
    past.add({kAllLanes, kAllLanes, m_lastBlockBarrier});
    past.add({1U << warp, kAllLanes, m_lastWarpBarriers[warp]});
    past.add({1U << warp, lanes, m_now});
    return past;
}

HappensBefore::Knowledge HappensBefore::pool(const LaneSet& threads, bool withOwnAccesses) {
    Knowledge all;
    if (withOwnAccesses) {
        SparseClock past;
        for (const auto warp : SetBits{threads.warps}) past.add(pastOf(warp, threads.lanes[warp]));
        all[kKnown] = shared(std::move(past));
    }
    if (m_threads.empty()) return all;
    Knowledge last;
    threads.forEachThread([&](std::uint32_t thread) {
        for (std::size_t part = 0; part < kPartCount; ++part)
            if (m_threads[thread][part] != last[part])
                all[part] = joined(all[part], last[part] = m_threads[thread][part]);
    });
    return all;
}

/// `knowledge` holds all that any of the threads has.
void HappensBefore::share(const LaneSet& threads, const Knowledge& knowledge) {
    if (knowledge == Knowledge{}) return;
    threads.forEachThread([&](std::uint32_t thread) {
        if (of(thread) != knowledge) of(thread) = knowledge;
    });
}

void HappensBefore::arriveAt(std::uint32_t barrier, const LaneSet& threads) {
    ++m_now;
    const Knowledge brought = pool(threads, true);
    for (std::size_t part = 0; part < kPartCount; ++part)
        m_arrivals[barrier][part] = joined(m_arrivals[barrier][part], brought[part]);
}

void HappensBefore::leaveBarrier(std::uint32_t barrier, const LaneSet& woken, const LaneSet& live) {
    ++m_now;
    const bool isWholeBlock = woken.includes(live);
    // A thread that has exited counts as arrived.
    LaneSet present = woken;
    if (isWholeBlock && !m_threads.empty())
        for (std::uint32_t thread = 0; thread < m_threadCount; ++thread) present.addThread(thread);
    Knowledge all = pool(present, !isWholeBlock);
    if (const auto arrived = m_arrivals.extract(barrier))
        for (std::size_t part = 0; part < kPartCount; ++part) all[part] = joined(all[part], arrived.mapped()[part]);
    share(present, all);
    if (isWholeBlock) m_lastBlockBarrier = m_now;
}

void HappensBefore::syncWarp(std::uint32_t warp, std::uint32_t lanes, const LaneSet& live) {
    ++m_now;
    const bool isWholeWarp = (live.lanes[warp] & ~lanes) == 0;
    if (isWholeWarp) m_lastWarpBarriers[warp] = m_now;
    if (isWholeWarp && m_threads.empty()) return;
    LaneSet threads;
    threads.add(warp, lanes);
    share(threads, pool(threads, !isWholeWarp));
}

void HappensBefore::releaseFence(const LaneSet& threads, bool isBlockScoped) {
    ++m_now;
    for (const auto warp : SetBits{threads.warps}) {
        // Lanes that fence in one instruction do so for each other too.
        const SharedClock past = shared(pastOf(warp, threads.lanes[warp]));
        Joiner withPast;
        for (const auto lane : SetBits{threads.lanes[warp]}) {
            Knowledge& knowledge = of(warp * kWarpSize + lane);
            SharedClock fenced = knowledge[kKnown];
            withPast.addTo(fenced, past);
            knowledge[kFencedForBlock] = fenced;
            if (!isBlockScoped) knowledge[kFencedForDevice] = fenced;
        }
    }
}

void HappensBefore::acquireFence(const LaneSet& threads, bool isBlockScoped) {
    if (m_threads.empty()) return;
    Joiner fromBlock;
    Joiner fromDevice;
    threads.forEachThread([&](std::uint32_t thread) {
        Knowledge& knowledge = m_threads[thread];
        fromBlock.addTo(knowledge[kKnown], std::exchange(knowledge[kObservedInBlock], nullptr));
        if (!isBlockScoped) fromDevice.addTo(knowledge[kKnown], std::exchange(knowledge[kObservedInDevice], nullptr));
    });
}

void HappensBefore::offer(std::uint32_t thread, const std::byte* address, bool isBlockScoped) {
    if (!hasFenced(thread)) return;
    const Knowledge& knowledge = m_threads[thread];
    m_joiners[0].addTo(m_offers[address], knowledge[kFencedForBlock]);
    if (!isBlockScoped && knowledge[kFencedForDevice])
        m_sequences[address].release(m_block, knowledge[kFencedForDevice]);
}

void HappensBefore::observe(std::uint32_t thread, const std::byte* address, bool isBlockScoped) {
    if (const auto offered = m_offers.find(address); offered != m_offers.end())
        m_joiners[1].addTo(of(thread)[kObservedInBlock], offered->second);
    const auto sequence = isBlockScoped ? m_sequences.end() : m_sequences.find(address);
    if (sequence == m_sequences.end()) return;
    if (m_lastSequence != &sequence->second || m_lastHeard->acquired.begin()->second != sequence->second.length()) {
        m_lastSequence = &sequence->second;
        m_lastHeard = shared({.acquired = {{m_lastSequence, m_lastSequence->length()}}});
    }
    m_joiners[2].addTo(of(thread)[kObservedInDevice], m_lastHeard);
}

} // namespace wd::sim
