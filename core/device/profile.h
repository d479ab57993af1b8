#pragma once

#include "base/geometry.h"

#include <array>

namespace wd {

constexpr std::uint32_t kSectorBytes = 32;
constexpr std::uint32_t kBankCount = 32;
constexpr std::uint32_t kBankBytes = 4;

enum class TrafficKind : std::uint8_t { GlobalLoad, GlobalStore, GlobalAtomic, SharedLoad, SharedStore };
constexpr std::size_t kTrafficKinds = 5;

constexpr bool isShared(TrafficKind kind) {
    return kind >= TrafficKind::SharedLoad;
}

/// A request is one warp's part in one memory instruction. It is served in transactions: sectors of global memory, or
/// wavefronts of shared memory.
struct Traffic {
    std::uint64_t requests = 0;
    std::uint64_t transactions = 0;
    std::uint64_t fewestTransactions = 0; ///< That could serve the same lanes.
    std::uint64_t usedBytes = 0;          ///< Of global memory. Those that several lanes share count once.

    /// In shared memory, these are the bank conflicts.
    std::uint64_t excess() const { return transactions - fewestTransactions; }
    Traffic& operator+=(const Traffic& other);
    void serialize(auto& archive) { archive(requests, transactions, fewestTransactions, usedBytes); }
};

/// One request, lane by lane.
struct WarpRequest {
    TrafficKind kind = TrafficKind::GlobalLoad;
    std::uint32_t sizeBytes = 0; ///< For each lane.
    std::uint32_t lanes = 0;
    /// Into the block's shared memory, or into a buffer, with the buffer's number in the high bits.
    std::array<std::uint64_t, kWarpSize> addresses{};

    std::string memory;      ///< The buffer or variable that the first lane accesses.
    std::uint64_t start = 0; ///< Its address.
    Dim3 block;
    std::uint32_t warp = 0;

    /// Shared memory serves this many neighbouring lanes at a time: all, a half or a quarter.
    std::uint32_t lanesServedTogether() const;
    Traffic traffic() const;
    /// For shared memory: in which wavefront, from 0, each active lane is served.
    std::array<std::uint32_t, kWarpSize> wavefrontOfEachLane() const;
    void serialize(auto& archive) { archive(kind, sizeBytes, lanes, addresses, memory, start, block, warp); }
};

struct ProfileCounts {
    std::uint64_t instructions = 0; ///< Of PTX, once for each warp.
    std::uint64_t activeLanes = 0;  ///< Summed over those.
    std::uint64_t branches = 0;     ///< Those with a condition, once for each warp.
    std::uint64_t divergentBranches = 0;
    std::array<Traffic, kTrafficKinds> traffic{};

    const Traffic& of(TrafficKind kind) const { return traffic[static_cast<std::size_t>(kind)]; }
    Traffic& of(TrafficKind kind) { return traffic[static_cast<std::size_t>(kind)]; }
    double meanActiveLanes() const;
    /// Of global loads, stores and atomics together; 0 where there are none.
    double sectorsPerRequest() const;
    std::uint64_t bankConflicts() const;

    ProfileCounts& operator+=(const ProfileCounts& other);
    void serialize(auto& archive) { archive(instructions, activeLanes, branches, divergentBranches, traffic); }
};

/// The worst habit of some code.
struct Advice {
    std::string sentence; ///< Empty where nothing is worth saying.
    double waste = 0;     ///< In needless transactions, for ranking lines.
};

Advice adviceFor(const ProfileCounts& counts);

struct LineProfile {
    Location where;
    ProfileCounts counts;
    /// The most wasteful request of each of its memory instructions, the worst first.
    std::vector<WarpRequest> samples;

    void serialize(auto& archive) { archive(where, counts, samples); }
};

/// What a launch did, counted on the CPU device. None of it is a time.
struct Profile {
    std::vector<LineProfile> lines; ///< By file and line.

    ProfileCounts total() const;
    /// The line with the most wasteful advice; null where none has any.
    const LineProfile* worstLine() const;
    /// Counts another launch too.
    void add(const Profile& other);
    void serialize(auto& archive) { archive(lines); }
};

/// "global load".
std::string_view nameOf(TrafficKind kind);
/// "Warp 0 of block (0,0,0) loads 32 × 4 bytes of in: 32 sectors, where 4 would do."
std::string describe(const WarpRequest& request);

} // namespace wd
