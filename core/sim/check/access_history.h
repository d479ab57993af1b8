#pragma once

#include "sim/check/sparse_clock.h"

#include <array>
#include <span>

namespace wd::sim {

/// One access in one word: its block, epoch, thread, site and kind, from the high bits down. 0 is none.
using Stamp = std::uint64_t;

/// The widths of a stamp's fields depend on the launch; the epoch gets what is left.
class StampLayout {
public:
    static constexpr Stamp kWrites = 1;
    static constexpr Stamp kStrong = 2;
    static constexpr Stamp kBlockScoped = 4;

    StampLayout(std::uint64_t blockCount, std::size_t siteCount);

    /// For thread 0; add oneThread() for each further one.
    Stamp stamp(std::uint64_t block, Epoch epoch, std::uint32_t site, Stamp kind) const {
        return startOf(block) | ticks(epoch) | (Stamp{site} + 1) << kSiteShift | kind;
    }
    Stamp oneThread() const { return Stamp{1} << m_threadShift; }
    /// The stamps of a block before an epoch lie between startOf(block) and that plus ticks(epoch).
    Stamp startOf(std::uint64_t block) const { return block << m_blockShift; }
    Stamp ticks(Epoch epoch) const { return Stamp{epoch} << m_epochShift; }
    Epoch lastEpoch() const { return m_lastEpoch; }

    /// Added to the stamp of an asynchronous copy, which precedes nothing, not even in its own thread.
    Stamp inFlight() const { return oneThread() << kThreadBits | ticks(m_lastEpoch); }
    bool isInFlight(Stamp stamp) const { return (stamp & oneThread() << kThreadBits) != 0; }
    /// The bits that tell one thread from another.
    Stamp agentMask() const { return ~Stamp{0} << m_blockShift | (ticks(1) - oneThread()); }

    AccessId accessIdOf(Stamp stamp) const {
        return {stamp >> m_blockShift, static_cast<std::uint32_t>(stamp >> m_threadShift) % (1 << kThreadBits),
                static_cast<Epoch>(stamp >> m_epochShift) & m_lastEpoch};
    }
    std::uint32_t siteOf(Stamp stamp) const {
        return static_cast<std::uint32_t>((stamp % oneThread()) >> kSiteShift) - 1;
    }

private:
    static constexpr int kSiteShift = 3;
    static constexpr int kThreadBits = 10;

    int m_threadShift;
    int m_epochShift;
    int m_blockShift;
    Epoch m_lastEpoch;
};

/// The accesses to some bytes that a later one could race with.
struct History {
    Stamp write = 0; ///< The last plain one.
    /// Of the reads and atomics since, the two whose threads are furthest apart: what is ordered after both of them
    /// is nearly always ordered after all.
    std::array<Stamp, 2> others{};
};

/// A History for every element of a buffer, or of a block's shared memory. Each page is made when it is first touched,
/// with elements as large as its smallest access.
class Histories {
public:
    explicit Histories(std::uint64_t sizeBytes = 0) : m_pages((sizeBytes >> kPageShift) + 1) {}

    /// For an aligned access of 2 to the `sizeShift` bytes.
    std::span<History> at(std::uint64_t offsetBytes, int sizeShift) {
        Page& page = m_pages[offsetBytes >> kPageShift];
        if (page.shift > sizeShift) [[unlikely]]
            refine(page, sizeShift);
        return {&page.elements[offsetBytes % kPageBytes >> page.shift], std::size_t{1} << (sizeShift - page.shift)};
    }
    void forget(std::uint64_t offsetBytes, std::uint64_t sizeBytes);

private:
    static constexpr int kPageShift = 12;
    static constexpr std::uint64_t kPageBytes = 1 << kPageShift;

    struct Page {
        std::vector<History> elements;
        int shift = kPageShift;
    };

    static void refine(Page& page, int shift);

    std::vector<Page> m_pages;
};

} // namespace wd::sim
