// This file implements PTX ISA, "Tensor copy" and the instructions that change a tensor map. As with bulk copies, a
// copy is done at once.

#include "device/tensor_map.h"
#include "sim/isa/asynchronous.h"
#include "sim/isa/control.h"
#include "sim/isa/halves.h"
#include "sim/isa/narrow_floats.h"
#include "sim/isa/reduction.h"
#include "sim/isa/system_calls.h"
#include "sim/memory/access.h"

namespace wd::sim {
namespace {

using ptx::Space;
using ptx::Type;
using Element = TensorMap::Element;
using Coordinates = std::array<std::int64_t, TensorMap::kMostAxes>;
using Piece = std::array<std::byte, kPieceBytes>;

/// The op holds a TensorCopy in `detail`.
struct TensorCopy {
    std::uint8_t axisCount;
    bool isIm2col;
    bool reduces;
    ReductionKind kind;
};

// These are the positions of a copy's operands. The offsets of im2col follow the coordinates.
constexpr std::size_t kTile = 0;
constexpr std::size_t kMap = 1;
constexpr std::size_t kRanks = 2;
constexpr std::size_t kCoordinates = 3;

/// Calls `visit(host, offsetBytes)` for each piece of the tensor map at an address.
void forEachPieceOfMap(const Caller& caller, Space space, std::uint64_t address, Direction direction, auto visit) {
    for (std::uint32_t at = 0; at < sizeof(TensorMap); at += kPieceBytes)
        visit(resolveOne(caller.block, caller.op, caller.thread, space, address + at, {kPieceBytes, direction}), at);
}

TensorMap readMap(const Caller& caller, Space space, std::uint64_t address) {
    std::array<std::byte, sizeof(TensorMap)> bytes{};
    forEachPieceOfMap(caller, space, address, Direction::Read,
                      [&](const std::byte* host, std::uint32_t at) { std::memcpy(&bytes[at], host, kPieceBytes); });
    return std::bit_cast<TensorMap>(bytes);
}

void writeMap(const Caller& caller, Space space, std::uint64_t address, const TensorMap& map) {
    const auto bytes = std::bit_cast<std::array<std::byte, sizeof(TensorMap)>>(map);
    forEachPieceOfMap(caller, space, address, Direction::Write,
                      [&](std::byte* host, std::uint32_t at) { std::memcpy(host, &bytes[at], kPieceBytes); });
}

Type typeOf(Element element) {
    using enum Type;
    constexpr std::array kTypes{U8, U16, U32, S32, U64, S64, F16, F32, F64, BF16, F32, F32, F32};
    return kTypes[static_cast<std::size_t>(element)];
}

/// A Transfer is one thread's tensor copy. Its constructor faults where a GPU would.
class Transfer {
public:
    Transfer(const Caller& caller, Direction inTensor)
        : m_caller(caller), m_copy(std::bit_cast<TensorCopy>(caller.op.detail)), m_inTensor(inTensor),
          m_tile(operand(kTile)) {
        if (AddressMap::spaceOf(operand(kMap)) == Space::Local)
            fault(Code::OutOfBounds, "uses a tensor map that lies in local memory.",
                  "Declare the parameter as const __grid_constant__ CUtensorMap, and pass its address on.");
        m_map = readMap(caller, Space::Generic, operand(kMap));
        for (std::size_t axis = 0; axis < m_copy.axisCount; ++axis)
            m_start[axis] = static_cast<std::int32_t>(operand(kCoordinates + axis));
        check();
        if (m_copy.reduces) m_reduce = findReduction(m_copy.kind, typeOf(m_map.element));
        if (m_copy.reduces && !m_reduce)
            fault(Code::ArgType, "reduces a tensor with an operation that its elements lack.",
                  "Give the tensor map another data type.");
    }

    /// Returns the number of bytes in the box.
    std::uint64_t run() {
        if (m_map.isIm2col) return walkPixels();
        for (Coordinates at = m_start;;) {
            copyRow(at);
            if (!advance(at)) return m_copiedBytes;
        }
    }

private:
    /// A row of the box lies along the axis of the channels. This returns one of the other axes, the innermost first.
    std::size_t walkedAxis(std::size_t index) const { return index < m_map.channelAxis() ? index : index + 1; }

    /// Returns where the bounding box of im2col ends along one of the walked axes.
    std::int64_t lastPixel(std::size_t index) const {
        return std::int64_t{m_map.lastIndex[walkedAxis(index)]} + m_map.upperCorner[index];
    }

    /// Moves to the box's next row, unless this is the last.
    bool advance(Coordinates& at) const {
        for (std::size_t index = 0; index + 1 < m_map.axisCount; ++index) {
            const std::size_t axis = walkedAxis(index);
            if ((at[axis] += m_map.step[axis]) < m_start[axis] + m_map.box[axis]) return true;
            at[axis] = m_start[axis];
        }
        return false;
    }

    std::uint64_t operand(std::size_t index) const {
        return m_caller.block.registers.peek(m_caller.op.in[index], m_caller.thread);
    }

    [[noreturn]] void fault(Code code, std::string predicate, std::string fix) const {
        m_caller.block.fault(m_caller.op, m_caller.thread, error(code, std::move(predicate), std::move(fix)));
    }

    std::byte* resolve(Space space, std::uint64_t address, Access access) const {
        return resolveOne(m_caller.block, m_caller.op, m_caller.thread, space, address, access);
    }

    void check() const {
        constexpr std::uint64_t kTileAlignBytes = 128;
        if (m_map.mark != TensorMap::kMark)
            fault(Code::ArgType, "copies a tensor through bytes that are no tensor map.",
                  "Make the map with cuTensorMapEncodeTiled, and check that the call succeeds.");
        if (const std::optional<std::string> reason = whyRefused(m_map))
            fault(Code::ArgType, "uses a tensor map that is not valid. " + *reason,
                  "Correct what the kernel changes in the map.");
        if (m_map.axisCount != m_copy.axisCount || (m_map.isIm2col != 0) != m_copy.isIm2col)
            fault(Code::ArgType,
                  fmt::format("copies a tensor of rank {} in {} mode, but its map has rank {} and is for {} mode.",
                              m_copy.axisCount, m_copy.isIm2col ? "im2col" : "tiled", m_map.axisCount,
                              m_map.isIm2col ? "im2col" : "tiled"),
                  "Make the instruction and the map agree.");
        if (m_tile % kTileAlignBytes != 0)
            fault(Code::Misaligned, "copies a tensor's box at a shared address that is not a multiple of 128.",
                  "Declare the tile with alignas(128).");
        if (m_map.interleave == 0 && m_start[0] * m_map.elementBytes() % kPieceBytes != 0)
            fault(Code::Misaligned,
                  fmt::format("copies a box from element {} of a row, which is not at a multiple of 16 bytes.",
                              m_start[0]),
                  "Round the first coordinate down, and use a wider box.");
        if (m_inTensor == Direction::Write && std::ranges::min(m_start) < 0)
            fault(Code::OutOfBounds, "stores a box at a negative coordinate of a tensor.",
                  "Only a load may start before the tensor.");
        for (std::size_t index = 0; m_map.isIm2col && index + 2 < m_map.axisCount; ++index)
            if (const std::int64_t start = m_start[walkedAxis(index)];
                start < m_map.lowerCorner[index] || start > lastPixel(index))
                fault(Code::OutOfBounds, "starts an im2col copy outside the bounding box of its tensor map.",
                      "Start at a pixel between the map's lower and upper corners.");
    }

    /// The pixels follow each other through the bounding box of each image, and then through the images.
    std::uint64_t walkPixels() {
        const std::size_t imageAxisCount = m_map.axisCount - 2U;
        Coordinates base = m_start;
        for (std::uint32_t pixel = 0; pixel < m_map.box[1]; ++pixel) {
            Coordinates at = base;
            for (std::size_t index = 0; index < imageAxisCount && m_inTensor == Direction::Read; ++index)
                at[walkedAxis(index)] += static_cast<std::uint16_t>(operand(kCoordinates + m_map.axisCount + index));
            copyRow(at);
            std::size_t index = 0;
            for (; index < imageAxisCount; ++index) {
                const std::size_t axis = walkedAxis(index);
                if ((base[axis] += m_map.step[axis]) <= lastPixel(index)) break;
                base[axis] = m_map.lowerCorner[index];
            }
            if (index == imageAxisCount) ++base[m_map.axisCount - 1U];
        }
        return m_copiedBytes;
    }

    /// In an interleaved tensor, the first axis counts groups of channels, and a row of the box is one such group.
    void copyRow(const Coordinates& at) {
        const bool isInterleaved = m_map.interleave != 0;
        const std::int64_t unitBytes = isInterleaved ? m_map.groupBytes() : m_map.elementBytes();
        std::int64_t lengthBytes = (std::int64_t{m_map.lastIndex[0]} + 1) * unitBytes;
        std::uint64_t row = m_map.address;
        for (std::size_t axis = 1; axis < m_map.axisCount; ++axis) {
            if (at[axis] < 0 || at[axis] > m_map.lastIndex[axis]) lengthBytes = 0;
            row += static_cast<std::uint64_t>(at[axis]) * m_map.strideBytes[axis - 1];
        }
        const auto rowBytes = static_cast<std::uint32_t>((isInterleaved ? 1 : m_map.box[0]) * unitBytes);
        for (std::uint32_t done = 0; done < rowBytes; done += kPieceBytes) {
            const std::int64_t offset = at[0] * unitBytes + done;
            const auto insideBytes = static_cast<std::uint32_t>(
                offset < 0 ? 0 : std::clamp<std::int64_t>(lengthBytes - offset, 0, kPieceBytes));
            const std::uint64_t inTile = swizzled(m_tile + done, m_map.swizzle);
            if (m_inTensor == Direction::Read)
                load(inTile, row + static_cast<std::uint64_t>(offset), insideBytes);
            else if (insideBytes > 0)
                store(row + static_cast<std::uint64_t>(offset), inTile);
        }
        m_tile += m_map.swizzle == 0 || isInterleaved ? rowBytes : kPieceBytes << m_map.swizzle;
        m_copiedBytes += rowBytes;
    }

    void load(std::uint64_t inTile, std::uint64_t inTensor, std::uint32_t insideBytes) const {
        Piece piece{};
        for (std::uint32_t at = insideBytes; m_map.fillsWithNan && at < kPieceBytes; at += 2)
            storeAs(&piece[at], kOutOfBoundsNan);
        const std::uint32_t stepBytes = insideBytes == kPieceBytes ? kPieceBytes : m_map.elementBytes();
        for (std::uint32_t at = 0; at < insideBytes; at += stepBytes)
            std::memcpy(&piece[at], resolve(Space::Global, inTensor + at, {stepBytes, Direction::Read}), stepBytes);
        for (std::uint32_t at = 0; m_map.element >= Element::TF32 && at < insideBytes; at += sizeof(float))
            storeBits(&piece[at], encodeAs(Type::TF32, loadAs<float>(&piece[at])), sizeof(float));
        forEachTarget(inTile, operand(kRanks), [&](std::uint64_t target) {
            storeAs(resolve(Space::Shared, target, {kPieceBytes, Direction::Write}), piece);
        });
    }

    /// A GPU stores the whole piece, even where the tensor's row ends inside it.
    void store(std::uint64_t inTensor, std::uint64_t inTile) const {
        const std::uint32_t stepBytes = m_reduce ? m_map.elementBytes() : kPieceBytes;
        for (std::uint32_t at = 0; at < kPieceBytes; at += stepBytes) {
            const std::byte* from = resolve(Space::Shared, inTile + at, {stepBytes, Direction::Read});
            std::byte* to = resolve(Space::Global, inTensor + at, {stepBytes, Direction::Write});
            if (m_reduce)
                m_reduce(to, loadBits(from, stepBytes));
            else
                std::memmove(to, from, stepBytes);
        }
    }

    const Caller& m_caller;
    const TensorCopy m_copy;
    const Direction m_inTensor;
    std::uint64_t m_tile; ///< This is the shared address of the next row.
    std::uint64_t m_copiedBytes = 0;
    TensorMap m_map;
    Coordinates m_start{};
    Reduction m_reduce = nullptr;
};

/// The result is the number of bytes copied.
template <Direction kInTensor> const Op* copyTensor(Block& block, const Op& op) {
    const LaneTarget counts = block.registers.writeLanes(op.out[0]);
    block.active().set.forEachThread(
        [&](std::uint32_t thread) { counts.set(thread, Transfer({block, op, thread}, kInTensor).run()); });
    return &op + 1;
}

void decodeTensorCopy(Decoder& decoder, const Form&) {
    const bool isStore = decoder.has("bulk_group");
    const ptx::Operand& tensor = decoder.operand(isStore ? 0 : 1);
    std::uint8_t axisCount = 1;
    while (!decoder.has(fmt::format("{}d", axisCount))) ++axisCount;
    if (tensor.kind != ptx::Operand::Kind::Address || tensor.items.size() != 2 ||
        tensor.items[1].items.size() != axisCount)
        decoder.malformed("its tensor is not of the form [map, {coordinates}]");
    const std::optional<ReductionKind> kind = reductionKindOf(decoder.instruction());
    const bool hasOffsets = decoder.has("im2col");
    if (hasOffsets && axisCount < 3) decoder.malformed("im2col needs at least three dimensions");
    const TensorCopy copy{axisCount, hasOffsets || decoder.has("im2col_no_offs"), kind.has_value(),
                          kind.value_or(ReductionKind::Add)};

    const std::uint64_t mapOffset =
        tensor.bits + AddressMap::genericBase(decoder.spaceOf(tensor.items[0]).value_or(Space::Global));
    const Slot map = decoder.compute(
        "add.u64", {decoder.source(tensor.items[0], Type::U64), decoder.constant(mapOffset, Type::U64)});
    const Slot ranks = multicastRanks(decoder, hasOffsets ? 4 : 3);
    const Slot copiedBytes = decoder.temporary(Type::U32);
    Op op{.run = isStore ? copyTensor<Direction::Write> : copyTensor<Direction::Read>,
          .out = {copiedBytes},
          .in = {decoder.address(decoder.operand(isStore ? 1 : 0)), map, ranks},
          .detail = std::bit_cast<std::uint32_t>(copy)};
    for (const ptx::Operand& coordinate : tensor.items[1].items) op.in.push_back(decoder.source(coordinate, Type::S32));
    if (hasOffsets)
        for (const ptx::Operand& offset : decoder.elements(3, axisCount - 2U))
            op.in.push_back(decoder.source(offset, Type::U16));
    decoder.emit(std::move(op));
    if (!isStore) emitCompletion(decoder, 2, copiedBytes, ranks);
}

struct Field {
    std::string_view name;
    void (*set)(TensorMap& map, std::size_t axis, std::uint64_t value);
};

template <class T> T narrowed(std::uint64_t value) {
    return static_cast<T>(std::min<std::uint64_t>(value, std::numeric_limits<T>::max()));
}

/// PTX numbers the types of floats in another order than the driver does.
Element elementNumbered(std::uint64_t number) {
    if (number >= 8 && number <= 10) return std::array{Element::F32Ftz, Element::F64, Element::BF16}[number - 8];
    return static_cast<Element>(narrowed<std::uint8_t>(number));
}

constexpr auto kFields = std::to_array<Field>({
    {"global_address", [](TensorMap& map, std::size_t, std::uint64_t value) { map.address = value; }},
    {"rank",
     [](TensorMap& map, std::size_t, std::uint64_t value) { map.axisCount = narrowed<std::uint8_t>(value + 1); }},
    {"box_dim",
     [](TensorMap& map, std::size_t axis, std::uint64_t value) { map.box[axis] = narrowed<std::uint16_t>(value); }},
    {"global_dim", [](TensorMap& map, std::size_t axis,
                      std::uint64_t value) { map.lastIndex[axis] = static_cast<std::uint32_t>(value - 1); }},
    {"global_stride",
     [](TensorMap& map, std::size_t axis, std::uint64_t value) {
         if (axis < map.strideBytes.size()) map.strideBytes[axis] = value;
     }},
    {"element_stride",
     [](TensorMap& map, std::size_t axis, std::uint64_t value) { map.step[axis] = narrowed<std::uint8_t>(value); }},
    {"elemtype", [](TensorMap& map, std::size_t, std::uint64_t value) { map.element = elementNumbered(value); }},
    {"interleave_layout",
     [](TensorMap& map, std::size_t, std::uint64_t value) { map.interleave = narrowed<std::uint8_t>(value); }},
    {"swizzle_mode",
     [](TensorMap& map, std::size_t, std::uint64_t value) { map.swizzle = narrowed<std::uint8_t>(value); }},
    {"fill_mode",
     [](TensorMap& map, std::size_t, std::uint64_t value) { map.fillsWithNan = narrowed<std::uint8_t>(value); }},
});

/// The operands are the map's address and the new value. `detail` is the field, and `offset` the axis.
const Op* replaceField(Block& block, const Op& op) {
    block.active().set.forEachThread([&](std::uint32_t thread) {
        const std::uint64_t address = block.registers.peek(op.in[0], thread);
        TensorMap map = readMap({block, op, thread}, op.space, address);
        kFields[op.detail].set(map, static_cast<std::size_t>(op.offset), block.registers.peek(op.in[1], thread));
        writeMap({block, op, thread}, op.space, address, map);
    });
    return &op + 1;
}

void decodeReplace(Decoder& decoder, const Form& form) {
    const auto* field = std::ranges::find_if(kFields, [&](const Field& each) { return decoder.has(each.name); });
    const bool hasAxis = decoder.operandCount() > 2;
    const std::uint64_t axis = hasAxis ? decoder.operand(1).bits : 0;
    if (axis >= TensorMap::kMostAxes) decoder.malformed("a tensor has at most five dimensions");
    decoder.emit({.run = replaceField,
                  .in = {decoder.address(decoder.operand(0)), decoder.source(hasAxis ? 2 : 1, form.types[0])},
                  .offset = static_cast<std::int64_t>(axis),
                  .detail = static_cast<std::uint32_t>(field - kFields.begin()),
                  .space = decoder.spaceOfAddress(decoder.operand(0))});
}

/// A whole warp copies one map from shared to global memory.
const Op* publishMap(Block& block, const Op& op) {
    for (const auto warp : SetBits{block.active().set.warps}) {
        const Caller caller{block, op, block.active().set.firstThreadOf(warp)};
        writeMap(caller, Space::Global, block.registers.peek(op.in[0], caller.thread),
                 readMap(caller, Space::Shared, block.registers.peek(op.in[1], caller.thread)));
    }
    return &op + 1;
}

void decodePublish(Decoder& decoder, const Form&) {
    convergeWarp(decoder);
    decoder.emit({.run = publishMap, .in = {decoder.address(decoder.operand(0)), decoder.address(decoder.operand(1))}});
}

} // namespace

void addTensorCopyInstructions(InstructionTable& table) {
    const std::string tensor = ".tensor(.1d|.2d|.3d|.4d|.5d)";
    const std::string stored = "[.tile|.im2col_no_offs].bulk_group[.L2::cache_hint]";
    table.add({"cp.async.bulk" + tensor +
                   "(.shared::cta|.shared::cluster).global[.tile|.im2col].mbarrier::complete_tx::bytes"
                   "[.multicast::cluster][.L2::cache_hint]",
               {},
               decodeTensorCopy});
    table.add({"cp.async.bulk" + tensor + ".global.shared::cta" + stored, {}, decodeTensorCopy});
    table.add({"cp.reduce.async.bulk" + tensor + ".global.shared::cta(.add|.min|.max|.inc|.dec|.and|.or|.xor)" + stored,
               {},
               decodeTensorCopy});
    table.add({"cp.async.bulk.prefetch" + tensor + ".L2.global[.tile|.im2col][.L2::cache_hint]", {}, decodeNothing});
    const std::string where = "[.global|.shared|.shared::cta].b1024";
    table.add({"tensormap.replace.tile(.global_address|.global_stride)" + where, {Type::B64}, decodeReplace});
    table.add({"tensormap.replace.tile(.rank|.box_dim|.global_dim|.element_stride|.elemtype|.interleave_layout|."
               "swizzle_mode|.fill_mode)" +
                   where,
               {Type::B32},
               decodeReplace});
    table.add(
        {"tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release(.cta|.cluster|.gpu|.sys).sync.aligned",
         {},
         decodePublish});
}

} // namespace wd::sim
