#include "signature/code_comparison.h"

#include "base/scalar_type.h"
#include "base/text.h"

#include <cassert>

namespace wd {
namespace {

using OperandKind = ptx::Operand::Kind;
/// Traits count each operation and constant. Constants sort first, because they say more to a reader.
using Traits = std::map<std::string, int>;

bool isPlumbing(std::string_view name) {
    constexpr std::array<std::string_view, 10> kNames{"ld",   "ldu", "st",   "mov", "cvt",
                                                      "cvta", "bra", "call", "ret", "exit"};
    return std::ranges::count(kNames, name) > 0;
}

void noteOperation(Traits& traits, const ptx::Instruction& instruction) {
    const std::vector<ptx::Type> types = instruction.types();
    const std::string_view name = instruction.name();
    const auto note = [&](std::string_view operation) {
        traits[fmt::format("the operation {}{}", operation,
                           types.empty() ? "" : fmt::format(".{}", nameOf(types.back())))] = 1;
    };
    if (name == "fma" || name == "mad") {
        note("mul");
        note("add");
    } else if (name == "setp" && !instruction.modifiers().empty()) {
        note(fmt::format("setp.{}", instruction.modifiers().front()));
    } else if (!isPlumbing(name)) {
        note(name);
    }
}

void noteConstant(Traits& traits, const ptx::Instruction& instruction, const ptx::Operand& operand,
                  Strictness strictness) {
    const bool isExact = strictness == Strictness::Exact;
    std::string text;
    if (operand.kind == OperandKind::Float32 || operand.kind == OperandKind::Float64)
        text = toText(operand.kind == OperandKind::Float32 ? ScalarType::F32 : ScalarType::F64, operand.bits);
    else if (operand.kind == OperandKind::Integer && strictness != Strictness::Constants &&
             (isExact || instruction.name() != "call"))
        text = toText(ScalarType::I64, operand.bits);
    else if (operand.kind == OperandKind::Address && isExact)
        ++traits[fmt::format("the offset {}", toText(ScalarType::I64, operand.bits))];
    if (text.empty() || (!isExact && text == "0")) return;
    int& count = traits["the constant " + text];
    count = isExact ? count + 1 : 1;
}

Traits traitsOf(const ptx::Module& module, const std::string& entry, Strictness strictness) {
    Traits traits;
    for (const ptx::Function* function : module.reachFrom(*module.findFunction(entry)).functions)
        for (const ptx::Instruction& instruction : function->instructions) {
            if (strictness == Strictness::Exact) ++traits["the operation " + instruction.opcode];
            if (strictness == Strictness::Essential) noteOperation(traits, instruction);
            for (const ptx::Operand& whole : instruction.operands)
                forEachOperand(whole, [&](const ptx::Operand& operand) {
                    noteConstant(traits, instruction, operand, strictness);
                    if (operand.kind == OperandKind::Symbol && operand.name.starts_with('%') &&
                        strictness != Strictness::Constants)
                        traits["the register " + operand.name] = 1;
                });
        }
    return traits;
}

} // namespace

std::optional<std::string> codeDifference(const ptx::Module& old, const ptx::Module& fresh, const std::string& entry,
                                          Strictness strictness) {
    assert(old.findFunction(entry) && fresh.findFunction(entry));
    const Traits before = traitsOf(old, entry, strictness);
    const Traits now = traitsOf(fresh, entry, strictness);
    for (const auto& [trait, count] : now)
        if (!before.contains(trait)) return fmt::format("the source has {}, which the PTX lacks", trait);
    for (const auto& [trait, count] : before)
        if (!now.contains(trait)) return fmt::format("the PTX has {}, which the source lacks", trait);
    return before == now ? std::nullopt : std::optional<std::string>("their instructions differ");
}

} // namespace wd
