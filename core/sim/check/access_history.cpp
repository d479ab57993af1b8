#include "sim/check/access_history.h"

#include "base/result.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace wd::sim {
namespace {

constexpr std::size_t kStampsInHistory = 3;

Stamp& stampIn(History& history, std::size_t index) {
    return index == 0 ? history.write : history.others[index - 1];
}

} // namespace

StampLayout::StampLayout(std::uint64_t blockCount, std::size_t siteCount)
    : m_threadShift(kSiteShift + static_cast<int>(std::bit_width(siteCount))),
      m_epochShift(m_threadShift + kThreadBits + 1), m_blockShift(64 - static_cast<int>(std::bit_width(blockCount))) {
    constexpr int kFewestEpochBits = 8;
    if (m_blockShift - m_epochShift < kFewestEpochBits)
        raise(Code::Limit, fmt::format("A grid of {} blocks is too large to check.", blockCount),
              "Check a smaller launch.");
    m_blockShift = std::min(m_blockShift, m_epochShift + 32);
    m_lastEpoch = static_cast<Epoch>((Stamp{1} << (m_blockShift - m_epochShift)) - 1);
}

void Histories::open(std::size_t index, int shift) {
    constexpr std::size_t kMostOpenPages = 512; // They can hold all of a block's shared memory.
    Page& page = m_pages[index];
    if (page.elements.empty()) {
        if (m_packingOrder.size() == kMostOpenPages) {
            pack(m_pages[m_packingOrder.front()]);
            m_packingOrder.pop_front();
        }
        m_packingOrder.push_back(index);
        unpack(page);
        page.uses = 0;
    }
    if (page.shift > shift) refine(page, shift);
}

/// A page stays open for good if packing saves little, or if it is opened again and again for just a few accesses.
void Histories::pack(Page& page) {
    constexpr std::uint32_t kFewestUses = 8;
    if (page.wasPacked && page.uses < kFewestUses) return;
    std::array<Run, kStampsInHistory * kPageBytes> runs;
    std::size_t count = 0;
    for (std::size_t index = 0; index < kStampsInHistory; ++index) {
        Stamp previous = 0;
        Run* run = nullptr;
        for (History& history : page.elements) {
            const Stamp stamp = stampIn(history, index);
            const auto step = static_cast<std::int64_t>(stamp - std::exchange(previous, stamp));
            if (run && run->count == 1) run->step = static_cast<std::int32_t>(step);
            if (run && run->step == step)
                ++run->count;
            else
                run = &(runs[count++] = {stamp, 0, 1});
        }
    }
    if (2 * count * sizeof(Run) > page.elements.size() * sizeof(History)) return;
    page.runs.assign(runs.data(), runs.data() + count);
    page.elements = std::vector<History>();
    page.wasPacked = true;
}

void Histories::unpack(Page& page) {
    page.elements.resize(kPageBytes >> page.shift);
    std::size_t index = 0;
    auto history = page.elements.begin();
    for (const Run& run : std::exchange(page.runs, {})) {
        for (std::int64_t i = 0; i < run.count; ++i)
            stampIn(*history++, index) = run.first + static_cast<Stamp>(i * run.step);
        if (history != page.elements.end()) continue;
        history = page.elements.begin();
        ++index;
    }
}

void Histories::refine(Page& page, int shift) {
    const auto finer = [&]<class T>(const std::vector<T>& coarse) {
        std::vector<T> fine(kPageBytes >> shift);
        for (std::size_t i = 0; i < fine.size(); ++i) fine[i] = coarse[i >> (page.shift - shift)];
        return fine;
    };
    if (!page.readers.empty()) page.readers = finer(page.readers);
    page.elements = finer(page.elements);
    page.shift = static_cast<std::uint8_t>(shift);
}

std::vector<Readers>* Histories::readersOf(std::uint64_t offsetBytes, const History& history, bool makes) {
    Page& page = m_pages[offsetBytes >> kPageShift];
    if (page.readers.empty() && !makes) return nullptr;
    page.readers.resize(page.elements.size());
    m_hasReaders = true;
    return &page.readers[static_cast<std::size_t>(&history - page.elements.data())];
}

void Histories::forget(std::uint64_t offsetBytes, std::uint64_t sizeBytes) {
    for (const std::uint64_t end = offsetBytes + sizeBytes; offsetBytes < end;) {
        Page& page = m_pages[offsetBytes >> kPageShift];
        const std::uint64_t first = offsetBytes % kPageBytes;
        const std::uint64_t bytes = std::min(end - offsetBytes, kPageBytes - first);
        if (!page.runs.empty()) open(offsetBytes >> kPageShift, page.shift);
        if (!page.elements.empty())
            std::fill(&page.elements[first >> page.shift], &page.elements[(first + bytes - 1) >> page.shift] + 1,
                      History{});
        for (std::uint64_t i = first >> page.shift; !page.readers.empty() && i <= (first + bytes - 1) >> page.shift;
             ++i)
            page.readers[i].clear();
        offsetBytes += bytes;
    }
}

} // namespace wd::sim
