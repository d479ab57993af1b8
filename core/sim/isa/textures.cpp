// This file implements PTX ISA, "Texture Instructions", for texture objects. It also has suq, which is much like txq.

#include "sim/isa/control.h"
#include "sim/isa/narrow_floats.h"
#include "sim/isa/texture_operands.h"
#include "sim/memory/access.h"
#include "sim/texture/cube_faces.h"
#include "sim/texture/flat_sampler.h"
#include "sim/texture/texture_unit.h"

namespace wd::sim {
namespace {

using ptx::Type;
using Word = std::uint32_t;
using Kind = ptx::Operand::Kind;

enum class Mode : std::uint8_t { Base, Level, Gradients, Gather };

/// The op holds a Fetch in `detail`.
struct Fetch {
    Mode mode;
    Type result;
    bool hasWholeCoordinates;
    std::uint8_t channel;
};

// After the image's operands come three offsets, and then a level or two gradients.
constexpr std::size_t kOffsetOperands = kImageOperandCount;
constexpr std::size_t kLevelOperands = kOffsetOperands + 3;

Texel lookUp(const TextureUnit& unit, Fetch fetch, std::span<const LaneView> in, Word thread) {
    const auto three = [&]<class T>(std::size_t first, T) {
        const auto at = [&](std::size_t i) { return std::bit_cast<T>(static_cast<Word>(in[first + i].bits(thread))); };
        return std::array{at(0), at(1), at(2)};
    };
    Lookup lookup{three(kCoordinateOperands, 0.0F), static_cast<Word>(in[kLayerOperand].bits(thread)),
                  three(kOffsetOperands, 0)};
    // The hardware has four bits for an offset.
    if (fetch.mode != Mode::Gather)
        for (std::int32_t& offset : lookup.offsets) offset = offset << 28 >> 28;
    if (fetch.hasWholeCoordinates) return unit.fetch(three(kCoordinateOperands, 0), lookup);
    if (fetch.mode == Mode::Gather) return unit.gather(lookup, fetch.channel);
    if (fetch.mode == Mode::Level) lookup.level = fromBits<float>(static_cast<Word>(in[kLevelOperands].bits(thread)));
    if (fetch.mode == Mode::Gradients)
        lookup.level = unit.levelFor(lookup, three(kLevelOperands, 0.0F), three(kLevelOperands + 3, 0.0F));
    return unit.sample(lookup);
}

/// Makes the lookups that a FlatSampler can, and takes their threads out of the set.
void sampleFlat(Block& block, const Op& op, const Texture& texture, std::span<const LaneView> in,
                const std::array<LaneTarget, 4>& out, LaneSet& threads) {
    const FlatSampler sampler(texture.image, *texture.sampler);
    const Access access{texture.image.format.sizeBytes(), Direction::Read};
    const std::array results{out[0].as<Word>(), out[1].as<Word>(), out[2].as<Word>(), out[3].as<Word>()};
    LaneSet rest;
    for (const auto warp : SetBits{threads.warps}) {
        const auto* const xs = in[kCoordinateOperands].warp<float>(warp);
        const auto* const ys = in[kCoordinateOperands + 1].warp<float>(warp);
        for (const auto lane : SetBits{threads.lanes[warp]}) {
            const Word thread = warp * kWarpSize + lane;
            const auto read = [&block, &op, thread, access](std::uint64_t address) {
                return resolveOne(block, op, thread, ptx::Space::Global, address, access);
            };
            if (Texel texel{}; sampler.sample(xs[lane], ys[lane], read, texel))
                for (std::size_t i = 0; i < results.size(); ++i) results[i][thread] = texel[i];
            else
                rest.addThread(thread);
        }
    }
    threads = rest;
}

/// All of `threads` name one texture.
void readOneTexture(Block& block, const Op& op, std::span<const LaneView> in, const std::array<LaneTarget, 4>& out,
                    const Texture& texture, LaneSet threads) {
    const auto fetch = std::bit_cast<Fetch>(op.detail);
    const bool givesHalves = fetch.result == Type::F16 || fetch.result == Type::F16x2;
    const auto isZero = [](const LaneView& view) { return view.warpStride == 0 && view.bits(0) == 0; };
    if (fetch.mode != Mode::Gather && !fetch.hasWholeCoordinates && !givesHalves && op.out.size() == out.size() &&
        std::ranges::all_of(in.subspan(kOffsetOperands, 3), isZero) &&
        FlatSampler::serves(texture.image, *texture.sampler))
        sampleFlat(block, op, texture, in, out, threads);

    Word thread = 0;
    const auto readTexel = [&](std::uint64_t address) -> const std::byte* {
        return resolveOne(block, op, thread, ptx::Space::Global, address,
                          {texture.image.format.sizeBytes(), Direction::Read});
    };
    const TextureUnit::Reader reader = std::cref(readTexel);
    const TextureUnit unit(texture.image, *texture.sampler, reader);
    threads.forEachThread([&](Word each) {
        thread = each;
        Texel texel = lookUp(unit, fetch, in, thread);
        if (givesHalves)
            for (Word& bits : texel) bits = static_cast<Word>(encodeAs(Type::F16, fromBits<float>(bits)));
        if (fetch.result == Type::F16x2) texel = {texel[0] | texel[1] << 16, texel[2] | texel[3] << 16};
        for (std::size_t i = 0; i < op.out.size(); ++i) out[i].set(thread, texel[i]);
    });
}

const Op* readTexture(Block& block, const Op& op) {
    std::array<LaneView, kLevelOperands + 6> in;
    for (std::size_t i = 0; i < op.in.size(); ++i) in[i] = block.registers.read(op.in[i]);
    std::array<LaneTarget, 4> out;
    for (std::size_t i = 0; i < op.out.size(); ++i) out[i] = block.registers.writeLanes(op.out[i]);

    const auto readFor = [&](const LaneSet& threads) {
        readOneTexture(block, op, in, out, textureOf(block, op, threads.firstThread(), false), threads);
    };
    const LaneView handles = in[kHandleOperand];
    if (handles.warpStride == 0)
        readFor(block.active().set);
    else
        for (const LaneGroup& group : groupLanes(block.active().set, [&](Word thread) { return handles.bits(thread); }))
            readFor(group.threads);
    return &op + 1;
}

void decodeRead(Decoder& decoder, const Form& form) {
    const ImageShape shape = ImageShape::of(decoder.instruction());
    const Fetch fetch{form.name() == "tld4"  ? Mode::Gather
                      : decoder.has("level") ? Mode::Level
                      : decoder.has("grad")  ? Mode::Gradients
                                             : Mode::Base,
                      form.types[0], form.types[1] == Type::S32,
                      static_cast<std::uint8_t>(decoder.has("g") + 2 * decoder.has("b") + 3 * decoder.has("a"))};
    Op op{.run = readTexture, .in = imageOperands(decoder, 1, form.types[1]), .detail = std::bit_cast<Word>(fetch)};

    const std::size_t next = fetch.mode == Mode::Level ? 3 : fetch.mode == Mode::Gradients ? 4 : 2;
    const bool hasOffsets = next < decoder.operandCount() && decoder.operand(next).kind == Kind::Vector;
    appendThree(decoder, hasOffsets ? decoder.elements(next) : std::span<const ptx::Operand>(),
                hasOffsets ? shape.axisCount : 0, Type::S32, op.in);
    // A depth to compare with may follow. CUDA cannot turn the comparison on, so a GPU ignores it.
    if (fetch.mode == Mode::Level) op.in.push_back(decoder.source(2, form.types[1]));
    if (fetch.mode == Mode::Gradients)
        for (const std::size_t index : {2U, 3U})
            appendThree(decoder, decoder.elements(index), shape.axisCount, Type::F32, op.in);

    // Every texel is resident, so the predicate after the result is always true.
    const bool hasPredicate = decoder.operand(0).kind == Kind::Pair;
    const ptx::Operand& results = hasPredicate ? decoder.operand(0).items[0] : decoder.operand(0);
    if (results.items.size() != decoder.vectorWidth()) decoder.malformed("its result has the wrong number of elements");
    for (const ptx::Operand& element : results.items) op.out.push_back(decoder.destination(element, fetch.result));
    decoder.emit(std::move(op));
    if (hasPredicate)
        decoder.compute("mov.pred", {decoder.constant(1, Type::Pred)},
                        decoder.destination(decoder.operand(0).items[1], Type::Pred));
}

struct Query {
    std::string_view name;
    Word (*answer)(const Texture& texture, const TextureImage::Level& level);
};

using Level = TextureImage::Level;

// A GPU answers with the layers for the first axis that an image lacks.
Word heightOf(const Texture& texture, const Level& level) {
    const TextureImage& image = texture.image;
    return image.height > 0 ? level.size.y : image.isLayered ? image.depth : texture.sampler.has_value();
}

Word depthOf(const Texture& texture, const Level& level) {
    const TextureImage& image = texture.image;
    if (image.height == 0 || image.depth == 0) return 0;
    if (!image.isCubemap || !texture.sampler) return level.size.z;
    return image.isLayered ? image.depth / kFacesPerCube : 0;
}

constexpr auto kQueries = std::to_array<Query>({
    {"width", [](const Texture&, const Level& level) { return level.size.x; }},
    {"height", heightOf},
    {"depth", depthOf},
});

/// The operands are the handle and the level. `detail` is the query, and `offset` is 1 for a surface.
const Op* query(Block& block, const Op& op) {
    const LaneView levels = block.registers.read(op.in[1]);
    const LaneTarget out = block.registers.writeLanes(op.out[0]);
    block.active().set.forEachThread([&](Word thread) {
        const Texture& texture = textureOf(block, op, thread, op.offset != 0);
        const auto level =
            static_cast<Word>(std::min<std::uint64_t>(levels.bits(thread), texture.image.levelCount - 1));
        out.set(thread, kQueries[op.detail].answer(texture, texture.image.level(level)));
    });
    return &op + 1;
}

void decodeQuery(Decoder& decoder, const Form& form) {
    const ptx::Operand& object = decoder.operand(1);
    if (object.kind != Kind::Address || object.items.size() != 1)
        decoder.malformed("its object is not of the form [a]");
    const auto* found = std::ranges::find_if(kQueries, [&](const Query& each) { return decoder.has(each.name); });
    decoder.emit({.run = query,
                  .out = {decoder.destination(0, Type::B32)},
                  .in = {decoder.source(object.items[0], Type::U64),
                         decoder.has("level") ? decoder.source(2, Type::U32) : decoder.constant(0, Type::U32)},
                  .offset = form.name() == "suq",
                  .detail = static_cast<Word>(found - kQueries.begin())});
}

/// A GPU only tests a bit, `detail`, that it sets in the address of an opaque variable. An object's handle has none.
const Op* testOpaqueType(Block& block, const Op& op) {
    const LaneView addresses = block.registers.read(op.in[0]);
    const LaneTarget out = block.registers.writeLanes(op.out[0]);
    block.active().set.forEachThread([&](Word thread) {
        const std::uint64_t bits = addresses.bits(thread);
        out.set(thread, !isTextureHandle(bits) && (bits >> op.detail & 1));
    });
    return &op + 1;
}

void decodeTypeTest(Decoder& decoder, const Form& form) {
    constexpr Word kFirstBit = 61;
    decoder.emit({.run = testOpaqueType,
                  .out = {decoder.destination(0, Type::Pred)},
                  .in = {decoder.source(1, Type::U64)},
                  .detail = kFirstBit + static_cast<Word>(form.types[0]) - static_cast<Word>(Type::Texref)});
}

} // namespace

ImageShape ImageShape::of(const ptx::Instruction& instruction) {
    const auto has = [&](const std::string& shape) { return instruction.has(shape) || instruction.has("a" + shape); };
    return {static_cast<std::uint8_t>(has("1d")   ? 1
                                      : has("2d") ? 2
                                                  : 3),
            instruction.has("a1d") || instruction.has("a2d") || instruction.has("acube"), has("cube"), 0};
}

void appendThree(Decoder& decoder, std::span<const ptx::Operand> items, std::size_t used, Type type,
                 std::vector<Slot>& slots) {
    if (items.size() < used) decoder.malformed("it has too few coordinates");
    for (std::size_t i = 0; i < 3; ++i)
        slots.push_back(i < used ? decoder.source(items[i], type) : decoder.constant(0, type));
}

std::vector<Slot> imageOperands(Decoder& decoder, std::size_t index, Type coordinateType) {
    const ptx::Operand& image = decoder.operand(index);
    if (image.kind != Kind::Address || image.items.size() < 2)
        decoder.malformed("its image is not of the form [a, {coordinates}]");
    if (image.items.size() > 2) decoder.unsupported("an instruction with a sampler of its own");
    const ImageShape shape = ImageShape::of(decoder.instruction());
    const ptx::Operand& vector = image.items[1];
    const std::span<const ptx::Operand> items = vector.items.empty() ? std::span(&vector, 1) : std::span(vector.items);
    std::vector<Slot> slots{decoder.source(image.items[0], Type::U64),
                            shape.isLayered ? decoder.source(items[0], Type::U32) : decoder.constant(0, Type::U32)};
    appendThree(decoder, items.subspan(shape.isLayered), shape.axisCount, coordinateType, slots);
    return slots;
}

const Texture& textureOf(const Block& block, const Op& op, Word thread, bool isSurface) {
    const TextureHandle handle = block.registers.peek(op.in[kHandleOperand], thread);
    const auto found = block.grid.memory.textures.find(handle);
    const std::string_view wanted = isSurface ? "surface" : "texture";
    if (found == block.grid.memory.textures.end())
        block.fault(op, thread,
                    error(Code::OutOfBounds,
                          isTextureHandle(handle)
                              ? fmt::format("uses a {} object that has been destroyed.", wanted)
                              : fmt::format("uses {:#x} as a {} object, but there is no such object.", handle, wanted),
                          fmt::format("Create the {} before the launch, and destroy it only afterwards.", wanted)));
    if (found->second.sampler.has_value() == isSurface)
        block.fault(op, thread,
                    error(Code::ArgType,
                          fmt::format("uses a {} object as a {}.", isSurface ? "texture" : "surface", wanted),
                          fmt::format("Create a {} object for the array.", wanted)));
    return found->second;
}

void addTextureInstructions(InstructionTable& table) {
    using enum Type;
    const std::string flat = ".1d|.2d|.3d|.a1d|.a2d";
    for (const Type result : {U32, S32, F32, F16, F16x2}) {
        const char* vector = result == F16x2 ? ".v2" : ".v4";
        table.add({"tex[.base|.level|.grad](" + flat + "|.cube|.acube)" + vector, {result, F32}, decodeRead});
        table.add({"tex[.base](" + flat + ")" + vector, {result, S32}, decodeRead});
    }
    for (const Type result : {U32, S32, F32})
        table.add({"tld4(.r|.g|.b|.a)(.2d|.a2d|.cube|.acube).v4", {result, F32}, decodeRead});
    table.add({"txq(.width|.height|.depth)", {B32}, decodeQuery});
    table.add({"txq.level(.width|.height|.depth)", {B32}, decodeQuery});
    table.add({"suq(.width|.height|.depth)", {B32}, decodeQuery});
    for (const Type type : {Texref, Samplerref, Surfref}) table.add({"istypep", {type}, decodeTypeTest});
}

} // namespace wd::sim
