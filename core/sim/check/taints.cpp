#include "sim/check/taints.h"

namespace wd::sim {
namespace {

std::uint64_t bitsOf(ptx::Type type) {
    return type == ptx::Type::Pred ? 1 : lowBytes(sizeOf(type));
}

/// Returns the undefined bits of an operand that its op reads.
std::uint64_t undefinedBits(const LaneKernel& kernel, std::span<const Taint* const> taints, std::size_t operand) {
    if (!taints[operand]) return 0;
    return taints[operand]->bits & bitsOf(operand < kernel.operands.size() ? kernel.operands[operand] : ptx::Type::B32);
}

} // namespace

void RegisterTaints::reset(std::size_t slotCount, std::uint32_t threadCount) {
    if (!empty()) m_slots.clear();
    m_slots.resize(slotCount);
    m_threadCount = threadCount;
    m_taintedSlots = 0;
}

void RegisterTaints::findIn(Slot slot, const LaneSet& among, LaneSet& found) const {
    if (const Lanes* lanes = m_slots[slot].get())
        for (const auto warp : SetBits{lanes->tainted.warps & among.warps})
            found.add(warp, lanes->tainted.lanes[warp] & among.lanes[warp]);
}

const Taint* RegisterTaints::find(Slot slot, std::uint32_t thread) const {
    const Lanes* lanes = m_slots[slot].get();
    return lanes && lanes->tainted.contains(thread) ? &lanes->byThread[thread] : nullptr;
}

void RegisterTaints::set(Slot slot, std::uint32_t thread, const Taint& taint) {
    if (taint.bits == 0) return;
    if (!m_slots[slot]) m_slots[slot] = std::make_unique<Lanes>(Lanes{{}, std::vector<Taint>(m_threadCount)});
    m_taintedSlots += m_slots[slot]->tainted.empty();
    m_slots[slot]->tainted.addThread(thread);
    m_slots[slot]->byThread[thread] = taint;
}

void RegisterTaints::clear(Slot slot, const LaneSet& threads) {
    if (!m_slots[slot] || m_slots[slot]->tainted.empty()) return;
    m_slots[slot]->tainted.remove(threads);
    m_taintedSlots -= m_slots[slot]->tainted.empty();
}

Taint taintOfArithmetic(const LaneKernel& kernel, std::span<const Taint* const> taints) {
    for (std::size_t i = 0; i < taints.size(); ++i) {
        if (undefinedBits(kernel, taints, i) == 0) continue;
        Taint result = *taints[i];
        result.bits = bitsOf(kernel.result);
        result.isComputed = true;
        return result;
    }
    return {};
}

Taint taintOfBitMove(const LaneKernel& kernel, std::span<const Taint* const> taints,
                     std::span<const std::uint64_t> values) {
    std::array<std::uint64_t, kMaxLaneInputs> undefined{};
    std::array<std::uint64_t, kMaxLaneInputs> zeros{};
    std::array<std::uint64_t, kMaxLaneInputs> ones{};
    for (std::size_t i = 0; i < taints.size(); ++i) {
        undefined[i] = undefinedBits(kernel, taints, i);
        zeros[i] = values[i] & ~undefined[i];
        ones[i] = values[i] | undefined[i];
    }
    Taint result;
    std::uint64_t reached = 0;
    for (std::size_t i = 0; i < taints.size(); ++i) {
        if (undefined[i] == 0) continue;
        std::uint64_t changed = 0;
        for (std::array<std::uint64_t, kMaxLaneInputs> in : {zeros, ones}) {
            const std::uint64_t before = kernel.lane(in.data());
            in[i] ^= undefined[i];
            changed |= (before ^ kernel.lane(in.data())) & bitsOf(kernel.result);
        }
        if (changed != 0 && !result.isComputed) result = *taints[i];
        reached |= changed;
    }
    result.bits = reached;
    return result;
}

} // namespace wd::sim
