// This file implements PTX ISA, "Video Instructions", which CUDA calls SIMD in a word. Types, selectors and modifiers
// reach the lane function as one constant.
//
// Today's GPUs lack the scalar ones, and ptxas builds them from other instructions. Where its code differs from the PTX
// ISA, this file gives what the GPU gives.

#include "base/text.h"
#include "sim/isa/lane_function.h"
#include "sim/isa/lanewise.h"

namespace wd::sim {
namespace {

using ptx::Type;
using Word = std::uint32_t;
using Value = std::int64_t;

enum class Operation : std::uint8_t { Add, Sub, Average, Distance, Min, Max, Shl, Shr, Eq, Ne, Lt, Le, Gt, Ge };
constexpr auto kOperationNames = std::to_array<std::string_view>(
    {"add", "sub", "avrg", "absdiff", "min", "max", "shl", "shr", "eq", "ne", "lt", "le", "gt", "ge"});

// A selector has four bits for each element. In a scalar instruction it is a byte's number, or one of these.
constexpr Word kHalfSelector = 4; ///< The number of the half is added to this.
constexpr Word kWholeWord = 6;

struct Recipe {
    std::uint64_t a : 16, b : 16; ///< These are the operands' selectors.
    std::uint64_t aIsSigned : 1, bIsSigned : 1, dIsSigned : 1;
    std::uint64_t saturates : 1, wraps : 1, accumulates : 1;
    std::uint64_t mask : 4; ///< In a scalar instruction, this is the result's selector.
    std::uint64_t operation : 4, takesMinimum : 1, takesMaximum : 1;
    std::uint64_t negatesProduct : 1, negatesAddend : 1, addsOne : 1, scale : 13; ///< Only vmad has these.
};

struct Field {
    Word position;
    Word size;

    static Field selectedBy(Word selector) {
        if (selector == kWholeWord) return {0, 32};
        return selector >= kHalfSelector ? Field{16 * (selector - kHalfSelector), 16} : Field{8 * selector, 8};
    }
    Value read(std::uint64_t bits, bool isSigned) const {
        const std::uint64_t raised = bits << (64 - size - position);
        return isSigned ? static_cast<Value>(raised) >> (64 - size) : static_cast<Value>(raised >> (64 - size));
    }
    Word write(Word into, Value value) const {
        const Word mask = kAllLanes >> (32 - size) << position;
        return (into & ~mask) | (static_cast<Word>(value) << position & mask);
    }
    Value clamp(Value value, bool isSigned) const {
        const Value count = Value{1} << size;
        return isSigned ? std::clamp(value, -count / 2, count / 2 - 1) : std::clamp<Value>(value, 0, count - 1);
    }
};

Value apply(Recipe recipe, Value a, Value b) {
    const Word count = recipe.wraps ? static_cast<Word>(b) % 32 : std::min(static_cast<Word>(b), 32U);
    switch (static_cast<Operation>(recipe.operation)) {
    case Operation::Add: return a + b;
    case Operation::Sub: return a - b;
    case Operation::Average: return (a + b + (a + b >= 0)) >> 1;
    case Operation::Distance: return std::abs(a - b);
    case Operation::Min: return std::min(a, b);
    case Operation::Max: return std::max(a, b);
    case Operation::Shl: return a << count;
    case Operation::Shr: return a >> count;
    case Operation::Eq: return a == b;
    case Operation::Ne: return a != b;
    case Operation::Lt: return a < b;
    case Operation::Le: return a <= b;
    case Operation::Gt: return a > b;
    case Operation::Ge: break;
    }
    return a >= b;
}

bool isShift(Operation operation) {
    return operation == Operation::Shl || operation == Operation::Shr;
}

Value lowWordOf(Value value) {
    return static_cast<std::int32_t>(value);
}

Value saturate(Recipe recipe, Value value) {
    constexpr Field kWord{0, 32};
    constexpr Field kShifterOutput{0, 34};
    const auto operation = static_cast<Operation>(recipe.operation);
    if (isShift(operation))
        return lowWordOf(kWord.clamp(kShifterOutput.read(static_cast<std::uint64_t>(value), true), recipe.dIsSigned));
    // A negative result counts as too large for a byte or a half, and no result as too large for an unsigned word.
    if (const Field target = Field::selectedBy(recipe.mask); target.size < kWord.size)
        return target.clamp(value < 0 ? INT64_MAX : value, recipe.dIsSigned);
    return recipe.dIsSigned ? kWord.clamp(value, true) : std::max<Value>(value, 0);
}

Word scalar(Word a, Word b, Word c, std::uint64_t bits) {
    const auto recipe = std::bit_cast<Recipe>(bits);
    const auto operation = static_cast<Operation>(recipe.operation);
    Value result = apply(recipe, Field::selectedBy(recipe.a).read(a, recipe.aIsSigned),
                         Field::selectedBy(recipe.b).read(b, recipe.bIsSigned));
    if (recipe.saturates) result = saturate(recipe, result);
    if (operation == Operation::Add || operation == Operation::Sub) result = lowWordOf(result);
    const Value third = Field::selectedBy(kWholeWord).read(c, recipe.dIsSigned);
    const bool isLess = recipe.dIsSigned ? result < third : result >= 0 && result < third;
    if (isLess ? recipe.takesMaximum : recipe.takesMinimum) result = third;
    if (recipe.accumulates) result += third;
    // For .h1, a GPU takes the result's upper half, where the PTX ISA says its lower.
    if (recipe.mask == kHalfSelector + 1) result >>= 16;
    return Field::selectedBy(recipe.mask).write(c, result);
}

/// A GPU multiplies and adds whole words as signed numbers, whatever their types.
Word multiplyAdd(Word a, Word b, Word c, std::uint64_t bits) {
    const auto recipe = std::bit_cast<Recipe>(bits);
    const bool isSigned = recipe.aIsSigned || recipe.bIsSigned || recipe.negatesProduct || recipe.negatesAddend;
    const Value product = lowWordOf(Field::selectedBy(recipe.a).read(a, recipe.aIsSigned)) *
                          lowWordOf(Field::selectedBy(recipe.b).read(b, recipe.bIsSigned));
    const Value sum = (recipe.negatesProduct ? -product : product) +
                      (recipe.negatesAddend ? -lowWordOf(c) : lowWordOf(c)) + recipe.addsOne;
    const Value scaled =
        isSigned ? sum >> recipe.scale : static_cast<Value>(static_cast<std::uint64_t>(sum) >> recipe.scale);
    return static_cast<Word>(recipe.saturates ? Field::selectedBy(kWholeWord).clamp(scaled, isSigned) : scaled);
}

template <Word kCount> Word packed(Word a, Word b, Word c, std::uint64_t bits) {
    constexpr Word kSize = 32 / kCount;
    const auto recipe = std::bit_cast<Recipe>(bits);
    const auto element = [&](Word selectors, Word i, bool isSigned) {
        return Field{kSize * ((selectors >> 4 * i) % (2 * kCount)), kSize}.read(std::uint64_t{b} << 32 | a, isSigned);
    };
    for (const auto i : SetBits{static_cast<Word>(recipe.mask) % (1U << kCount)}) {
        const Field target{kSize * i, kSize};
        Value result = apply(recipe, element(recipe.a, i, recipe.aIsSigned), element(recipe.b, i, recipe.bIsSigned));
        if (recipe.saturates) result = target.clamp(result, recipe.dIsSigned);
        c = recipe.accumulates ? c + static_cast<Word>(result) : target.write(c, result);
    }
    return c;
}

/// Returns the digits of an operand's selector, such as 0x3210 for .b3210.
Word selectorOf(const Decoder& decoder, std::size_t index, Word count) {
    const ptx::Operand& operand = decoder.operand(index);
    if (operand.kind != ptx::Operand::Kind::Register || operand.name.empty()) {
        if (count == 1) return kWholeWord;
        return index == 0 ? 0xf : count == 2 ? (index == 1 ? 0x10 : 0x32) : (index == 1 ? 0x3210 : 0x7654);
    }
    const std::string_view digits = std::string_view(operand.name).substr(1);
    const Word first = count == 1 && operand.name[0] == 'h' ? kHalfSelector : 0;
    const std::optional<std::uint16_t> number = parseNumber<std::uint16_t>(digits, 16);
    if (!number || (count == 1 && first + *number >= (first ? kWholeWord : kHalfSelector)))
        decoder.malformed(fmt::format(".{} is not a selector", operand.name));
    if (count == 1 || index > 0) return first + *number;
    Word mask = 0;
    for (const char digit : digits) mask |= 1U << (digit & 3);
    return mask;
}

Operation operationOf(const Decoder& decoder, std::string_view name) {
    const auto* found = std::ranges::find_if(kOperationNames, [&](std::string_view word) {
        return name.starts_with("vset") ? word.size() == 2 && decoder.has(word) : name.substr(1).starts_with(word);
    });
    return static_cast<Operation>(found - kOperationNames.begin());
}

template <Word kCount> void decodeVideo(Decoder& decoder, const Form& form) {
    const auto plain = [&](std::size_t index) {
        ptx::Operand operand = decoder.operand(index);
        if (operand.kind == ptx::Operand::Kind::Register) operand.name.clear();
        operand.negated = false;
        return operand;
    };
    Recipe recipe{};
    recipe.mask = selectorOf(decoder, 0, kCount);
    recipe.a = selectorOf(decoder, 1, kCount);
    recipe.b = selectorOf(decoder, 2, kCount);
    recipe.operation = static_cast<std::uint64_t>(operationOf(decoder, form.name()));
    recipe.aIsSigned = isSigned(form.types.end()[-2]);
    recipe.bIsSigned = isSigned(form.types.back());
    recipe.dIsSigned = isSigned(form.types[0]);
    recipe.saturates = decoder.has("sat");
    recipe.wraps = decoder.has("wrap");
    recipe.accumulates = decoder.has("add");
    recipe.takesMinimum = decoder.has("min");
    recipe.takesMaximum = decoder.has("max");
    const bool hasThird = decoder.operandCount() > 3;
    recipe.negatesProduct = decoder.operand(1).negated != decoder.operand(2).negated;
    recipe.negatesAddend = hasThird && decoder.operand(3).negated;
    recipe.addsOne = decoder.has("po");
    recipe.scale = decoder.has("shr7") ? 7 : decoder.has("shr15") ? 15 : 0;
    decoder.emit(form.kernel,
                 {decoder.source(plain(1), Type::B32), decoder.source(plain(2), Type::B32),
                  hasThird ? decoder.source(plain(3), Type::B32) : decoder.constant(0, Type::B32),
                  decoder.constant(std::bit_cast<std::uint64_t>(recipe), Type::B64)},
                 decoder.destination(plain(0), Type::B32));
}

/// Adds `pattern` with every mix of `typeCount` signed and unsigned types.
template <Word kCount, auto kLane = kCount == 1 ? scalar : packed<std::max(kCount, 2U)>>
void addVideo(InstructionTable& table, const std::string& pattern, Word typeCount = 3) {
    for (Word signs = 0; signs < 1U << typeCount; ++signs) {
        std::vector<Type> types;
        for (Word i = typeCount; i-- > 0;) types.push_back(signs >> i & 1 ? Type::S32 : Type::U32);
        table.add(
            {pattern, types, decodeVideo<kCount>, LaneFunction<kLane>::kernel(Type::B32, std::vector(3, Type::B32))});
    }
}

} // namespace

void addVideoInstructions(InstructionTable& table) {
    const std::string relations = "(.eq|.ne|.lt|.le|.gt|.ge)";
    const std::string secondary = "[.add|.min|.max]";
    for (const std::string name : {"vadd", "vsub", "vabsdiff", "vmin", "vmax", "vavrg"}) {
        if (name != "vavrg") addVideo<1>(table, name + "[.sat]" + secondary);
        addVideo<2>(table, name + "2[.sat|.add]");
        addVideo<4>(table, name + "4[.sat|.add]");
    }
    addVideo<1>(table, "vshl[.sat](.clamp|.wrap)" + secondary);
    addVideo<1>(table, "vshr[.sat](.clamp|.wrap)" + secondary);
    addVideo<1, multiplyAdd>(table, "vmad[.po][.sat][.shr7|.shr15]");
    addVideo<1>(table, "vset" + relations + secondary, 2);
    addVideo<2>(table, "vset2" + relations + "[.add]", 2);
    addVideo<4>(table, "vset4" + relations + "[.add]", 2);
}

} // namespace wd::sim
