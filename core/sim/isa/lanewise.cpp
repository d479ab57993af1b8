#include "sim/isa/lanewise.h"

#include "sim/exec/block.h"

#include <cfenv>

namespace wd::sim {
namespace {

constexpr std::array kHostRounding{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

template <std::size_t N> [[gnu::noinline]] void runOnLanes(Block& block, const Op& op) {
    RegisterFile& registers = block.registers;
    std::array<LaneView, N> views;
    for (std::size_t i = 0; i < N; ++i) views[i] = registers.read(op.in[i]);
    if (op.kernel->loop) {
        registers.writeWarps(op.out[0],
                             [&](std::byte* out) { op.kernel->loop(out, views.data(), block.active().set.warps); });
        return;
    }
    const LaneTarget out = registers.writeLanes(op.out[0]);
    block.active().set.forEachThread([&](std::uint32_t thread) {
        std::array<std::uint64_t, N> bits{};
        for (std::size_t i = 0; i < N; ++i) bits[i] = views[i].bits(thread);
        out.set(thread, op.kernel->lane(bits.data()));
    });
}

template <std::size_t N> const Op* runLanewise(Block& block, const Op& op) {
    RegisterFile& registers = block.registers;
    std::array<const Affine*, N> values{};
    std::array<std::uint64_t, N> bases{};
    auto form = Register::Form::Uniform;
    for (std::size_t i = 0; i < N; ++i) {
        const Register& operand = registers[op.in[i]];
        values[i] = &operand.value;
        bases[i] = operand.value.base;
        form = std::max(form, operand.form);
    }
    if (form == Register::Form::Uniform) {
        registers.write(op.out[0], {op.kernel->lane(bases.data())});
        return &op + 1;
    }
    if (form == Register::Form::Affine && op.kernel->affine) {
        if (const std::optional<Affine> result = op.kernel->affine(values.data(), block.active().box)) {
            registers.write(op.out[0], *result);
            return &op + 1;
        }
    }
    runOnLanes<N>(block, op);
    return &op + 1;
}

/// The host rounds as IEEE 754 says in all four modes, so the same lane function serves each.
template <std::size_t N> const Op* runRounded(Block& block, const Op& op) {
    std::fesetround(kHostRounding[static_cast<std::size_t>(op.rounding)]);
    const Op* next = runLanewise<N>(block, op);
    std::fesetround(FE_TONEAREST);
    return next;
}

void decodeWith(Decoder& decoder, const Form& form, bool flushes, Rounding rounding) {
    const LaneKernel& kernel = form.kernel;
    if (decoder.operandCount() > kernel.operands.size() + 1) decoder.malformed("it has too many operands");
    std::vector<Slot> in;
    for (const ptx::Type type : kernel.operands)
        in.push_back(flushes ? flushedSource(decoder, in.size() + 1, type) : decoder.source(in.size() + 1, type));
    const Slot out = decoder.destination(0, kernel.result);
    decoder.emit(kernel, std::move(in), out, rounding);
    if (kernel.result == ptx::Type::F32 && flushes) decoder.emit(flushKernel(), {out}, out);
    if (isFloat(kernel.result) && decoder.has("sat")) decoder.emit(saturateKernel(kernel.result), {out}, out);
}

} // namespace

Handler lanewiseHandler(std::size_t operandCount, Rounding rounding) {
    constexpr std::array<Handler, kMaxLaneInputs> kPlain{runLanewise<1>, runLanewise<2>, runLanewise<3>,
                                                         runLanewise<4>};
    constexpr std::array<Handler, kMaxLaneInputs> kRounded{runRounded<1>, runRounded<2>, runRounded<3>, runRounded<4>};
    return (rounding == Rounding::NearestEven ? kPlain : kRounded).at(operandCount - 1);
}

Rounding currentRounding() {
    return static_cast<Rounding>(std::ranges::find(kHostRounding, std::fegetround()) - kHostRounding.begin());
}

Rounding roundingOf(const ptx::Instruction& instruction) {
    for (const std::string_view modifier : instruction.modifiers()) {
        if (modifier == "rz" || modifier == "rzi") return Rounding::TowardZero;
        if (modifier == "rm" || modifier == "rmi") return Rounding::Down;
        if (modifier == "rp" || modifier == "rpi") return Rounding::Up;
    }
    return Rounding::NearestEven;
}

Slot flushedSource(Decoder& decoder, std::size_t index, ptx::Type type) {
    const Slot slot = decoder.source(index, type);
    return type == ptx::Type::F32 && decoder.has("ftz") ? decoder.emit(flushKernel(), {slot}) : slot;
}

std::vector<Slot> laneSources(Decoder& decoder, const LaneKernel& kernel) {
    std::vector<Slot> in;
    for (const ptx::Type type : kernel.operands) in.push_back(flushedSource(decoder, in.size() + 1, type));
    return in;
}

void decodeLanewise(Decoder& decoder, const Form& form) {
    decodeWith(decoder, form, decoder.has("ftz"), roundingOf(decoder.instruction()));
}

void decodeUnflushed(Decoder& decoder, const Form& form) {
    decodeWith(decoder, form, false, roundingOf(decoder.instruction()));
}

void decodeUnrounded(Decoder& decoder, const Form& form) {
    decodeWith(decoder, form, decoder.has("ftz"), Rounding::NearestEven);
}

} // namespace wd::sim
