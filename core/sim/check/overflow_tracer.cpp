#include "sim/check/overflow_tracer.h"

#include "base/words.h"

namespace wd::sim {
namespace {

/// Returns what 32-bit arithmetic would give if it could not overflow, or else 0.
std::int64_t trueValueOf(const Block& block, const Op& op, std::uint32_t thread) {
    const auto operand = [&](std::size_t index) -> std::int64_t {
        return index < op.in.size() ? static_cast<std::int32_t>(block.registers.peek(op.in[index], thread)) : 0;
    };
    const std::string& opcode = op.instruction->opcode;
    if (sizeOf(op.kernel->result) != 4) return 0;
    if (opcode == "mul.lo.s32" || opcode == "mad.lo.s32") return operand(0) * operand(1) + operand(2);
    if (opcode == "add.s32" || opcode == "sub.s32") return operand(0) + (opcode[0] == 'a' ? 1 : -1) * operand(1);
    return opcode == "shl.b32" && operand(1) >= 0 && operand(1) < 31 ? operand(0) * (std::int64_t{1} << operand(1)) : 0;
}

/// A hash overflows on purpose, and is then masked, mixed or divided. An unsigned index has twice an int's range.
bool keepsMeaning(const ptx::Instruction& instruction, std::int64_t trueValue) {
    const std::string_view name = instruction.name();
    if (isOneOf(name, {"and", "xor", "or", "setp"})) return false;
    if (instruction.types().empty() || instruction.types().back() != ptx::Type::U32 || name == "mov") return true;
    return (name == "cvt" || instruction.has("wide")) && trueValue > UINT32_MAX;
}

} // namespace

bool OverflowTracer::isSuspect(const Finding& finding, const Grid& grid) {
    constexpr std::int64_t kFarBytes = 1 << 20;
    if (finding.code != Code::OutOfBounds || !finding.occurrence) return false;
    const std::int64_t offsetBytes = finding.occurrence->offsetBytes;
    const std::vector<Region>& regions = grid.memory.window().regions;
    const auto region = std::ranges::find(regions, finding.occurrence->buffer, &Region::shownAs);
    const auto sizeBytes =
        static_cast<std::int64_t>(finding.occurrence->buffer && region != regions.end() ? region->sizeBytes : 0);
    return offsetBytes < 0 || offsetBytes - sizeBytes > kFarBytes;
}

void OverflowTracer::before(Block& block, const Op& op) {
    if (m_observers.instructionCount() > m_fault.instructionCount || !block.active().set.contains(m_fault.thread) ||
        block.grid.geometry.grid.indexOf(block.index) != m_fault.block)
        return;
    const auto source = std::ranges::find_if(op.in, [&](Slot slot) { return m_overflows.contains(slot); });
    m_ofOperands = source == op.in.end() ? std::nullopt : std::optional(m_overflows.at(*source));
    const bool isAddress = source == op.in.begin();
    for (const Slot slot : op.out) m_overflows.erase(slot);
    if (!op.kernel || !op.instruction) {
        if (!isAddress) m_ofOperands.reset();
    } else if (m_ofOperands) {
        if (keepsMeaning(*op.instruction, m_ofOperands->trueValue)) m_overflows[op.out[0]] = *m_ofOperands;
    } else if (const std::int64_t value = trueValueOf(block, op, m_fault.thread);
               value != static_cast<std::int32_t>(value)) {
        m_overflows[op.out[0]] = {block.locate(op, m_fault.thread), value};
    }
}

void OverflowTracer::onFault(Block&, const Fault& fault) {
    if (m_observers.instructionCount() == m_fault.instructionCount && fault.thread == m_fault.thread)
        m_cause = m_ofOperands;
}

void OverflowTracer::explain(Findings& findings) const {
    for (Finding& finding : findings) {
        if (!m_cause || finding.code != Code::OutOfBounds || !finding.occurrence ||
            finding.occurrence->instructionCount != m_fault.instructionCount)
            continue;
        finding.message += fmt::format(" The index comes from line {}, where {} overflows a 32-bit int.",
                                       m_cause->where.line, m_cause->trueValue);
        finding.fix = "Compute the index in 64 bits: cast a factor to size_t or long long before multiplying.";
        finding.occurrence->otherSide = m_cause->where;
    }
}

} // namespace wd::sim
