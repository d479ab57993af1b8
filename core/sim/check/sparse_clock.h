#pragma once

// These vector clocks are sparse, because a dense one would need an entry for every thread of the grid.

#include <cstdint>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

namespace wd::sim {

/// An Epoch is a block's logical time. It advances whenever some of the block's threads synchronise.
using Epoch = std::uint32_t;

struct AccessId {
    std::uint64_t block;
    std::uint32_t thread;
    Epoch epoch;
};

/// A Span stands for all accesses that some lanes of one block made before an epoch.
struct Span {
    std::uint32_t warps;
    std::uint32_t lanes; ///< The same lanes apply in each of the warps.
    Epoch before;

    bool covers(const AccessId& accessId) const;
    bool covers(const Span& other) const;
    bool operator==(const Span&) const = default;
};

class ReleaseSequence;

/// A SparseClock holds the accesses that precede a point in a thread: those of its own block, and those it acquired.
struct SparseClock {
    std::vector<Span> spans;
    std::map<const ReleaseSequence*, std::uint32_t> acquired; ///< Each value counts the releases that were acquired.

    void add(const Span& span);
    void add(const SparseClock& other);
    bool covers(const AccessId& accessId, std::uint64_t ownBlock) const;
    bool operator==(const SparseClock&) const = default;
};

/// Threads that have synchronised mostly have equal clocks, and share one. Null is the empty clock.
using SharedClock = std::shared_ptr<const SparseClock>;

/// Returns one of the two clocks itself if that one covers the other.
SharedClock joined(const SharedClock& a, const SharedClock& b);

/// A ReleaseSequence holds all device-scope releases through one address. It only grows, so a reader keeps a length.
class ReleaseSequence {
public:
    void release(std::uint64_t block, const SharedClock& clock);
    std::uint32_t length() const { return m_length; }

    /// Tells whether the access is covered by any of the sequences, or by those that their writers had acquired.
    static bool anyCovers(const std::map<const ReleaseSequence*, std::uint32_t>& acquired, const AccessId& accessId);

private:
    template <class T> struct Entry {
        std::uint32_t position;
        T value;
    };

    bool coversDirectly(std::uint32_t length, const AccessId& accessId) const;

    std::unordered_map<std::uint64_t, std::vector<Entry<Span>>> m_spansByBlock;
    std::map<const ReleaseSequence*, std::vector<Entry<std::uint32_t>>> m_transitive;
    std::uint32_t m_length = 0;
    SharedClock m_last;
};

} // namespace wd::sim
