// This file implements PTX ISA, "ld", "st" and "membar". Caches do not exist here, so their hints are accepted and
// ignored.

#define WD_SIMD_LOOPS "sim/isa/memory_loops-inl.h"
#include "sim/exec/simd_dispatch.h"
#include "sim/isa/control.h"
#include "sim/isa/native_types.h"
#include "sim/memory/access.h"

#include <utility>

namespace wd::sim {
namespace {

using ptx::Type;

template <class T> const auto kLoadStrided = WD_SIMD(loadStrided<T>);
template <class T> const auto kStoreStrided = WD_SIMD(storeStrided<T>);
template <class T> const auto kLoadConsecutive = WD_SIMD(loadConsecutive<T>);
template <class T> const auto kStoreConsecutive = WD_SIMD(storeConsecutive<T>);
template <class T, bool kRepeats> const auto kLoadRows = WD_SIMD(loadRows<T, kRepeats>);
template <std::size_t N> const auto kLoadVectors = WD_SIMD(loadVectors<N>);
template <std::size_t N> const auto kStoreVectors = WD_SIMD(storeVectors<N>);
template <class T> const auto kGather = WD_SIMD(gather<T>);
template <class T> const auto kScatter = WD_SIMD(scatterLanes<T>);

/// Tells whether the block's threads access consecutive elements, in the order of their lanes.
bool liesLikeLanes(const Affine& address, std::uint64_t elementBytes, const BlockShape& shape) {
    return address.step[0] == elementBytes && address.step[1] == elementBytes * shape.threadSteps[1] &&
           address.step[2] == elementBytes * shape.threadSteps[2];
}

/// Tells whether a load's region has an element for every lane of the active warps, even for an inactive one.
bool coversWarps(Block& block, const Op& op, const std::byte* first, std::size_t bytesPerWarp) {
    const CachedRegion& region = block.regions[op.pc];
    const std::size_t firstWarp = *SetBits{block.active().set.warps};
    const auto warpCount = static_cast<std::size_t>(std::bit_width(block.active().set.warps)) - firstWarp;
    return region.holds(static_cast<std::uint64_t>(first + firstWarp * bytesPerWarp - region.host),
                        warpCount * bytesPerWarp);
}

/// Loads from a tile, if the whole block reads one. Only SIMD loops read a value that may be borrowed, and they take
/// any stride between warps.
template <class T>
[[gnu::always_inline]] inline bool loadTile(Block& block, const Op& op, const StridedMemory& memory) {
    const BlockShape& shape = block.grid.shape;
    const auto [stepX, stepY, stepZ] = memory.address.step;
    if (shape.shortRowLength == 0 || shape.size.z > 1 || !block.active().isWholeShape ||
        (stepX != 0 && stepX != sizeof(T)))
        return false;
    const std::byte* const first = memory.at({0, 0, 0});
    const auto rowBytes = static_cast<std::ptrdiff_t>(stepY);
    if (op.mayBorrow && stepX != 0 && shape.shortRowLength == kWarpSize && std::in_range<std::int32_t>(rowBytes)) {
        block.registers.borrow(op.out[0], first, rowBytes);
        return true;
    }
    const bool warpsAgree = op.mayBorrow && rowBytes == 0;
    std::byte* const lanes = block.registers.writeLanes(op.out[0]).data;
    if (warpsAgree) block.registers.borrow(op.out[0], lanes, 0);
    (stepX == 0 ? kLoadRows<T, true> : kLoadRows<T, false>)(lanes, first, rowBytes, shape.shortRowLength,
                                                            warpsAgree ? kWarpSize : shape.threadCount);
    return true;
}

// These two return false unless the op moves consecutive vectors of `N` words, such as float4.

template <std::size_t N> bool loadVectorsOf(Block& block, const Op& op, const StridedMemory& memory) {
    if (op.out.size() != N || !liesLikeLanes(memory.address, N * sizeof(std::uint32_t), block.grid.shape)) return false;
    std::array<LaneTarget, N> lanes;
    for (std::size_t i = 0; i < N; ++i) lanes[i] = block.registers.writeLanes(op.out[i]);
    kLoadVectors<N>(lanes, memory.at({0, 0, 0}), block.active().set);
    return true;
}

template <std::size_t N> bool storeVectorsOf(Block& block, const Op& op, const StridedMemory& memory) {
    if (op.in.size() != 1 + N || !liesLikeLanes(memory.address, N * sizeof(std::uint32_t), block.grid.shape))
        return false;
    std::array<LaneView, N> lanes;
    for (std::size_t i = 0; i < N; ++i) lanes[i] = block.registers.read(op.in[1 + i]);
    kStoreVectors<N>(memory.at({0, 0, 0}), lanes, block.active().set);
    return true;
}

template <class T> [[gnu::noinline]] void loadEachStrided(Block& block, const Op& op, StridedMemory memory) {
    if (sizeof(T) == sizeof(std::uint32_t) &&
        (loadVectorsOf<4>(block, op, memory) || loadVectorsOf<2>(block, op, memory)))
        return;
    for (const Slot slot : op.out) {
        kLoadStrided<T>(block.registers.writeLanes(slot), memory, block.grid.shape, block.active());
        memory.address.base += sizeof(T);
    }
}

template <class T> [[gnu::noinline]] const Op* loadScattered(Block& block, const Op& op, Access access) {
    const Addresses addresses(block, op, access);
    for (std::size_t i = 0; i < op.out.size(); ++i)
        kGather<T>(block.registers.writeLanes(op.out[i]), addresses.byThread(), i * sizeof(T), block.active().set);
    return &op + 1;
}

template <class T> [[gnu::always_inline]] inline void loadUniform(Block& block, const Op& op, const std::byte* from) {
    for (const Slot slot : op.out) {
        block.registers.write(slot, {toBits(loadAs<T>(from))});
        from += sizeof(T);
    }
}

template <class T> const Op* load(Block& block, const Op& op) {
    const Access access{static_cast<std::uint32_t>(sizeof(T) * op.out.size()), Direction::Read};
    StridedMemory memory;
    if (!resolveStrided(block, op, access, memory)) return loadScattered<T>(block, op, access);
    const std::byte* first = memory.at({0, 0, 0});
    constexpr bool kFillsLane = sizeof(T) == sizeof(Stored<T>);
    if (memory.address.isUniform()) {
        loadUniform<T>(block, op, first);
    } else if (op.out.size() == 1 && liesLikeLanes(memory.address, sizeof(T), block.grid.shape)) {
        if (kFillsLane && op.mayBorrow && coversWarps(block, op, first, kWarpSize * sizeof(T)))
            block.registers.borrow(op.out[0], first, kWarpSize * sizeof(T));
        else
            kLoadConsecutive<T>(block.registers.writeLanes(op.out[0]).data, first, block.active().set);
    } else {
        if constexpr (kFillsLane)
            if (op.out.size() == 1 && loadTile<T>(block, op, memory)) return &op + 1;
        loadEachStrided<T>(block, op, memory);
    }
    return &op + 1;
}

template <class T> [[gnu::noinline]] void storeEachStrided(Block& block, const Op& op, StridedMemory memory) {
    if (sizeof(T) == sizeof(std::uint32_t) &&
        (storeVectorsOf<4>(block, op, memory) || storeVectorsOf<2>(block, op, memory)))
        return;
    for (const Slot slot : std::span(op.in).subspan(1)) {
        kStoreStrided<T>(block.registers.read(slot), memory, block.grid.shape, block.active());
        memory.address.base += sizeof(T);
    }
}

template <class T> [[gnu::noinline]] const Op* storeScattered(Block& block, const Op& op, Access access) {
    const Addresses addresses(block, op, access);
    for (std::size_t i = 1; i < op.in.size(); ++i)
        kScatter<T>(block.registers.read(op.in[i]), addresses.byThread(), (i - 1) * sizeof(T), block.active().set);
    return &op + 1;
}

template <class T> const Op* store(Block& block, const Op& op) {
    const Access access{static_cast<std::uint32_t>(sizeof(T) * (op.in.size() - 1)), Direction::Write};
    StridedMemory memory;
    if (!resolveStrided(block, op, access, memory)) return storeScattered<T>(block, op, access);
    if (op.in.size() == 2 && liesLikeLanes(memory.address, sizeof(T), block.grid.shape)) {
        const LaneView lanes = block.registers.read(op.in[1]);
        kStoreConsecutive<T>(memory.at({0, 0, 0}), lanes.data, lanes.warpStride, block.active().set);
    } else {
        storeEachStrided<T>(block, op, memory);
    }
    return &op + 1;
}

const Op* fence(Block&, const Op& op) {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    return &op + 1;
}

void decodeLoad(Decoder& decoder, const Form& form) {
    Op op = decoder.memoryOp(form.handler, decoder.operand(1), decoder.instruction().space());
    for (const ptx::Operand& element : decoder.elements(0, decoder.vectorWidth()))
        op.out.push_back(decoder.destination(element, form.types[0]));
    op.loads = true;
    decoder.emit(std::move(op));
    if (decoder.has("acquire")) decoder.emit({.run = fence});
    if (decoder.has("volatile") || decoder.has("relaxed") || decoder.has("acquire") || decoder.has("cv") ||
        decoder.has("cg"))
        decoder.emit({.run = poll});
}

void decodeStore(Decoder& decoder, const Form& form) {
    Op op = decoder.memoryOp(form.handler, decoder.operand(0), decoder.instruction().space());
    for (const ptx::Operand& element : decoder.elements(1, decoder.vectorWidth()))
        op.in.push_back(decoder.source(element, form.types[0]));
    op.stores = true;
    if (decoder.has("release")) decoder.emit({.run = fence});
    decoder.emit(std::move(op));
}

void decodeFence(Decoder& decoder, const Form&) {
    decoder.emit({.run = fence});
}

template <Type... kTypes> void addLoadsAndStores(InstructionTable& table) {
    const std::string common = "[.mmio][.cta|.cluster|.gpu|.sys][.global|.shared|.shared::cta|.shared::cluster|.local|."
                               "const|.param|.param::entry|.param::func]"
                               "[.L1::evict_normal|.L1::evict_unchanged|.L1::evict_first|.L1::evict_last|.L1::no_"
                               "allocate][.L2::cache_hint][.v2|.v4]";
    const std::string loads =
        "ld[.weak|.volatile|.relaxed|.acquire][.ca|.cg|.cs|.lu|.cv][.nc][.L2::64B|.L2::128B|.L2::256B]" + common;
    const std::string stores = "st[.weak|.volatile|.relaxed|.release][.wb|.cg|.cs|.wt]" + common;
    const auto add = [&]<Type kType>() {
        // Only a narrow load cares about sign; the rest just moves bits.
        using Bits = std::conditional_t<(sizeof(Native<kType>) >= 4), Stored<Native<kType>>, Native<kType>>;
        table.add({loads, {kType}, decodeLoad, {}, load<Bits>});
        table.add({"ldu[.global][.v2|.v4]", {kType}, decodeLoad, {}, load<Bits>});
        table.add({stores, {kType}, decodeStore, {}, store<std::make_unsigned_t<Bits>>});
    };
    (add.template operator()<kTypes>(), ...);
}

} // namespace

void addMemoryInstructions(InstructionTable& table) {
    using enum Type;
    addLoadsAndStores<B8, B16, B32, B64, U8, U16, U32, U64, S8, S16, S32, S64, F32, F64>(table);
    table.add({"membar(.cta|.gl|.sys)", {}, decodeFence});
    table.add({"fence[.sc|.acq_rel|.acquire|.release][.mbarrier_init](.cta|.cluster|.gpu|.sys)", {}, decodeFence});
    table.add({"fence.proxy(.alias|.async)[.global|.shared::cta|.shared::cluster]", {}, decodeNothing});
    table.add({"membar.proxy(.alias|.async)[.global|.shared::cta|.shared::cluster]", {}, decodeNothing});
    table.add({"fence(.acquire|.release)(.sync_restrict::shared::cta|.sync_restrict::shared::cluster).cluster",
               {},
               decodeFence});
    table.add({"fence.proxy(.tensormap::generic|.async::generic)(.acquire|.release)"
               "[.sync_restrict::shared::cta|.sync_restrict::shared::cluster](.cta|.cluster|.gpu|.sys)",
               {},
               decodeNothing});
    table.add({"prefetch[.const|.param].tensormap", {}, decodeNothing});
    table.add({"prefetch[.global|.local](.L1|.L2|.L2::evict_last|.L2::evict_normal)", {}, decodeNothing});
    table.add({"prefetchu.L1", {}, decodeNothing});
    table.add({"applypriority[.global].L2::evict_normal", {}, decodeNothing});
    table.add({"discard[.global].L2", {}, decodeNothing});
    table.add({"createpolicy(.fractional|.range|.cvt)[.global](.L2|.L2::evict_last|.L2::evict_normal|.L2::evict_first|."
               "L2::evict_unchanged)"
               "[.L2::evict_first|.L2::evict_unchanged]",
               {B64},
               [](Decoder& decoder, const Form&) {
                   decoder.compute("mov.b64", {decoder.constant(0, B64)}, decoder.destination(0, B64));
               }});
}

} // namespace wd::sim
