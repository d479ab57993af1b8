#pragma once

#include "sim/check/sparse_clock.h"

#include <array>
#include <deque>
#include <span>

namespace wd::sim {

/// A Stamp packs an access's block, epoch, thread, site and kind, from the high bits down. 0 means no access.
using Stamp = std::uint64_t;

/// The widths of a stamp's fields depend on the launch; the epoch gets what is left.
class StampLayout {
public:
    static constexpr Stamp kWrites = 1;
    static constexpr Stamp kStrong = 2;
    static constexpr Stamp kBlockScoped = 4;
    static constexpr Stamp kKindMask = 7;
    /// Only a strong access has a scope, so this whole kind is free for a load from the read-only cache.
    static constexpr Stamp kNonCoherentLoad = kBlockScoped;

    StampLayout(std::uint64_t blockCount, std::size_t siteCount);

    /// Returns the stamp of thread 0. Add oneThread() for each further thread.
    Stamp stamp(std::uint64_t block, Epoch epoch, std::uint32_t site, Stamp kind) const {
        return startOf(block) | ticks(epoch) | (Stamp{site} + 1) << kSiteShift | kind;
    }
    Stamp oneThread() const { return Stamp{1} << m_threadShift; }
    /// The stamps of a block before an epoch lie between startOf(block) and that plus ticks(epoch).
    Stamp startOf(std::uint64_t block) const { return block << m_blockShift; }
    Stamp ticks(Epoch epoch) const { return Stamp{epoch} << m_epochShift; }
    Epoch lastEpoch() const { return m_lastEpoch; }

    /// This is added to the stamp of an asynchronous access, which precedes nothing, even in its own thread.
    Stamp inFlight() const { return oneThread() << kThreadBits | ticks(m_lastEpoch); }
    bool isInFlight(Stamp stamp) const { return (stamp & oneThread() << kThreadBits) != 0; }
    /// Returns the bits of a stamp that identify the block and the thread.
    Stamp identityMask() const { return ~Stamp{0} << m_blockShift | (ticks(1) - oneThread()); }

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

/// A History holds the accesses to some bytes that a later access could race with.
struct History {
    Stamp write = 0; ///< This is the last non-atomic write.
    /// Of the reads and atomics since that write, these are the two whose threads are furthest apart. Where only whole
    /// blocks synchronise, an access that is ordered after both of them is ordered after all the others.
    std::array<Stamp, 2> others{};
};

/// Readers are reads by some lanes that a History has no room for.
struct Readers {
    Stamp first; ///< This is the stamp of the thread that bit 0 of `lanes` stands for.
    std::uint32_t lanes;
};

/// Histories is the shadow memory of a buffer, or of a block's shared memory, with a History for each element. A page
/// is allocated when it is first touched, and its elements are as large as its smallest access.
///
/// Only the pages that were opened last stay open. The others are packed, which saves most of their memory, because
/// neighbouring elements mostly have the stamps of neighbouring threads.
class Histories {
public:
    explicit Histories(std::uint64_t sizeBytes = 0) : m_pages((sizeBytes >> kPageShift) + 1) {}

    /// The access must be aligned, and has 2^`sizeShift` bytes. The result is valid until the next call.
    std::span<History> at(std::uint64_t offsetBytes, int sizeShift) {
        Page& page = m_pages[offsetBytes >> kPageShift];
        if (page.shift > sizeShift || page.elements.empty()) [[unlikely]]
            open(offsetBytes >> kPageShift, sizeShift);
        ++page.uses;
        return {&page.elements[offsetBytes % kPageBytes >> page.shift], std::size_t{1} << (sizeShift - page.shift)};
    }
    /// Returns the further readers of a history that at() has given for the offset. Without `makes`, it may be null.
    std::vector<Readers>* readersOf(std::uint64_t offsetBytes, const History& history, bool makes);
    bool hasReaders() const { return m_hasReaders; }
    void forget(std::uint64_t offsetBytes, std::uint64_t sizeBytes);

private:
    static constexpr int kPageShift = 9;
    static constexpr std::uint64_t kPageBytes = 1 << kPageShift;

    /// A Run is a row of stamps that grow by a constant step.
    struct Run {
        Stamp first;
        std::int32_t step;
        std::uint32_t count;
    };
    struct Page {
        std::vector<History> elements; ///< This is empty unless the page is open.
        std::vector<Run> runs;         ///< A packed page has its writes here, and then each of its other two stamps.
        std::vector<std::vector<Readers>> readers; ///< This is empty, or has a list for each element.
        std::uint32_t uses = 0;                    ///< It counts from when the page was opened.
        std::uint8_t shift = kPageShift;
        bool wasPacked = false;
    };

    void open(std::size_t index, int shift);
    static void refine(Page& page, int shift);
    static void pack(Page& page);
    static void unpack(Page& page);

    std::vector<Page> m_pages;
    std::deque<std::size_t> m_packingOrder; ///< These are the indices of the pages that were opened last.
    bool m_hasReaders = false;
};

} // namespace wd::sim
