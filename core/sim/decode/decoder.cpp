#include "sim/decode/decoder.h"

#include "ptx/toolkit_header.h"
#include "sim/decode/contraction.h"
#include "sim/isa/control.h"
#include "sim/isa/lanewise.h"

#include <utility>

namespace wd::sim {
namespace {

/// CUDA's limit for one thread's local memory.
constexpr std::uint64_t kMaxStackBytes = 512 << 10;
/// What a kernel that can recurse gets beyond one frame for each function.
constexpr std::uint64_t kRecursionBytes = 128 << 10;

/// Whether a call from `function` may come back into it.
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

bool needsClusters(const ptx::Function& kernel) {
    return kernel.directives.contains("reqnctapercluster") || kernel.directives.contains("explicitcluster");
}

/// On sm_90, a function that takes any cooperative_groups::thread_group has a branch for a cluster, with these.
bool isOfClusterGroup(const ptx::Instruction& instruction) {
    return instruction.opcode.starts_with("barrier.cluster") ||
           std::ranges::any_of(instruction.operands, [](const ptx::Operand& operand) {
               return operand.kind == ptx::Operand::Kind::Symbol && operand.name.starts_with("%cluster_");
           });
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
    program.mayRunInGangs =
        purpose == Purpose::Running && addresses.window(ptx::Space::Shared).regions.empty() && !reach.reads("%warpid");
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
    if (const ptx::Function& kernel = *reach.functions.front(); needsClusters(kernel))
        raise(Code::UnsupportedInstruction, "The CPU device cannot run a kernel that is launched in clusters.",
              "Run this kernel on a GPU.", {module.name, kernel.line});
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
        const auto reg = std::ranges::find(m_function.registers, variables[i].name, &ptx::Register::name);
        if (variables[i].space != ptx::Space::Reg || reg == m_function.registers.end()) continue;
        const Slot slot = m_registers[static_cast<std::size_t>(reg - m_function.registers.begin())];
        emit(toFrame ? storeInFrame(frame(), ranges[i], slot) : loadFromFrame(frame(), ranges[i], slot));
    }
}

void Decoder::decodeInstruction() {
    static const Form kRefusedIfRun{
        .decode = [](Decoder& decoder, const Form&) { decoder.emit({.run = refuseCluster}); }};
    const bool mayBeDead =
        !m_function.isEntry && isOfClusterGroup(*m_instruction) && !needsClusters(*m_program.routines.front().function);
    const Form* form = mayBeDead ? &kRefusedIfRun : InstructionTable::instance().find(*m_instruction);
    if (!form) unsupported(m_instruction->opcode);

    // A guard is a branch around the instruction, so that there is one way in which threads part.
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
    if (!takesLocalArray()) form->decode(*this, *form);
    for (const Widening& widening : std::exchange(m_widenings, {}))
        compute(widening.isSigned ? "cvt.s64.s32" : "cvt.u64.u32", {widening.from}, widening.to);
    if (skip) fallInto(*skip);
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
    emit({.run = lanewiseHandler(in.size(), rounding),
          .kernel = &kernel,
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
          fmt::format("The CPU device cannot run {} (line {} of the PTX).", what, m_instruction->line),
          "Run this kernel on a GPU.", m_program.module->locate(m_function, *m_instruction));
}

} // namespace wd::sim
