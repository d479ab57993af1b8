#include "launch/arrival.h"

namespace wd {
namespace {

constexpr std::uint64_t kMostParamBytes = 32 << 10;
/// A GPU's buffers have addresses like this one.
constexpr std::uint64_t kTypicalAddress = 0x7f2a'c420'0000;

/// Only a buffer's address matters here, so no file is opened.
Value withoutFiles(Value value) {
    if (std::holds_alternative<BufferRecipe>(value.is)) return {GeneratedBuffer{.info = {.shape = {0}}}};
    if (auto* fields = std::get_if<Value::Fields>(&value.is))
        std::ranges::transform(*fields, fields->begin(), withoutFiles);
    return value;
}

std::string describeElements(const PtxParam& actual, const Value& value) {
    const auto* recipe = std::get_if<BufferRecipe>(&value.is);
    const auto* buffer = recipe ? std::get_if<GeneratedBuffer>(recipe) : nullptr;
    const CType pointer = actual.likeliestType();
    if (!buffer || pointer.kind != CType::Kind::Pointer || pointer.element().kind != CType::Kind::Scalar) return {};
    constexpr std::size_t kShown = 3;
    Bytes bytes(kShown * sizeof(double));
    generate(buffer->fill == Fill::Zeros ? Fill::Ones : buffer->fill, {buffer->info.type}, 0, bytes);
    const auto firstAs = [&](ScalarType type) {
        std::string text;
        for (std::size_t i = 0; i < kShown; ++i) text += fmt::format("{:.4g}, ", BufferView{type, bytes}[i]);
        return text + "...";
    };
    return fmt::format("The elements {} would be read as {}", firstAs(buffer->info.type),
                       firstAs(pointer.element().scalar));
}

} // namespace

std::string describeArrival(const KernelSignature& kernel, const SignatureRow& row, std::span<const Value> arguments) {
    const PtxParam* actual = kernel.actualIn(row);
    if (!actual || !kernel.prototype || arguments.size() != kernel.prototype->params.size()) return {};
    if (row.verdict.code == Code::ParamPointee && row.declared)
        return describeElements(*actual, arguments[*row.declared]);

    Bytes packed(kMostParamBytes);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const CField& param = kernel.prototype->params[i];
        const Result<PackedValue> value = packValue(withoutFiles(arguments[i]), param);
        if (!value || param.offsetBytes + value->bytes.size() > packed.size()) return {};
        std::ranges::copy(value->withAddresses([](BufferId) { return kTypicalAddress; }), &packed[param.offsetBytes]);
    }
    const CType type = actual->likeliestType();
    if ((type.kind != CType::Kind::Scalar && type.kind != CType::Kind::Pointer) ||
        actual->offsetBytes + type.sizeBytes > packed.size())
        return {};
    const std::uint64_t bits = loadBits(&packed[actual->offsetBytes], type.sizeBytes);
    const std::string arrives =
        type.kind == CType::Kind::Pointer ? fmt::format("the address {:#x}", bits) : toText(type.scalar, bits);

    const CField* declared = kernel.declaredIn(row);
    if (!declared) return fmt::format("With the values in the launch form, it would be {}.", arrives);
    const bool isIntact = declared->offsetBytes == actual->offsetBytes && !row.verdict.code;
    const auto* number = std::get_if<Value::Number>(&arguments[*row.declared].is);
    if (isIntact || (number && number->text == arrives) ||
        (!number && bits == kTypicalAddress && type.kind == CType::Kind::Pointer))
        return {};
    return fmt::format("{} would arrive as {}.",
                       number                                        ? "Your " + number->text
                       : declared->type.kind == CType::Kind::Pointer ? "A buffer's address"
                                                                     : "Its first bytes",
                       arrives);
}

} // namespace wd
