// These loops run over the lanes of whole warps. Highway includes this file once for each SIMD target, so it has no
// include guard: use simd_dispatch.h. Masks go through Highway's operations; the compiler vectorises the plain loops.

#include "sim/exec/simd.h"

#include <hwy/highway.h>

#ifndef WD_INDEPENDENT_LANES
// A result may replace its own operand, but no lane depends on another.
#ifdef __clang__
#define WD_INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#else
#define WD_INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif
#endif

HWY_BEFORE_NAMESPACE();
namespace wd::sim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T> struct WarpOperand {
    HWY_INLINE WarpOperand(const LaneView& view, std::size_t warp) : lanes(view.warp<Stored<T>>(warp)) {}
    HWY_INLINE T operator[](std::uint32_t lane) const { return fromBits<T>(lanes[lane]); }

    const Stored<T>* lanes;
};

template <> struct WarpOperand<bool> {
    HWY_INLINE WarpOperand(const LaneView& view, std::size_t warp) : mask(view.mask(warp)) {}
    HWY_INLINE bool operator[](std::uint32_t lane) const { return (mask >> lane) & 1; }

    std::uint32_t mask;
};

template <class T> HWY_INLINE std::uint32_t packMask(const T* flags) {
    const hn::CappedTag<T, kWarpSize> tag;
    std::uint32_t mask = 0;
    for (std::size_t lane = 0; lane < kWarpSize; lane += hn::Lanes(tag)) {
        std::uint64_t bits = 0;
        hn::StoreMaskBits(tag, hn::MaskFromVec(hn::Load(tag, flags + lane)), reinterpret_cast<std::uint8_t*>(&bits));
        mask |= static_cast<std::uint32_t>(bits) << lane;
    }
    return mask;
}

template <auto Lane, class Out, class... In>
HWY_INLINE void mapWarp(std::byte* out, std::size_t warp, WarpOperand<In>... in) {
    if constexpr (std::same_as<Out, bool>) {
        using Flag = std::common_type_t<Stored<In>...>;
        HWY_ALIGN Flag flags[kWarpSize];
        for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) flags[lane] = Lane(in[lane]...) ? ~Flag{0} : 0;
        reinterpret_cast<std::uint32_t*>(out)[warp] = packMask(flags);
    } else {
        Stored<Out>* lanes = reinterpret_cast<Stored<Out>*>(out) + warp * kWarpSize;
        WD_INDEPENDENT_LANES
        for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) lanes[lane] = toBits(Lane(in[lane]...));
    }
}

template <auto Lane, class Out, class... In, std::size_t... I>
HWY_INLINE void mapWarpsOf(Out (*)(In...), std::index_sequence<I...>, std::byte* out, const LaneView* in,
                           std::uint32_t warps) {
    // No store to `out` can alias these copies. They are made field by field, as the fields were just stored.
    const LaneView views[] = {{in[I].data, in[I].warpStride}...};
    const auto end = static_cast<std::size_t>(std::bit_width(warps));
    for (std::size_t warp = *SetBits{warps}; warp < end; ++warp)
        if (warps >> warp & 1) mapWarp<Lane, Out>(out, warp, WarpOperand<In>(views[I], warp)...);
}

/// This is LaneKernel::loop for a lane function of `Arity` operands.
template <auto Lane, std::size_t Arity>
HWY_FLATTEN void mapWarps(std::byte* out, const LaneView* in, std::uint32_t warps) {
    mapWarpsOf<Lane>(Lane, std::make_index_sequence<Arity>(), out, in, warps);
}

/// Inlines a function of plain loops, so that the compiler vectorises it with this target's instructions.
template <auto Function, class... Arguments> HWY_FLATTEN void vectorised(Arguments... arguments) {
    Function(arguments...);
}

template <class T> void splat(std::byte* warp, std::uint64_t bits) {
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) reinterpret_cast<T*>(warp)[lane] = static_cast<T>(bits);
}

template <class T> void fill(std::byte* lanes, const Affine& affine, const BlockShape& shape, std::uint32_t warps) {
    const Affine value = affine;
    for (const auto warp : SetBits{warps}) {
        const std::size_t first = std::size_t{warp} * kWarpSize;
        WD_INDEPENDENT_LANES
        for (std::size_t lane = 0; lane < kWarpSize; ++lane)
            reinterpret_cast<T*>(lanes)[first + lane] =
                T(value.base) + T(value.step[0]) * shape.index[0][first + lane] +
                T(value.step[1]) * shape.index[1][first + lane] + T(value.step[2]) * shape.index[2][first + lane];
    }
}

template <class T> void blend(std::byte* lanes, const LaneView& from, const LaneSet& threads) {
    const hn::CappedTag<T, kWarpSize> tag;
    for (const auto warp : SetBits{threads.warps}) {
        T* to = reinterpret_cast<T*>(lanes) + std::size_t{warp} * kWarpSize;
        const T* source = from.warp<T>(warp);
        const std::uint32_t mask = threads.lanes[warp];
        for (std::size_t lane = 0; lane < kWarpSize; lane += hn::Lanes(tag)) {
            const std::uint64_t bits = mask >> lane;
            const auto chosen = hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&bits));
            hn::Store(hn::IfThenElse(chosen, hn::LoadU(tag, source + lane), hn::Load(tag, to + lane)), tag, to + lane);
        }
    }
}

template <class T>
bool translate(std::byte** hosts, const LaneView& addresses, const LaneSet& threads, const Mapping& mapping) {
    const Mapping region = mapping;
    const LaneView view = addresses;
    std::uint32_t refused = 0;
    for (const auto warp : SetBits{threads.warps}) {
        const T* lanes = view.warp<T>(warp);
        const std::size_t first = std::size_t{warp} * kWarpSize;
        HWY_ALIGN T isRefused[kWarpSize];
        for (std::size_t lane = 0; lane < kWarpSize; ++lane) {
            const T offset = lanes[lane] - T(region.start);
            isRefused[lane] =
                ((offset >= T(region.validOffsets)) | ((offset & T(region.misalignedBits)) != 0)) ? ~T{0} : 0;
        }
        refused |= packMask(isRefused) & threads.lanes[warp];
        WD_INDEPENDENT_LANES
        for (std::size_t lane = 0; lane < kWarpSize; ++lane)
            reinterpret_cast<std::uint64_t*>(hosts)[first + lane] =
                std::bit_cast<std::uint64_t>(region.host) + T(lanes[lane] - T(region.start));
        if (region.threadStride != 0)
            for (std::size_t thread = first; thread < first + kWarpSize; ++thread)
                hosts[thread] += thread * region.threadStride;
    }
    return refused == 0;
}

/// Tells whether a full warp accesses consecutive Ts, as it often does even at an address that is not affine.
template <class T> HWY_INLINE bool areAdjacent(std::byte* const* hosts, std::uint32_t mask) {
    if (mask != kAllLanes) return false;
    const auto* addresses = reinterpret_cast<const std::uint64_t*>(hosts);
    if (addresses[kWarpSize - 1] - addresses[0] != (kWarpSize - 1) * sizeof(T)) return false;
    std::uint64_t differing = 0;
    for (std::uint64_t lane = 0; lane < kWarpSize; ++lane)
        differing |= addresses[lane] - addresses[0] - lane * sizeof(T);
    return differing == 0;
}

template <std::size_t N> using Count = std::integral_constant<std::size_t, N>;

/// Calls `move(thread, address, count)` for runs of active threads along which only x changes. `count` is a Count.
template <std::size_t Run>
HWY_INLINE void forRunsOf(const StridedMemory& strided, const BlockShape& shape, const ActiveLanes& active, auto move) {
    const auto [stepX, stepY, stepZ] = strided.address.step;
    const StridedMemory memory{{strided.address.base, {stepX, stepY, stepZ}}};
    if (active.isWholeShape && shape.size.x % Run == 0) {
        struct Axis {
            std::size_t count, threads, bytes;
        };
        const std::size_t row = shape.size.x;
        Axis inner{row / Run, Run, Run * stepX};
        Axis middle{shape.size.y, row, stepY};
        Axis outer{shape.size.z, row * shape.size.y, stepZ};
        // Merged blocks are neighbours in memory. An innermost loop of one turn would be all overhead.
        if (shape.mergedBlocks > 1) std::swap(middle, outer);
        if (inner.count == 1) {
            std::swap(inner, middle);
            std::swap(middle, outer);
        }
        for (std::size_t k = 0; k < outer.count; ++k)
            for (std::size_t j = 0; j < middle.count; ++j) {
                const std::size_t thread = k * outer.threads + j * middle.threads;
                auto* const first = std::bit_cast<std::byte*>(memory.address.base + k * outer.bytes + j * middle.bytes);
                for (std::size_t i = 0; i < inner.count; ++i)
                    move(thread + i * inner.threads, first + i * inner.bytes, Count<Run>());
            }
        return;
    }
    for (const auto warp : SetBits{active.set.warps}) {
        constexpr std::uint32_t kRunLanes = kAllLanes >> (kWarpSize - Run);
        for (std::uint32_t first = 0; first < kWarpSize; first += Run) {
            const std::uint32_t thread = warp * kWarpSize + first;
            const std::uint32_t lanes = active.set.lanes[warp] >> first & kRunLanes;
            std::byte* const address = memory.at(shape.threadIndex(thread));
            if (lanes == kRunLanes)
                move(thread, address, Count<Run>());
            else
                for (const auto lane : SetBits{lanes}) move(thread + lane, address + lane * stepX, Count<1>());
        }
    }
}

HWY_INLINE void forRuns(const StridedMemory& memory, const BlockShape& shape, const ActiveLanes& active, auto move) {
    if (shape.runLength == kWarpSize)
        forRunsOf<kWarpSize>(memory, shape, active, move);
    else if (shape.runLength == 16)
        forRunsOf<16>(memory, shape, active, move);
    else if (shape.runLength == 8)
        forRunsOf<8>(memory, shape, active, move);
    else
        forRunsOf<1>(memory, shape, active, move);
}

template <std::size_t kBytes> HWY_INLINE void prefetch(const std::byte* address, std::ptrdiff_t aheadBytes) {
    if (aheadBytes == 0) return;
    for (std::size_t line = 0; line < kBytes; line += 64) __builtin_prefetch(address + aheadBytes + line, 0, 2);
}

/// Converts between a lane and what memory holds, which may be narrower.
template <std::size_t N, class To, class From>
HWY_INLINE void copyRun(To* HWY_RESTRICT to, const From* HWY_RESTRICT from) {
    if constexpr (std::same_as<To, From> && N > 1) {
        const hn::CappedTag<To, N> tag;
        for (std::size_t i = 0; i < N; i += hn::Lanes(tag)) hn::StoreU(hn::LoadU(tag, from + i), tag, to + i);
    } else {
        for (std::size_t i = 0; i < N; ++i) to[i] = static_cast<To>(from[i]);
    }
}

/// Loads the T at `offsetBytes` from each thread's host address.
template <class T>
HWY_FLATTEN void gather(const LaneTarget& to, std::byte* const* hosts, std::size_t offsetBytes,
                        const LaneSet& threads) {
    for (const auto warp : SetBits{threads.warps}) {
        Stored<T>* const lanes = to.as<Stored<T>>() + std::size_t{warp} * kWarpSize;
        std::byte* const* const from = hosts + std::size_t{warp} * kWarpSize;
        if (areAdjacent<T>(from, threads.lanes[warp]))
            copyRun<kWarpSize>(lanes, reinterpret_cast<const T*>(from[0] + offsetBytes));
        else
            forEachLane(threads.lanes[warp], [=](std::uint32_t lane) HWY_ATTR {
                lanes[lane] = toBits(*reinterpret_cast<const T*>(from[lane] + offsetBytes));
            });
    }
}

template <class T>
HWY_FLATTEN void scatterLanes(const LaneView& from, std::byte* const* hosts, std::size_t offsetBytes,
                              const LaneSet& threads) {
    for (const auto warp : SetBits{threads.warps}) {
        const auto* const lanes = from.warp<Stored<T>>(warp);
        std::byte* const* const to = hosts + std::size_t{warp} * kWarpSize;
        if (areAdjacent<T>(to, threads.lanes[warp]))
            copyRun<kWarpSize>(reinterpret_cast<T*>(to[0] + offsetBytes), lanes);
        else
            forEachLane(threads.lanes[warp], [=](std::uint32_t lane) HWY_ATTR {
                *reinterpret_cast<T*>(to[lane] + offsetBytes) = fromBits<T>(lanes[lane]);
            });
    }
}

template <class T>
HWY_FLATTEN void loadStrided(const LaneTarget& to, const StridedMemory& memory, const BlockShape& shape,
                             const ActiveLanes& active) {
    Stored<T>* const lanes = to.as<Stored<T>>();
    const std::uint64_t step = memory.address.step[0];
    const std::ptrdiff_t ahead = memory.aheadBytes;
    if (step == sizeof(T)) {
        forRuns(memory, shape, active,
                [=]<std::size_t N>(std::size_t thread, const std::byte* from, Count<N>) HWY_ATTR {
                    prefetch<N * sizeof(T)>(from, ahead);
                    copyRun<N>(lanes + thread, reinterpret_cast<const T*>(from));
                });
    } else if (step == 0) {
        forRuns(memory, shape, active,
                [=]<std::size_t N>(std::size_t thread, const std::byte* from, Count<N>) HWY_ATTR {
                    const hn::CappedTag<Stored<T>, N> tag;
                    const auto value = hn::Set(tag, toBits(*reinterpret_cast<const T*>(from)));
                    for (std::size_t i = 0; i < N; i += hn::Lanes(tag)) hn::StoreU(value, tag, lanes + thread + i);
                });
    } else {
        forRuns(memory, shape, active, [=](std::size_t thread, const std::byte* from, std::size_t count) HWY_ATTR {
            for (std::size_t i = 0; i < count; ++i)
                lanes[thread + i] = toBits(*reinterpret_cast<const T*>(from + i * step));
        });
    }
}

template <class T>
HWY_FLATTEN void storeStrided(const LaneView& view, const StridedMemory& memory, const BlockShape& shape,
                              const ActiveLanes& active) {
    const auto* const lanes = view.warp<Stored<T>>(0);
    const std::size_t threadBits = view.warpStride == 0 ? kWarpSize - 1 : SIZE_MAX;
    const std::uint64_t step = memory.address.step[0];
    const std::ptrdiff_t ahead = memory.aheadBytes;
    if (step == sizeof(T)) {
        forRuns(memory, shape, active, [=]<std::size_t N>(std::size_t thread, std::byte* to, Count<N>) HWY_ATTR {
            prefetch<N * sizeof(T)>(to, ahead);
            copyRun<N>(reinterpret_cast<T*>(to), lanes + (thread & threadBits));
        });
    } else {
        forRuns(memory, shape, active, [=](std::size_t thread, std::byte* to, std::size_t count) HWY_ATTR {
            for (std::size_t i = 0; i < count; ++i)
                *reinterpret_cast<T*>(to + i * step) = fromBits<T>(lanes[(thread & threadBits) + i]);
        });
    }
}

} // namespace wd::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
