#include "sim/decode/contraction.h"

#include "sim/isa/halves.h"
#include "sim/isa/lanewise.h"

#include <set>

namespace wd::sim {
namespace {

using Kind = ptx::Operand::Kind;

/// Returns ".f32" for a plain `name.f32 d, a, b`, and likewise for other floating types. Otherwise it is empty.
std::string_view fusibleSuffix(const ptx::Instruction& instruction, std::string_view name) {
    if (instruction.name() != name || instruction.guard || instruction.operands.size() != 3 ||
        instruction.operands[0].kind != Kind::Register)
        return {};
    const std::string_view suffix = std::string_view(instruction.opcode).substr(name.size());
    constexpr auto kFusible =
        std::to_array<std::string_view>({".f32", ".ftz.f32", ".f64", ".f16", ".f16x2", ".bf16", ".bf16x2"});
    return std::ranges::count(kFusible, suffix) > 0 ? suffix : "";
}

bool isRegister(const ptx::Operand& operand, std::uint32_t index) {
    return operand.kind == Kind::Register && operand.index == index;
}

std::set<std::size_t> jumpTargets(const ptx::Function& function) {
    std::set<std::size_t> positions;
    const auto note = [&](const ptx::Operand& operand) {
        if (operand.kind == Kind::Label) positions.insert(function.labels[operand.index].position);
    };
    for (const ptx::Instruction& instruction : function.instructions) std::ranges::for_each(instruction.operands, note);
    for (const ptx::Label& list : function.labels) std::ranges::for_each(list.targets, note);
    return positions;
}

/// Finds the adds that read the product at `position`, within its basic block and while its factors are unchanged.
Contractions addsOfProduct(const ptx::Function& function, std::size_t position, const std::set<std::size_t>& targets) {
    constexpr std::size_t kFarthest = 256;
    const ptx::Instruction& multiply = function.instructions[position];
    const auto overwrites = [&](const ptx::Instruction& instruction, std::span<const ptx::Operand> operands) {
        return std::ranges::any_of(instruction.writtenRegisters(), [&](std::uint32_t written) {
            return std::ranges::any_of(operands,
                                       [&](const ptx::Operand& operand) { return isRegister(operand, written); });
        });
    };
    Contractions adds;
    if (overwrites(multiply, std::span(multiply.operands).subspan(1))) return adds;
    const std::string_view suffix = fusibleSuffix(multiply, "mul");
    const std::size_t end = std::min(function.instructions.size(), position + kFarthest);
    for (std::size_t at = position + 1; at < end && !targets.contains(at); ++at) {
        const ptx::Instruction& later = function.instructions[at];
        if (fusibleSuffix(later, "add") == suffix || fusibleSuffix(later, "sub") == suffix)
            for (const std::size_t operand : {1U, 2U})
                if (isRegister(later.operands[operand], multiply.operands[0].index)) adds[at] = {&multiply, operand};
        if (later.name() == "bra" || overwrites(later, multiply.operands)) break;
    }
    return adds;
}

} // namespace

Contractions contractMultiplyAdds(const ptx::Module& module, const ptx::Function& function) {
    Contractions all;
    if (std::ranges::count(module.targets, "debug") > 0) return all;
    const std::vector<std::uint32_t> reads = function.countReads();
    const std::set<std::size_t> targets = jumpTargets(function);
    for (std::size_t position = 0; position < function.instructions.size(); ++position) {
        const ptx::Instruction& multiply = function.instructions[position];
        if (fusibleSuffix(multiply, "mul").empty()) continue;
        const Contractions adds = addsOfProduct(function, position, targets);
        if (adds.size() != reads[multiply.operands[0].index]) continue;
        // Of two products in one sum, the first operand is fused.
        for (const auto& [at, add] : adds)
            if (!all.contains(at) || add->productOperand == 1) all[at] = add;
    }
    std::map<const ptx::Instruction*, std::uint32_t> fusedReads;
    for (const auto& [at, add] : all) ++fusedReads[add->multiply];
    for (const auto& [multiply, count] : fusedReads)
        if (count == reads[multiply->operands[0].index])
            all[static_cast<std::size_t>(multiply - function.instructions.data())] = std::nullopt;
    return all;
}

void decodeContraction(Decoder& decoder, const Contraction& contraction) {
    const ptx::Type type = decoder.instruction().types().front();
    std::vector in{decoder.source(contraction.multiply->operands[1], type),
                   decoder.source(contraction.multiply->operands[2], type),
                   decoder.source(3 - contraction.productOperand, type)};
    const bool negatesProduct = decoder.instruction().name() == "sub" && contraction.productOperand == 2;
    const bool negatesAddend = decoder.instruction().name() == "sub" && contraction.productOperand == 1;
    const Slot out = decoder.destination(0, type);
    const bool isOfHalves = type != ptx::Type::F32 && type != ptx::Type::F64;
    if (!isOfHalves && !decoder.has("ftz")) {
        decoder.emit(fusedKernel(type, negatesProduct, negatesAddend), std::move(in), out);
        return;
    }
    if (negatesProduct || negatesAddend) {
        Slot& negated = in[negatesProduct ? 0 : 2];
        negated = decoder.compute("xor.b32",
                                  {negated, decoder.constant(isOfHalves ? 0x80008000 : 0x80000000, ptx::Type::B32)});
    }
    if (isOfHalves)
        decoder.emit(fusedHalvesKernel(type), std::move(in), out);
    else
        decoder.compute("fma.rn.ftz.f32", std::move(in), out);
}

} // namespace wd::sim
