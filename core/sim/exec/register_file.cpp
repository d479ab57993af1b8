#include "sim/exec/register_file.h"

namespace wd::sim {
namespace {

constexpr std::size_t kCacheLineBytes = 64;
using SlotRole = SlotInfo::Role;

std::size_t splatBytes(Width width) {
    return alignUp(warpBytes(width), kCacheLineBytes);
}
std::size_t laneBytes(Width width, const BlockShape& shape) {
    // LaneSet::keep() reads a mask for every warp.
    return warpBytes(width) * (width == Width::Predicate ? kMaxWarps : shape.warpCount);
}

std::size_t storageBytes(const SlotInfo& slot, const BlockShape& shape) {
    return splatBytes(slot.width) + (slot.role == SlotRole::Constant ? 0 : laneBytes(slot.width, shape));
}

} // namespace

RegisterFile::RegisterFile(const Program& program, const BlockShape& shape, const ActiveLanes& active)
    : m_shape(shape), m_active(active) {
    const SlotInfo scratch{Width::Long};
    std::size_t totalBytes = storageBytes(scratch, shape);
    for (const SlotInfo& slot : program.slots) totalBytes += storageBytes(slot, shape);
    m_storage = ZeroedMemory(totalBytes);

    m_scratch = m_storage.data() + splatBytes(scratch.width);
    std::byte* next = m_storage.data() + storageBytes(scratch, shape);
    for (const SlotInfo& slot : program.slots) {
        if (slot.role == SlotRole::Persistent) m_persistent.push_back(static_cast<Slot>(m_registers.size()));
        m_registers.push_back({.value = {slot.bits},
                               .lanes = next + splatBytes(slot.width),
                               .loops = &registerLoops(slot.width),
                               .width = slot.width,
                               .isTemporary = slot.role == SlotRole::Temporary});
        next += storageBytes(slot, shape);
    }
}

void RegisterFile::reset() {
    for (const Slot slot : m_persistent) {
        assign(m_registers[slot], {});
        m_registers[slot].isUnshared = true;
    }
}

std::uint64_t RegisterFile::peek(Slot slot, std::uint32_t thread) const {
    const Register& reg = m_registers[slot];
    if (reg.form == Register::Form::Varying) return LaneView{reg.current, warpBytes(reg.width), reg.width}.bits(thread);
    const std::uint64_t bits = reg.value.at(m_shape.threadIndex(thread));
    return reg.width == Width::Long ? bits : reg.width == Width::Word ? static_cast<std::uint32_t>(bits) : bits != 0;
}

LaneView RegisterFile::expand(Register& reg) const {
    if (reg.form == Register::Form::Uniform) {
        std::byte* splat = reg.lanes - splatBytes(reg.width);
        if (reg.filledWarps == 0) reg.loops->splat(splat, reg.value.base);
        reg.filledWarps = 1;
        return {splat, 0, reg.width};
    }
    if (const std::uint32_t missing = m_active.set.warps & ~reg.filledWarps) {
        reg.loops->fill(reg.lanes, reg.value, m_shape, missing);
        reg.filledWarps |= missing;
    }
    return {reg.lanes, warpBytes(reg.width), reg.width};
}

void RegisterFile::spread(Register& reg) const {
    reg.loops->fill(reg.lanes, reg.value, m_shape, m_shape.allThreads.warps);
}

void RegisterFile::merge(Register& reg, const LaneView& from) const {
    if (reg.form != Register::Form::Varying) spread(reg);
    reg.loops->blend(reg.lanes, from, m_active.set);
    markVarying(reg);
}

void RegisterFile::mergeAffine(Register& reg, const Affine& value) const {
    if (reg.form != Register::Form::Varying && reg.value.base == value.base && reg.value.step == value.step) return;
    Register incoming{.lanes = m_scratch, .loops = reg.loops, .width = reg.width};
    assign(incoming, value);
    merge(reg, expand(incoming));
}

} // namespace wd::sim
