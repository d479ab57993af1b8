#include "sim/check/op_semantics.h"

#include "base/words.h"
#include "sim/isa/multimem.h"

#include <ranges>
#include <set>
#include <utility>

namespace wd::sim {
namespace {

using Role = OpSemantics::Role;
using Completion = OpSemantics::Completion;

enum class RegisterUse : std::uint8_t { None, InAddresses, Any };

/// Returns how a function uses the value of each register.
std::vector<RegisterUse> usesOfRegisters(const ptx::Function& function) {
    std::vector<RegisterUse> uses;
    for (const std::uint32_t count : function.countReads())
        uses.push_back(count > 0 ? RegisterUse::InAddresses : RegisterUse::None);
    const auto hasAnyUse = [&](std::uint32_t reg) { return uses[reg] == RegisterUse::Any; };
    for (bool hasChanged = true; std::exchange(hasChanged, false);)
        for (const ptx::Instruction& instruction : function.instructions | std::views::reverse) {
            const std::vector<std::uint32_t> written = instruction.writtenRegisters();
            if (isOneOf(instruction.name(), {"add", "sub", "mul", "mad", "shl", "cvt", "cvta", "mov"}) &&
                std::ranges::none_of(written, hasAnyUse))
                continue;
            for (const ptx::Operand& operand : instruction.operands | std::views::drop(written.empty() ? 0 : 1)) {
                if (operand.kind == ptx::Operand::Kind::Address) continue;
                forEachOperand(operand, [&](const ptx::Operand& part) {
                    if (part.kind == ptx::Operand::Kind::Register)
                        hasChanged |= std::exchange(uses[part.index], RegisterUse::Any) != RegisterUse::Any;
                });
            }
        }
    return uses;
}

/// Describes the op that marks an instruction which the interpreter does not need to execute.
OpSemantics ofMark(const ptx::Instruction& instruction) {
    const std::string_view name = instruction.name();
    if ((name == "membar" || name == "fence") && !instruction.has("proxy"))
        return {.role = Role::Fence,
                .acquires = !instruction.has("release"),
                .releases = !instruction.has("acquire"),
                .isBlockScoped = instruction.has("cta")};
    if (name != "cp" && name != "wgmma") return {};
    const Completion group = name == "wgmma"           ? Completion::ProductGroup
                             : instruction.has("bulk") ? Completion::BulkGroup
                                                       : Completion::CopyGroup;
    if (instruction.has("commit_group")) return {.role = Role::CommitCopies, .completion = group};
    if (instruction.has("wait_group") && !instruction.operands.empty())
        return {.role = Role::AwaitCopies,
                .completion = group,
                .groupsToLeave = static_cast<std::uint32_t>(instruction.operands[0].bits),
                .awaitsOnlyReads = instruction.has("read")};
    if (instruction.has("wait_all") || instruction.has("arrive"))
        return {.role = Role::AwaitCopies, .completion = group, .awaitsUncommitted = true};
    return {};
}

OpSemantics ofRendezvous(const ptx::Instruction& instruction) {
    const std::string_view name = instruction.name();
    if (name == "call") return {Role::Call};
    if (name == "shfl") return {Role::Shuffle};
    if (isOneOf(name, {"vote", "match", "redux", "elect"})) return {Role::Collective};
    if (!isOneOf(name, {"bar", "barrier"}) || instruction.has("warp")) return {Role::WarpSync};
    return {.role = instruction.has("arrive") ? Role::BarrierArrival : Role::BarrierWait,
            .isAligned = name == "bar" || instruction.has("aligned")};
}

/// What an mbarrier orders is left to the AsyncTracker.
OpSemantics ofMemoryBarrier(const ptx::Instruction& instruction) {
    if (instruction.has("init")) return {.role = Role::Update, .modifiesMemory = true};
    const bool waits = instruction.has("test_wait") || instruction.has("try_wait");
    return {.role = Role::Update, .isStrong = true, .modifiesMemory = !waits, .needsOldValue = true};
}

OpSemantics ofCopy(const ptx::Instruction& instruction) {
    return {.role = Role::Copy,
            .isStrong = instruction.has("reduce"),
            .modifiesMemory = true,
            .needsOldValue = instruction.has("reduce"),
            .completion = !instruction.has("bulk")        ? Completion::CopyGroup
                          : instruction.has("bulk_group") ? Completion::BulkGroup
                                                          : Completion::Mbarrier};
}

OpSemantics ofAccess(const ptx::Instruction& instruction, Role role, std::span<const RegisterUse> uses) {
    const bool acquires = instruction.has("acquire") || instruction.has("acq_rel");
    const bool releases = instruction.has("release") || instruction.has("acq_rel");
    RegisterUse use = acquires ? RegisterUse::Any : RegisterUse::None;
    for (const std::uint32_t reg : instruction.writtenRegisters()) use = std::max(use, uses[reg]);
    return {.role = role,
            .isStrong = role == Role::Update || acquires || releases || instruction.has("relaxed"),
            .isVolatile = instruction.has("volatile"),
            .bypassesCache = instruction.has("cg") || instruction.has("cv"),
            .usesLoadedValue = use != RegisterUse::None,
            .mayTestValue = use == RegisterUse::Any,
            .modifiesMemory = role != Role::Load,
            .isCompareAndSwap = instruction.has("cas"),
            .needsOldValue = role == Role::Update && !instruction.has("exch"),
            .isNonCoherent = instruction.has("nc"),
            .completion = instruction.has("async") ? Completion::Mbarrier : Completion::None,
            .acquires = acquires,
            .releases = releases,
            .isBlockScoped = instruction.has("cta")};
}

bool mayMoveBits(const ptx::Instruction& instruction) {
    const std::string_view name = instruction.name();
    if (name == "cvt") return !instruction.has("sat") && std::ranges::none_of(instruction.types(), ptx::isFloat);
    // ld, st and atom are listed because their operands may need conversions.
    return isOneOf(name, {"mov", "selp", "and", "or", "shl", "shr", "shf", "prmt", "bfi", "bfe", "ld", "st", "atom"});
}

OpSemantics semanticsOf(const Op& op, const OpSemantics& previous, std::span<const RegisterUse> uses) {
    if (!op.instruction) return {};
    const ptx::Instruction& instruction = *op.instruction;
    const std::string_view name = plainNameOf(instruction);
    if (op.performs) return ofMark(instruction);
    if (op.kernel)
        return {.role = mayMoveBits(instruction) ? Role::BitMove : Role::Arithmetic,
                .dividesIntegers = isOneOf(name, {"div", "rem"}) && op.in.size() == 2 && isInteger(op.kernel->result) &&
                                   isInteger(instruction.types().front())};
    if (name == "barrier" && instruction.has("cluster") && op.targets.empty() && !op.begins && !op.exits)
        return {!op.suspends ? Role::ClusterDeparture : instruction.has("arrive") ? Role::ClusterArrival : Role::Other};
    if (previous.role == Role::Shuffle) return {Role::ShuffleResult};
    if (previous.role == Role::Call) return {Role::CallResult};
    if (op.in.empty()) return {};
    if (!op.targets.empty()) return {Role::Branch};
    if (op.suspends) return ofRendezvous(instruction);
    if (name == "call") return {.role = op.in.size() == 1 ? Role::SystemCall : Role::Other, .modifiesMemory = true};
    if (op.stepsMbarrier) return ofMemoryBarrier(instruction);
    if (name == "cp") return ofCopy(instruction);
    if (name == "wgmma") return {.role = Role::WarpgroupProduct, .completion = Completion::ProductGroup};
    if (isOneOf(name, {"ld", "ldu"})) return ofAccess(instruction, Role::Load, uses);
    if (name == "st") return ofAccess(instruction, Role::Store, uses);
    if (isOneOf(name, {"atom", "red", "sured"})) return ofAccess(instruction, Role::Update, uses);
    if (name == "ldmatrix" || instruction.has("load")) return {.role = Role::Load, .isWarpWide = true};
    if (name == "stmatrix" || instruction.has("store"))
        return {.role = Role::Store, .modifiesMemory = true, .isWarpWide = true};
    return {.role = name == "mma" || name == "wmma" ? Role::MatrixProduct : Role::Other, .modifiesMemory = true};
}

/// Tells whether the op can see what another block has done, or has an effect in which the order of blocks shows.
bool seesOtherBlocks(const Op& op, const OpSemantics& semantics) {
    if (semantics.role == Role::SystemCall)
        return std::ranges::none_of(op.instruction->operands, [](const ptx::Operand& operand) {
            return isOneOf(operand.name, {"__assertfail", "vprintf"});
        });
    if (op.stepsMbarrier || (op.space != ptx::Space::Global && op.space != ptx::Space::Generic)) return false;
    if (semantics.role == Role::Update) return semantics.usesLoadedValue || !semantics.needsOldValue;
    return semantics.role == Role::Load && (semantics.isStrong || semantics.isVolatile);
}

/// Tells whether some path through a function's ops reads the slot before it writes it.
bool mayBeReadFirst(std::span<const Op> ops, Pc start, Slot slot) {
    std::vector<bool> isSeen(ops.size());
    for (std::vector<std::size_t> open{0}; !open.empty();) {
        std::size_t at = open.back();
        for (open.pop_back(); at < ops.size() && !isSeen[at]; ++at) {
            isSeen[at] = true;
            if (std::ranges::count(ops[at].in, slot) > 0) return true;
            if (std::ranges::count(ops[at].out, slot) > 0) break;
            for (const Pc target : ops[at].targets) open.push_back(target - start);
        }
    }
    return false;
}

} // namespace

SemanticsTable::SemanticsTable(const Program& program) : m_program(program) {
    const ptx::Function* function = nullptr;
    std::vector<RegisterUse> uses;
    OpSemantics previous;
    for (const Op& op : program.ops) {
        if (op.function != function) uses = usesOfRegisters(*(function = op.function));
        previous = m_byPc.emplace_back(semanticsOf(op, previous, uses));
    }
    m_dependsOnOrderOfBlocks = any(seesOtherBlocks);
    if (isUnoptimised())
        for (const Routine& routine : program.routines) findUnsetRegisters(routine);
}

/// Without optimisation, a variable's register gets its values by moves, and a missing first value is a missing move.
/// An optimiser also leaves out values that do not matter, and so do the toolkit's headers.
void SemanticsTable::findUnsetRegisters(const Routine& routine) {
    const auto first = m_program.ops.begin() + routine.start;
    const std::span ops(
        first, std::find_if(first, m_program.ops.end(), [&](const Op& op) { return op.function != routine.function; }));
    std::set<Slot> variables;
    for (const Op& op : ops)
        for (const Slot slot : op.in)
            if (op.instruction && op.instruction == op.usersInstruction &&
                m_program.slots[slot].role <= SlotInfo::Role::Temporary)
                variables.insert(slot);
    for (const Op& op : ops)
        for (const Slot slot : op.out)
            if (!op.instruction || op.instruction->name() != "mov") variables.erase(slot);
    std::erase_if(variables, [&](Slot slot) { return !mayBeReadFirst(ops, routine.start, slot); });
    if (variables.empty()) return;
    m_byPc[routine.start].unsetsRegisters = true;
    m_unsetRegisters[&ops.front()].assign(variables.begin(), variables.end());
}

} // namespace wd::sim
