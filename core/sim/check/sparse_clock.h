#pragma once

// What a thread knows to have happened, kept sparsely: a vector clock would need an entry for every thread of the grid.

#include <cstdint>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

namespace wd::sim {

/// A block's clock. It ticks whenever some of its threads synchronise.
using Epoch = std::uint32_t;

/// Who made an access, and when.
struct AccessId {
    std::uint64_t block;
    std::uint32_t thread;
    Epoch epoch;
};

/// All that some lanes of one block did before an epoch.
struct Span {
    std::uint32_t warps;
    std::uint32_t lanes; ///< In each of the warps.
    Epoch before;

    bool covers(const AccessId& accessId) const;
    bool covers(const Span& other) const;
    bool operator==(const Span&) const = default;
};

class ReleaseSequence;

/// The deeds that precede some point in a thread: those of its own block, and those that channels have told of.
struct SparseClock {
    std::vector<Span> spans;
    std::map<const ReleaseSequence*, std::uint32_t> acquired; ///< How many of each channel's releases.

    void add(const Span& span);
    void add(const SparseClock& other);
    bool covers(const AccessId& accessId, std::uint64_t ownBlock) const;
    bool operator==(const SparseClock&) const = default;
};

/// Threads that have synchronised mostly know the same, and share it. Null is the empty horizon.
using SharedClock = std::shared_ptr<const SparseClock>;

/// One of the two, where it holds the other.
SharedClock joined(const SharedClock& a, const SharedClock& b);

/// What has been released to the whole device through one address. It only grows, so a reader keeps just a length.
class ReleaseSequence {
public:
    void release(std::uint64_t block, const SharedClock& clock);
    std::uint32_t length() const { return m_length; }

    /// Whether any of the channels, or those that their writers had heard, tell of the deed.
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
