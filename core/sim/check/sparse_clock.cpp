#include "sim/check/sparse_clock.h"

#include "base/geometry.h"

#include <algorithm>
#include <ranges>

namespace wd::sim {

bool Span::covers(const AccessId& accessId) const {
    return accessId.epoch < before &&
           (warps >> accessId.thread / kWarpSize & lanes >> accessId.thread % kWarpSize & 1) != 0;
}

bool Span::covers(const Span& other) const {
    return other.before <= before && (other.warps & ~warps) == 0 && (other.lanes & ~lanes) == 0;
}

void SparseClock::add(const Span& span) {
    if (span.before == 0 || std::ranges::any_of(spans, [&](const Span& known) { return known.covers(span); })) return;
    std::erase_if(spans, [&](const Span& known) { return span.covers(known); });
    const auto alike = std::ranges::find_if(
        spans, [&](const Span& known) { return known.before == span.before && known.lanes == span.lanes; });
    if (alike != spans.end())
        alike->warps |= span.warps;
    else
        spans.push_back(span);
}

void SparseClock::add(const SparseClock& other) {
    for (const Span& span : other.spans) add(span);
    for (const auto& [sequence, length] : other.acquired) acquired[sequence] = std::max(acquired[sequence], length);
}

bool SparseClock::covers(const AccessId& accessId, std::uint64_t ownBlock) const {
    if (accessId.block == ownBlock &&
        std::ranges::any_of(spans, [&](const Span& span) { return span.covers(accessId); }))
        return true;
    return ReleaseSequence::anyCovers(acquired, accessId);
}

SharedClock joined(const SharedClock& a, const SharedClock& b) {
    if (!b || a == b) return a;
    if (!a) return b;
    SparseClock both = *a;
    both.add(*b);
    return both == *a ? a : both == *b ? b : std::make_shared<const SparseClock>(std::move(both));
}

void ReleaseSequence::release(std::uint64_t block, const SharedClock& clock) {
    if (clock == m_last) return;
    m_last = clock;
    for (const Span& span : clock->spans) m_spansByBlock[block].push_back({m_length, span});
    for (const auto& [sequence, length] : clock->acquired) {
        if (sequence == this) continue;
        std::vector<Entry<std::uint32_t>>& lengths = m_transitive[sequence];
        if (lengths.empty() || lengths.back().value < length) lengths.push_back({m_length, length});
    }
    ++m_length;
}

bool ReleaseSequence::coversDirectly(std::uint32_t length, const AccessId& accessId) const {
    const auto spans = m_spansByBlock.find(accessId.block);
    if (spans == m_spansByBlock.end()) return false;
    return std::any_of(spans->second.rbegin(), spans->second.rend(), [&](const Entry<Span>& entry) {
        return entry.position < length && entry.value.covers(accessId);
    });
}

bool ReleaseSequence::anyCovers(const std::map<const ReleaseSequence*, std::uint32_t>& acquired,
                                const AccessId& accessId) {
    if (std::ranges::any_of(acquired,
                            [&](const auto& part) { return part.first->coversDirectly(part.second, accessId); }))
        return true;
    std::map<const ReleaseSequence*, std::uint32_t> reached = acquired;
    std::vector<std::pair<const ReleaseSequence*, std::uint32_t>> toFollow(acquired.begin(), acquired.end());
    for (std::size_t next = 0; next < toFollow.size(); ++next) {
        const auto [sequence, length] = toFollow[next];
        for (const auto& [source, lengths] : sequence->m_transitive) {
            const auto later = std::ranges::lower_bound(lengths, length, {}, &Entry<std::uint32_t>::position);
            if (later == lengths.begin() || later[-1].value <= reached[source]) continue;
            if (source->coversDirectly(later[-1].value, accessId)) return true;
            toFollow.emplace_back(source, reached[source] = later[-1].value);
        }
    }
    return false;
}

} // namespace wd::sim
