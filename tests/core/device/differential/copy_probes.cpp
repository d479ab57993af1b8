// Probes of bulk and tensor copies, and of the instructions for clusters. The tile is the first 2 KiB of shared memory,
// and each thread's result is its eight bytes of it.

#include "differential/probe.h"

#include "base/text.h"

namespace wd::differential {
namespace {

using ptx::Type;
using Element = TensorMap::Element;

/// Fills the tile and a source after it, and makes the mbarrier at x5. Thread 0 has q, x4 is the tile, and x6 the
/// block.
constexpr std::string_view kBefore =
    "mov.u32 x4, shared; add.u32 x5, x4, 16384; mov.u32 x6, %ctaid.x; mad.lo.u32 x7, tid, 8, x4; "
    "mad.wide.u32 y0, id, 77, 5; mul.lo.u64 y0, y0, 6364136223846793005; and.b64 y0, y0, 0xbfffbfffbfffbfff; "
    "or.b64 y0, y0, 0x3c003c003c003c00; st.shared.b64 [x7], y0; xor.b64 y0, y0, 0x8155017381550173; "
    "st.shared.b64 [x7+2048], y0; setp.eq.u32 q, tid, 0; @q mbarrier.init.shared.b64 [x5], 1; "
    "createpolicy.fractional.L2::evict_last.b64 y1; mov.u32 x8, %cluster_ctarank; xor.b32 x8, x8, 1; "
    "mapa.shared::cluster.u32 x9, x4, x8; mapa.shared::cluster.u32 x10, x5, x8; "
    "fence.proxy.async; barrier.cluster.arrive; barrier.cluster.wait; ";

/// The wait is bounded, so that a wrong count of bytes shows in the results.
constexpr std::string_view kWait = "@q mbarrier.arrive.expect_tx.shared.b64 _, [x5], {}; mov.u32 x0, 0; AGAIN: "
                                   "mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [x5], 0, 100000; add.u32 "
                                   "x0, x0, 1; setp.gt.or.u32 p, x0, 200, p; "
                                   "@!p bra AGAIN; setp.gt.u32 p, x0, 200; selp.b64 y2, 1, 0, p; ";

Probe probeOf(std::string name, std::string_view copy, std::uint64_t awaitedBytes, const TensorMap& map) {
    const std::string wait = awaitedBytes > 0
                                 ? fmt::format(kWait, awaitedBytes)
                                 : "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0; mov.b64 y2, 0; ";
    return {std::move(name),
            fmt::format("{}{} {}barrier.cluster.arrive; barrier.cluster.wait; ld.shared.b64 d, [x7]; add.u64 d, d, y2; "
                        "@q mbarrier.inval.shared.b64 [x5]; bar.sync 0;",
                        kBefore, copy, wait),
            Type::B64,
            {},
            map,
            true};
}

/// The tensor's rows end in the middle of a piece, and its box hangs over the edges.
TensorMap mapOf(std::uint8_t axisCount, Element element, bool isIm2col) {
    TensorMap map{.step = {1, 1, 1, 1, 1}, .axisCount = axisCount, .element = element, .isIm2col = isIm2col};
    const std::uint32_t perPiece = 16 / map.elementBytes();
    map.lastIndex = {7 * perPiece - 2, 4, 2, 1, 1};
    map.strideBytes = {128, 640, 1920, 3840};
    map.box = {static_cast<std::uint16_t>(2 * perPiece), static_cast<std::uint16_t>(isIm2col ? 24 : 4), 2, 2, 2};
    return map;
}

std::uint64_t boxBytes(const TensorMap& map) {
    std::uint64_t bytes = map.interleave != 0 ? map.groupBytes() : map.box[0] * map.elementBytes();
    if (map.isIm2col) return bytes * map.box[1];
    for (std::size_t axis = 0; axis < map.axisCount; ++axis)
        if (axis != map.channelAxis()) bytes *= ceilDivide(map.box[axis], map.step[axis]);
    return bytes;
}

/// Each block takes other columns. A load's first box starts before the tensor.
Probe tensorProbe(std::string name, const ptx::Instruction& spelling, const TensorMap& map) {
    const bool isStore = spelling.has("bulk_group");
    const bool isMulticast = spelling.has("multicast::cluster");
    const std::array<const char*, 5> coordinates{"x1", isStore || map.isIm2col ? "2" : "x2", "1", "0", "1"};
    const std::string tensor = fmt::format("[object, {{{}}}]", join(std::span(coordinates).first(map.axisCount), ", "));
    std::string operands = isStore ? tensor + ", [x4]" : "[x4], " + tensor + ", [x5]";
    if (spelling.has("im2col"))
        operands += fmt::format(", {{{}}}", std::string_view("h, z, z").substr(0, 3U * map.axisCount - 8));
    if (isMulticast) operands += ", 3";
    if (spelling.has("L2::cache_hint")) operands += ", y1";
    const std::uint32_t perPiece = map.interleave != 0 ? 1 : 16 / map.elementBytes();
    const std::uint32_t columns = isStore ? map.box[0] : map.interleave != 0 ? 1 : 3 * perPiece;
    return probeOf(std::move(name),
                   fmt::format(".reg .b16 h, z; mov.b16 h, 1; mov.b16 z, 0; mad.lo.s32 x1, x6, {}, {}; sub.s32 x2, x6, "
                               "1; setp.ne.and.u32 p, x8, {}, q; @p {} {};",
                               columns, isStore || map.isIm2col ? 0 : -static_cast<int>(perPiece), isMulticast ? 1 : 2,
                               spelling.opcode, operands),
                   isStore ? 0 : boxBytes(map), map);
}

Probe bulkProbe(const ptx::Instruction& spelling) {
    const bool isStore = spelling.has("bulk_group");
    const bool isMulticast = spelling.has("multicast::cluster");
    std::string operands = isStore                  ? "[y3], [x4], 1008"
                           : spelling.has("global") ? "[x4], [y3], 1008, [x5]"
                                                    : "[x9], [x4+2048], 1008, [x10]";
    if (isMulticast) operands += ", 3";
    if (spelling.has("L2::cache_hint")) operands += ", y1";
    return probeOf(spelling.opcode,
                   fmt::format("mad.wide.u32 y3, x6, 1024, data; setp.ne.and.u32 p, x8, {}, q; @p {} {};",
                               isMulticast ? 1 : 2, spelling.opcode, operands),
                   isStore ? 0 : 1008, mapOf(1, Element::U8, false));
}

/// The first 64 threads each store to the other block.
Probe asyncStoreProbe(const ptx::Instruction& spelling) {
    const std::uint32_t sizeBytes = sizeOf(spelling.types()[0]);
    const std::uint32_t count = spelling.has("v4") ? 4 : spelling.has("v2") ? 2 : 1;
    const std::string values = std::string("u, v, v, u").substr(0, 3 * count - 2);
    return probeOf(spelling.opcode,
                   fmt::format(".reg .b{0} u, v; ld.shared.b{0} u, [x7+2048]; not.b{0} v, u; mad.lo.u32 x1, tid, 32, "
                               "x9; cvt.u64.u32 y3, x1; cvt.u64.u32 y4, x10; "
                               "cvta.shared::cluster.u64 y3, y3; cvta.shared::cluster.u64 y4, y4; setp.lt.u32 p, tid, "
                               "64; @p {1} [{2}], {3}, [{4}];",
                               8 * sizeBytes, spelling.opcode, spelling.has("shared::cluster") ? "x1" : "y3",
                               count == 1 ? values : "{" + values + "}",
                               spelling.has("shared::cluster") ? "x10" : "y4"),
                   std::uint64_t{64} * count * sizeBytes, mapOf(1, Element::U8, false));
}

/// Each thread leaves in its tile what it finds in the other block, plus that block's rank.
Probe mappingProbe() {
    return probeOf(
        "cluster:mapa",
        "cvt.u64.u32 y3, x7; cvta.shared.u64 y3, y3; mapa.u64 y3, y3, x8; ld.b64 y4, [y3+2048]; getctarank.u64 x1, y3; "
        "getctarank.shared::cluster.u32 x2, x7; mad.wide.u32 y4, x1, 3, y4; mad.wide.u32 y4, x2, 5, y4; mov.u32 x1, "
        "%clusterid.x; "
        "mad.wide.u32 y4, x1, 7, y4; mov.u32 x1, %nclusterid.x; mad.wide.u32 y4, x1, 11, y4; mov.u32 x1, "
        "%cluster_ctaid.x; "
        "mad.wide.u32 y4, x1, 13, y4; mov.u32 x1, %cluster_nctarank; mad.wide.u32 y4, x1, 17, y4; st.shared.b64 [x7], "
        "y4;",
        0, mapOf(1, Element::U8, false));
}

} // namespace

std::vector<Probe> copyProbes(const ptx::Instruction& spelling) {
    if (spelling.has("async") && (spelling.name() == "st" || spelling.name() == "red"))
        return {asyncStoreProbe(spelling)};
    if (!spelling.has("bulk") || spelling.has("prefetch") || spelling.has("commit_group") || spelling.has("wait_group"))
        return {};
    if (!spelling.has("tensor")) return {bulkProbe(spelling)};
    std::uint8_t axisCount = 1;
    while (!spelling.has(fmt::format("{}d", axisCount))) ++axisCount;
    const bool isIm2col = spelling.has("im2col") || spelling.has("im2col_no_offs");
    if (isIm2col && axisCount < 3) return {};
    return {tensorProbe(spelling.opcode, spelling, mapOf(axisCount, Element::U32, isIm2col))};
}

std::vector<Probe> tensorMapProbes() {
    std::vector<Probe> probes{mappingProbe()};
    const auto add = [&](const std::string& name, const TensorMap& map, std::string_view operation = "load") {
        const std::string opcode =
            operation == "load"
                ? fmt::format("cp.async.bulk.tensor.{}d.shared::cluster.global{}.mbarrier::complete_tx::bytes",
                              map.axisCount, map.isIm2col ? ".im2col" : "")
            : operation == "store"
                ? fmt::format("cp.async.bulk.tensor.{}d.global.shared::cta.bulk_group", map.axisCount)
                : fmt::format("cp.reduce.async.bulk.tensor.{}d.global.shared::cta.{}.bulk_group", map.axisCount,
                              operation);
        probes.push_back(tensorProbe(fmt::format("tensor:{}:{}", name, operation), {.opcode = opcode}, map));
    };
    for (int number = 0; number <= static_cast<int>(Element::TF32Ftz); ++number) {
        TensorMap map = mapOf(2, static_cast<Element>(number), false);
        map.fillsWithNan = map.holdsFloats();
        for (const char* operation : {"load", "store"}) add(fmt::format("type{}", number), map, operation);
    }
    for (const Element element : {Element::S32, Element::U64, Element::F16, Element::BF16, Element::F32})
        add(fmt::format("sum{}", static_cast<int>(element)), mapOf(2, element, false), "add");
    for (const Element element : {Element::S32, Element::S64, Element::F16, Element::BF16})
        add(fmt::format("sum{}", static_cast<int>(element)), mapOf(2, element, false), "min");
    for (std::uint8_t swizzle = 1; swizzle <= 3; ++swizzle)
        for (std::uint16_t columns = 8; columns <= 8 << swizzle; columns *= 2) {
            TensorMap map = mapOf(3, Element::F16, false);
            map.swizzle = swizzle;
            map.box = {columns, 5, 3};
            for (const char* operation : {"load", "store"})
                add(fmt::format("swizzle{}x{}", swizzle, columns), map, operation);
        }
    for (const bool isIm2col : {false, true}) {
        TensorMap map = mapOf(4, Element::F16, isIm2col);
        map.lowerCorner = {-1, -1};
        map.upperCorner = {-1, 0};
        map.box[1] += 1;
        add(fmt::format("corners{:d}", isIm2col), map);
        map.step = {1, 2, 2, 1};
        add(fmt::format("steps{:d}", isIm2col), map);
    }
    for (const std::uint8_t interleave : {1, 2})
        for (const std::uint8_t axisCount : {3, 4, 5}) {
            const std::string name = fmt::format("interleave{}x{}d", interleave, axisCount);
            TensorMap map = mapOf(axisCount, Element::U64, false);
            map.interleave = interleave;
            map.swizzle = static_cast<std::uint8_t>((interleave + axisCount) % 4);
            map.lastIndex[0] = 128 / map.groupBytes() - 2;
            map.box = {2, 2, 2, 2, 2};
            for (const char* operation : {"load", "store", "add"}) add(name, map, operation);
            map.box[0] = 4;
            map.step[0] = 2;
            add(name + ":steps", map);
            map.isIm2col = true;
            map.box[1] = 24;
            map.step[0] = 1;
            map.lowerCorner = {-1};
            map.upperCorner = {1};
            add(name + ":im2col", map);
        }
    return probes;
}

} // namespace wd::differential
