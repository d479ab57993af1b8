#include "sim/decode/local_arrays.h"

#include <algorithm>
#include <set>

namespace wd::sim {
namespace {

using Kind = ptx::Operand::Kind;

std::uint64_t accessBytes(const ptx::Instruction& instruction) {
    const std::vector<ptx::Type> types = instruction.types();
    return std::uint64_t{types.empty() ? 1 : sizeOf(types.back())} * (instruction.has("v4")   ? 4
                                                                      : instruction.has("v2") ? 2
                                                                                              : 1);
}

} // namespace

std::optional<LocalArrays> findLocalArrays(const ptx::Function& function) {
    const auto depot = std::ranges::find_if(
        function.variables, [](const ptx::Variable& variable) { return variable.name.starts_with("__local_depot"); });
    if (depot == function.variables.end()) return std::nullopt;
    LocalArrays arrays{&*depot};
    for (std::uint32_t reg = 0; reg < function.registers.size(); ++reg)
        if (function.registers[reg].name == "%SP" || function.registers[reg].name == "%SPL")
            arrays.stackPointers.push_back(reg);
    const auto isPointer = [&](const ptx::Operand& operand) {
        return operand.kind == Kind::Register
                   ? std::ranges::count(arrays.stackPointers, operand.index) > 0
                   : operand.kind == Kind::Variable && &function.variables[operand.index] == &*depot;
    };

    std::set<std::uint64_t> starts{0};
    std::vector<std::pair<std::uint64_t, std::uint64_t>> direct; // Each [%SP+offset] has its offset and size here.
    for (const ptx::Instruction& instruction : function.instructions) {
        const std::vector<ptx::Operand>& operands = instruction.operands;
        const std::string_view name = instruction.name();
        if ((name == "mov" || name == "cvta") && operands.size() == 2 && std::ranges::all_of(operands, isPointer))
            continue;
        if (instruction.opcode == "add.u64" && operands.size() == 3 && !isPointer(operands[0]) &&
            operands[1].kind == Kind::Register && isPointer(operands[1]) && operands[2].kind == Kind::Integer &&
            operands[2].bits < depot->sizeBytes()) {
            starts.insert(operands[2].bits);
            continue;
        }
        bool escapes = false;
        for (const ptx::Operand& operand : operands) {
            if ((name == "ld" || name == "st") && operand.kind == Kind::Address && operand.items.size() == 1 &&
                operand.items[0].kind == Kind::Register && isPointer(operand.items[0]))
                direct.emplace_back(operand.bits, accessBytes(instruction));
            else
                forEachOperand(operand, [&](const ptx::Operand& part) { escapes |= isPointer(part); });
        }
        if (escapes) return std::nullopt;
    }

    // An array's addresses are aligned from its start, so it may not hold a scalar that would then seem misaligned.
    std::ranges::sort(direct);
    for (const auto& [offset, sizeBytes] : direct) {
        if (offset < depot->sizeBytes() && *std::prev(starts.upper_bound(offset)) % sizeBytes != 0)
            starts.insert(offset);
        starts.erase(starts.upper_bound(offset), starts.lower_bound(offset + sizeBytes));
    }
    arrays.starts.assign(starts.begin(), starts.end());
    return arrays;
}

} // namespace wd::sim
