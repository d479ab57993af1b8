#pragma once

#include "sim/exec/observer_host.h"

namespace wd::sim {

/// The findings of a checked launch, with repeats folded.
class BugList {
public:
    /// What makes two reports the same bug.
    struct Key {
        Code code;
        Site site;
        Site otherSite = 0;

        auto operator<=>(const Key&) const = default;
    };

    explicit BugList(const ObserverHost& observers) : m_observers(observers) {}

    /// `explain()` is called for the first of a kind only. It gives the whole finding, with its incident.
    void report(Key key, const auto& explain) {
        const auto [known, isNew] = m_bugs.try_emplace(key);
        if (isNew)
            known->second = explain();
        else
            ++known->second.occurrence->count;
    }
    bool has(const Key& key) const { return m_bugs.contains(key); }
    void withdraw(const std::function<bool(const Key&)>& isExcused);

    /// A finding of which a thread of the running block is the subject, now.
    Finding about(const Block& block, const Op& op, std::uint32_t thread, Finding predicate) const;

    /// Adds what ended the launch, unless it is one of those reported.
    void endWith(Finding cause);
    /// The first few in time, with every code among them, and a note of any more.
    Findings findings() const;

private:
    const ObserverHost& m_observers;
    std::map<Key, Finding> m_bugs;
    std::optional<Finding> m_end;
};

/// A place in memory as the kernel's author would name it.
struct Cell {
    const Region* region = nullptr;
    std::uint64_t offsetBytes = 0; ///< In the region.
    std::uint32_t sizeBytes = 0;

    static Cell of(const MemoryEvent& event, std::uint32_t thread) {
        return {event.storage.region, event.storage.offsetInRegion(event.hosts[thread]), event.access.sizeBytes};
    }
    /// "tile[3]", or "byte 12 of a local array".
    std::string name() const;
    void addTo(Occurrence& occurrence) const;
};

} // namespace wd::sim
