// The half of Decoder that turns operands into slots.

#include "ptx/mangled_name.h"
#include "sim/decode/decoder.h"
#include "sim/exec/block.h"
#include "sim/exec/special_registers.h"

#include <utility>

namespace wd::sim {
namespace {

using Kind = ptx::Operand::Kind;
using ptx::Space;
using ptx::Type;

/// Time is a count of reads, so that a kernel repeats exactly and a loop that waits on the clock ends.
const Op* readClock(Block& block, const Op& op) {
    constexpr std::uint64_t kTicksPerRead = 256;
    block.registers.write(op.out[0], {block.clock += kTicksPerRead});
    return &op + 1;
}

} // namespace

const ptx::Operand& Decoder::operand(std::size_t index) const {
    if (index >= operandCount()) malformed("it has too few operands");
    return m_instruction->operands[index];
}

std::span<const ptx::Operand> Decoder::elements(std::size_t index, std::size_t count) const {
    const ptx::Operand& whole = operand(index);
    const std::span<const ptx::Operand> parts =
        whole.kind == Kind::Vector || whole.kind == Kind::Pair ? std::span(whole.items) : std::span(&whole, 1);
    if (parts.empty() || (count != 0 && parts.size() != count))
        malformed(fmt::format("operand {} has the wrong number of elements", index + 1));
    return parts;
}

Slot Decoder::constant(std::uint64_t bits, Type type) {
    return m_assembler.sharedSlot({widthOf(type), SlotInfo::Role::Constant, type == Type::Pred ? bits != 0 : bits});
}

Slot Decoder::frame() {
    static constexpr SpecialRegister kFrame{"frame", [](const Block&) { return Affine{0}; }};
    return m_assembler.sharedSlot({Width::Long, SlotInfo::Role::Special, 0, &kFrame});
}

Slot Decoder::registerSlot(const ptx::Operand& operand) {
    if (!operand.name.empty())
        unsupported(fmt::format("{} with the selector .{}", m_instruction->opcode, operand.name));
    if (m_function.registers[operand.index].type == Type::B128) unsupported("an instruction on a .b128 register");
    return m_registers[operand.index];
}

std::array<Slot, 2> Decoder::halvesOf(const ptx::Operand& operand) {
    if (operand.kind == Kind::Sink) return {temporary(Type::B64), temporary(Type::B64)};
    if (operand.kind != Kind::Register || m_function.registers[operand.index].type != Type::B128)
        malformed("an operand is not a .b128 register");
    const auto [halves, isNew] = m_highHalves.try_emplace(m_registers[operand.index]);
    if (isNew) halves->second = temporary(Type::B64);
    return {halves->first, halves->second};
}

Slot Decoder::specialRegister(const std::string& name) {
    if (name.starts_with("%clock") || name.starts_with("%globaltimer")) {
        const Slot time = emit({.run = readClock, .out = {temporary(Type::U64)}}).out[0];
        return name.ends_with("_hi") ? compute("shr.u64", {time, constant(32, Type::U32)}) : time;
    }
    if (name == "%gridid") return constant(1, Type::U64);
    const auto found = std::ranges::find(specialRegisters(), name, &SpecialRegister::name);
    if (found == specialRegisters().end()) unsupported(fmt::format("an instruction that reads {}", name));
    return m_assembler.sharedSlot({Width::Word, SlotInfo::Role::Special, 0, &*found});
}

const Placement* Decoder::placementOf(const ptx::Operand& operand) const {
    const ptx::Variable* variable = operand.kind == Kind::Variable ? &m_function.variables[operand.index]
                                    : operand.kind == Kind::Symbol ? m_program.module->findVariable(operand.name)
                                                                   : nullptr;
    return variable ? m_addresses.find(*variable) : nullptr;
}

std::optional<Space> Decoder::spaceOf(const ptx::Operand& operand) const {
    const Placement* place = placementOf(operand);
    return place ? std::optional(place->space) : std::nullopt;
}

FrameRange Decoder::frameRange(const ptx::Operand& variable) const {
    if (spaceOf(variable) != Space::Local) malformed("an argument is not a parameter, a register or a constant");
    const Region& region = m_addresses.region(*placementOf(variable));
    return {region.offsetBytes, region.sizeBytes};
}

FrameRange Decoder::growFrame(std::uint64_t sizeBytes) {
    std::uint64_t& frameBytes = m_program.routines[m_routine].frameBytes;
    return {std::exchange(frameBytes, frameBytes + kMaxAccessBytes), sizeBytes};
}

Slot Decoder::addressOf(Placement place, std::uint64_t offsetBytes) {
    if (place.space == Space::Tex) unsupported("an instruction on a texture");
    const Slot address = constant(m_addresses.addressOf(place) + offsetBytes, Type::U64);
    return place.space == Space::Local && !m_function.isEntry ? compute("add.u64", {address, frame()}) : address;
}

Slot Decoder::addressOf(const ptx::Operand& operand) {
    if (const Placement* place = placementOf(operand)) return addressOf(*place, operand.bits);
    const ptx::Function* function = m_program.module->findFunction(operand.name);
    if (function && function->hasBody) return constant(m_addresses.module().addressOf(*function), Type::U64);
    if (function || m_program.module->findVariable(operand.name))
        raise(Code::UnresolvedExtern,
              fmt::format("{} is declared but not defined.", ptx::demangle(operand.name).full()),
              "Add the file that defines it.", m_program.module->locate(m_function, *m_instruction));
    malformed(fmt::format("{} is not declared", operand.name));
}

/// PTX ISA, "Operand Size Exceeding Instruction-Type Size".
Slot Decoder::fitted(Slot slot, Type type) {
    const Width width = m_assembler.widthOf(slot);
    if (width == widthOf(type)) return slot;
    if (width != Width::Long || widthOf(type) != Width::Word)
        malformed(fmt::format("an operand is not of type .{}", nameOf(type)));
    return compute("cvt.u32.u64", {slot});
}

Slot Decoder::source(const ptx::Operand& operand, Type type) {
    switch (operand.kind) {
    case Kind::Register: {
        const Slot slot = fitted(registerSlot(operand), type);
        if (operand.negated && type != Type::Pred)
            unsupported(fmt::format("{} with a negated operand", m_instruction->opcode));
        if (operand.bits != 0)
            return compute(fmt::format("add.u{}", 8 * sizeOf(type)), {slot, constant(operand.bits, type)});
        return operand.negated ? compute("not.pred", {slot}) : slot;
    }
    case Kind::Integer:
    case Kind::Float32:
    case Kind::Float64: return constant(constantBits(operand, type), type);
    case Kind::Symbol:
    case Kind::Variable:
        return fitted(operand.name.starts_with('%') && !placementOf(operand) ? specialRegister(operand.name)
                                                                             : addressOf(operand),
                      type);
    case Kind::Vector:
        if (operand.items.size() == 1) return source(operand.items[0], type);
        [[fallthrough]];
    default: malformed("an operand is not a register or a constant");
    }
}

Slot Decoder::destination(const ptx::Operand& operand, Type type) {
    if (operand.kind == Kind::Sink) return temporary(type);
    if (operand.kind != Kind::Register) malformed("its result is not a declared register");
    const Slot slot = registerSlot(operand);
    const Width width = m_assembler.widthOf(slot);
    if (width == widthOf(type)) return slot;
    if (width != Width::Long || widthOf(type) != Width::Word)
        malformed(fmt::format("its result is not of type .{}", nameOf(type)));
    return m_widenings.emplace_back(Widening{temporary(type), slot, isSigned(type)}).from;
}

std::uint64_t Decoder::shiftToLocalArray(const ptx::Operand& base, std::uint64_t offsetBytes) const {
    return base.kind == Kind::Register ? m_addresses.shiftToLocalArray(m_function, base.index, offsetBytes) : 0;
}

/// Decodes `add.u64 d, %SP, start`, where that array is a region of its own.
bool Decoder::takesLocalArray() {
    if (m_instruction->opcode != "add.u64" || operandCount() != 3) return false;
    const std::uint64_t shift = shiftToLocalArray(operand(1), operand(2).bits);
    if (shift != 0)
        compute("add.u64", {source(1, Type::U64), constant(operand(2).bits + shift, Type::U64)},
                destination(0, Type::U64));
    return shift != 0;
}

Op Decoder::memoryOp(Handler run, const ptx::Operand& address, Space space) {
    if (address.kind != Kind::Address || address.items.size() > 1) malformed("its address is not of the form [a]");
    Op op{.run = run, .offset = static_cast<std::int64_t>(address.bits), .space = space};
    if (address.items.empty()) {
        op.in = {constant(0, Type::U64)};
    } else if (const ptx::Operand& base = address.items[0]; base.kind == Kind::Register) {
        op.in = {registerSlot(base)};
        op.offset += static_cast<std::int64_t>(shiftToLocalArray(base, address.bits));
        if (m_assembler.widthOf(op.in[0]) == Width::Predicate) malformed("its address is a predicate");
        if (space == Space::Param && !m_function.isEntry) op.space = Space::Local;
    } else {
        op.in = {source(base, Type::U64)};
        op.space = spaceOf(base).value_or(space);
    }
    return op;
}

Slot Decoder::address(const ptx::Operand& operand) {
    const Op op = memoryOp(nullptr, operand, Space::Generic);
    const bool isLong = m_assembler.widthOf(op.in[0]) == Width::Long;
    return compute(isLong ? "add.u64" : "add.u32", {op.in[0], constant(operand.bits, isLong ? Type::U64 : Type::U32)});
}

Space Decoder::spaceOfAddress(const ptx::Operand& operand) const {
    return (operand.items.empty() ? std::nullopt : spaceOf(operand.items[0])).value_or(m_instruction->space());
}

} // namespace wd::sim
