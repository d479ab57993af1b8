#include "sim/decode/decoder.h"

#include "base/text.h"
#include "ptx/mangled_name.h"
#include "ptx/toolkit_header.h"
#include "sim/decode/contraction.h"
#include "sim/exec/block.h"
#include "sim/exec/special_registers.h"
#include "sim/isa/control.h"
#include "sim/isa/lanewise.h"

#include <utility>

namespace wd::sim {
namespace {

using Kind = ptx::Operand::Kind;
using ptx::Space;
using ptx::Type;

/// This is CUDA's limit for one thread's local memory.
constexpr std::uint64_t kMaxStackBytes = 512 << 10;
/// A kernel that can recurse gets this much stack beyond one frame for each function.
constexpr std::uint64_t kRecursionBytes = 128 << 10;

/// Tells whether a call from `function` may come back into it.
bool isReentrant(const ptx::Module& module, const ptx::Function& function) {
    if (function.isEntry) return false;
    const auto mayCallIt = [&](const ptx::Instruction& instruction) {
        return instruction.callsThroughPointer() ||
               std::ranges::count(instruction.operands, function.name, &ptx::Operand::name) > 0;
    };
    return std::ranges::any_of(module.reachFrom(function).functions, [&](const ptx::Function* reached) {
        return std::ranges::any_of(reached->instructions, mayCallIt);
    });
}

const Op* refuse(Block& block, const Op& op) {
    block.fault(op, block.active().set.firstThread(), block.grid.program.refusals[op.detail]);
}

/// Time is a count of reads, so that a kernel repeats exactly and a loop that waits on the clock ends.
const Op* readClock(Block& block, const Op& op) {
    constexpr std::uint64_t kTicksPerRead = 256;
    block.registers.write(op.out[0], {block.clock += kTicksPerRead});
    return &op + 1;
}

const Op* doNothing(Block&, const Op& op) {
    return &op + 1;
}

Routine describeRoutine(const ptx::Function& function, const AddressMap& addresses) {
    Routine routine{.function = &function, .frameBytes = addresses.frameBytes(function)};
    const auto rangeOf = [&](const ptx::Variable& variable) {
        const Region& region = addresses.region(*addresses.find(variable));
        return FrameRange{region.offsetBytes, region.sizeBytes};
    };
    std::ranges::transform(function.results(), std::back_inserter(routine.results), rangeOf);
    std::ranges::transform(function.params(), std::back_inserter(routine.params), rangeOf);
    return routine;
}

} // namespace

Program decode(const ptx::Module& module, const ptx::Module::Reach& reach, const AddressMap& addresses,
               Purpose purpose) {
    Program program{.module = &module, .purpose = purpose, .maySyncGrid = reach.maySyncGrid()};
    program.mayMergeBlocks = addresses.window(ptx::Space::Shared).regions.empty() && !reach.reads("%warpid") &&
                             std::ranges::none_of(reach.specialRegisters,
                                                  [](std::string_view name) { return name.starts_with("%cluster"); });
    for (const ptx::Function* function : reach.functions) {
        if (!function->hasBody) continue;
        program.routineAt[addresses.module().addressOf(*function)] = program.routines.size();
        program.routines.push_back(describeRoutine(*function, addresses));
    }

    Assembler assembler(program);
    bool recurses = false;
    for (std::uint32_t index = 0; index < program.routines.size(); ++index) {
        const Routine& routine = program.routines[index];
        const bool reentrant = isReentrant(module, *routine.function);
        Decoder(program, assembler, addresses, index).decodeFunction(reentrant);
        if (routine.frameBytes > kMaxStackBytes)
            raise(Code::Limit,
                  fmt::format("{} has {} bytes of local memory; CUDA allows {}.", routine.function->name,
                              routine.frameBytes, kMaxStackBytes),
                  "Make its local arrays smaller.", {module.name, routine.function->line});
        program.stackBytes += routine.frameBytes;
        recurses |= reentrant;
    }
    program.stackBytes = std::min(program.stackBytes + (recurses ? kRecursionBytes : 0), kMaxStackBytes);
    return program;
}

Decoder::Decoder(Program& program, Assembler& assembler, const AddressMap& addresses, std::uint32_t routine)
    : m_program(program), m_assembler(assembler), m_addresses(addresses), m_routine(routine),
      m_function(*program.routines[routine].function), m_carry(assembler.newRegister(Width::Predicate)),
      m_stackPointer(assembler.newRegister(Width::Long)) {
    for (const ptx::Register& reg : m_function.registers)
        m_registers.push_back(assembler.newRegister(widthOf(reg.type)));
    if (program.purpose == Purpose::Debugging)
        program.routines[routine].registers.assign(m_registers.begin(), m_registers.end());
    std::map<int, bool> isUsersFile;
    for (const std::vector<ptx::SourcePosition>& chain : m_function.inlineChains)
        m_isUsersChain.push_back(std::ranges::any_of(chain, [&](const ptx::SourcePosition& position) {
            const auto [known, isNew] = isUsersFile.try_emplace(position.file);
            const auto file = isNew ? program.module->files.find(position.file) : program.module->files.end();
            if (file != program.module->files.end()) known->second = !ptx::isToolkitHeader(file->second);
            return known->second && position.line > 0;
        }));
    // With no line information, the PTX is the user's source.
    if (program.module->files.empty()) m_isUsersChain.assign(m_isUsersChain.size(), true);
    // Debug builds label nearly every line; only a label that something jumps to starts a basic block.
    const auto noteTarget = [&](const ptx::Operand& target) {
        if (target.kind != ptx::Operand::Kind::Label) return;
        const auto [known, isNew] = m_labelAt.try_emplace(m_function.labels[target.index].position);
        if (isNew) known->second = newLabel();
    };
    for (const ptx::Instruction& instruction : m_function.instructions)
        if (instruction.name() == "bra") std::ranges::for_each(instruction.operands, noteTarget);
    for (const ptx::Label& list : m_function.labels) std::ranges::for_each(list.targets, noteTarget);
}

void Decoder::decodeFunction(bool isReentrant) {
    const Label entry = newLabel();
    m_assembler.place(entry);
    moveRegisterParams(m_function.params(), m_program.routines[m_routine].params, false);
    if (const Placement* room = m_addresses.allocaRoomOf(m_function))
        compute("mov.b64", {addressOf(*room, 0)}, m_stackPointer);
    const Contractions contracted = contractMultiplyAdds(*m_program.module, m_function);
    for (std::size_t position = 0; position <= m_function.instructions.size(); ++position) {
        if (const auto label = m_labelAt.find(position); label != m_labelAt.end()) fallInto(label->second);
        if (position == m_function.instructions.size()) break;
        beginInstruction(position);
        if (const auto fused = contracted.find(position); fused == contracted.end())
            decodeInstruction();
        else if (fused->second)
            decodeContraction(*this, *fused->second);
    }
    leave();
    m_assembler.finish(entry, m_program.routines[m_routine], isReentrant);
}

void Decoder::beginInstruction(std::size_t position) {
    m_instruction = &m_function.instructions[position];
    if (m_isUsersChain[m_instruction->inlineChain]) m_usersInstruction = m_instruction;
    if (m_program.purpose != Purpose::Running)
        emit({.run = doNothing, .begins = true, .performs = !m_instruction->guard});
}

void Decoder::leave() {
    moveRegisterParams(m_function.results(), m_program.routines[m_routine].results, true);
    endBlock(returnOp(m_function));
}

/// A parameter or result in a register travels through the frame like any other.
void Decoder::moveRegisterParams(std::span<const ptx::Variable> variables, std::span<const FrameRange> ranges,
                                 bool toFrame) {
    for (std::size_t i = 0; i < variables.size(); ++i) {
        const ptx::Variable& variable = variables[i];
        for (std::uint32_t part = 0; variable.space == ptx::Space::Reg && part < variable.vectorWidth; ++part) {
            const std::string name =
                variable.vectorWidth == 1 ? variable.name : fmt::format("{}.{}", variable.name, part);
            const auto reg = std::ranges::find(m_function.registers, name, &ptx::Register::name);
            if (reg == m_function.registers.end()) continue;
            const Slot slot = m_registers[static_cast<std::size_t>(reg - m_function.registers.begin())];
            const FrameRange range{ranges[i].offsetBytes + std::uint64_t{part} * sizeOf(variable.type),
                                   sizeOf(variable.type)};
            emit(toFrame ? storeInFrame(frame(), range, slot) : loadFromFrame(frame(), range, slot));
        }
    }
}

void Decoder::decodeInstruction() {
    // A guard becomes a branch around the instruction, so that threads diverge in only one way.
    std::optional<Label> skip;
    if (const std::optional<ptx::Operand>& guard = m_instruction->guard) {
        const bool isBranch = m_instruction->name() == "bra";
        const Label next = newLabel();
        if (!isBranch) skip = newLabel();
        std::vector<Label> targets{isBranch ? label(operand(0)) : next, skip.value_or(next)};
        if (guard->negated) std::swap(targets[0], targets[1]);
        ptx::Operand predicate = *guard;
        predicate.negated = false;
        endBlock({.run = branch, .in = {source(predicate, ptx::Type::Pred)}, .targets = std::move(targets)}, next);
        if (isBranch) return;
        if (m_program.purpose != Purpose::Running) emit({.run = doNothing, .performs = true});
    }
    decodeOrRefuse();
    for (const Widening& widening : std::exchange(m_widenings, {}))
        compute(widening.isSigned ? "cvt.s64.s32" : "cvt.u64.u32", {widening.from}, widening.to);
    if (skip) fallInto(*skip);
}

/// Libraries have branches for features that a kernel never uses, so what we lack is an error only where it is reached.
void Decoder::decodeOrRefuse() {
    Result<void> outcome = attempt([&] {
        const Form* form = InstructionTable::instance().find(*m_instruction);
        if (!form) unsupported(m_instruction->opcode);
        if (!takesLocalArray()) form->decode(*this, *form);
    });
    if (outcome || outcome.error().code != Code::UnsupportedInstruction) return require(std::move(outcome));
    m_widenings.clear();
    endBlock({.run = refuse, .detail = static_cast<std::uint32_t>(m_program.refusals.size())});
    m_program.refusals.push_back(std::move(outcome.error()));
}

void Decoder::decodeAs(std::string_view opcode) {
    const Form* form = InstructionTable::instance().find({.opcode = std::string(opcode)});
    if (!form) unsupported(m_instruction->opcode);
    form->decode(*this, *form);
}

void Decoder::fallInto(Label next) {
    endBlock({.run = jump, .targets = {next}}, next);
}

void Decoder::endBlock(Op op, std::optional<Label> next) {
    op.suspends = true;
    emit(std::move(op));
    m_assembler.place(next ? *next : newLabel());
}

Op& Decoder::emit(Op op) {
    op.function = &m_function;
    op.instruction = m_instruction;
    op.usersInstruction = m_usersInstruction;
    return m_assembler.emit(std::move(op));
}

Slot Decoder::emit(const LaneKernel& kernel, std::vector<Slot> in, std::optional<Slot> out, Rounding rounding) {
    const Slot result = out ? *out : temporary(kernel.result);
    emit({.run = lanewiseHandler(kernel, in.size(), rounding),
          .kernel = &kernel,
          .loop = kernel.loop,
          .out = {result},
          .in = std::move(in),
          .rounding = rounding});
    return result;
}

Slot Decoder::compute(std::string_view opcode, std::vector<Slot> in, std::optional<Slot> out) {
    const Form* form = InstructionTable::instance().find({.opcode = std::string(opcode)});
    if (!form) unsupported(m_instruction->opcode);
    return emit(form->kernel, std::move(in), out);
}

Decoder::Label Decoder::label(const ptx::Operand& operand) const {
    if (operand.kind != ptx::Operand::Kind::Label) malformed(fmt::format("there is no label {}", operand.name));
    return m_labelAt.at(m_function.labels[operand.index].position);
}

void Decoder::malformed(std::string_view reason) const {
    raise(Code::PtxSyntax, fmt::format("This {} is not valid: {}.", m_instruction->opcode, reason),
          "Correct the PTX here, or compile it again from its source.", {m_program.module->name, m_instruction->line});
}

void Decoder::unsupported(std::string_view what) const {
    raise(Code::UnsupportedInstruction,
          fmt::format("reaches {} (line {} of the PTX), which the CPU device cannot run.", what, m_instruction->line),
          "Run this kernel on a GPU.", m_program.module->locate(m_function, *m_instruction));
}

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
    if (name == "%is_explicit_cluster")
        return compute("setp.ne.u32", {specialRegister("%cluster_nctarank"), constant(1, Type::U32)});
    // The last part of a vector is unused, and its parts may be named as colours.
    if (name.ends_with(".w") || name.ends_with(".a")) return constant(0, Type::U32);
    for (const auto& [colour, axis] : {std::pair{".r", 'x'}, {".g", 'y'}, {".b", 'z'}})
        if (name.ends_with(colour)) return specialRegister(name.substr(0, name.size() - 1) + axis);
    const auto found = std::ranges::find(specialRegisters(), name, &SpecialRegister::name);
    // There are no performance counters, no graphs on the device, and nothing else that the driver passes.
    if (found == specialRegisters().end() &&
        (name.starts_with("%pm") || name.starts_with("%envreg") || name == "%current_graph_exec"))
        return constant(0, Type::U64);
    if (found == specialRegisters().end()) unsupported(fmt::format("an instruction that reads {}", name));
    return m_assembler.sharedSlot({Width::Word, SlotInfo::Role::Special, 0, &*found});
}

const ptx::Variable* Decoder::variableOf(const ptx::Operand& operand) const {
    if (operand.kind == Kind::Variable) return &m_function.variables[operand.index];
    return operand.kind == Kind::Symbol ? m_program.module->findVariable(operand.name) : nullptr;
}

const Placement* Decoder::placementOf(const ptx::Operand& operand) const {
    const ptx::Variable* variable = variableOf(operand);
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
    const Slot address = constant(m_addresses.addressOf(place) + offsetBytes, Type::U64);
    return place.space == Space::Local && !m_function.isEntry ? compute("add.u64", {address, frame()}) : address;
}

Slot Decoder::addressOf(const ptx::Operand& operand) {
    const ptx::Variable* variable = variableOf(operand);
    if (variable && (variable->type >= Type::Texref || variable->space == Space::Tex))
        raise(Code::UnsupportedInstruction,
              fmt::format("uses the reference {}, which only a whole program can bind.", variable->name),
              "Pass a texture or surface object instead, or run the program that binds the reference.",
              m_program.module->locate(m_function, *m_instruction));
    if (const Placement* place = placementOf(operand)) {
        const Slot start = addressOf(*place, operand.bits);
        if (operand.items.empty()) return start;
        // PTX ISA, "Arrays as Operands": the index of a[i] counts elements.
        const Slot stride = constant(std::uint64_t{sizeOf(variable->type)} * variable->vectorWidth, Type::S32);
        return compute("mad.wide.s32", {source(operand.items[0], Type::S32), stride, start});
    }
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
    if (variableOf(address) && !address.items.empty())
        return {.run = run, .in = {source(address, Type::U64)}, .space = spaceOf(address).value_or(space)};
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
    return compute(isLong ? "add.u64" : "add.u32",
                   {op.in[0], constant(static_cast<std::uint64_t>(op.offset), isLong ? Type::U64 : Type::U32)});
}

Space Decoder::spaceOfAddress(const ptx::Operand& operand) const {
    return (operand.items.empty() ? std::nullopt : spaceOf(operand.items[0])).value_or(m_instruction->space());
}

} // namespace wd::sim
