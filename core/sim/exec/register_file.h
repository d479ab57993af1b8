#pragma once

#include "os/zeroed_memory.h"
#include "sim/decode/program.h"
#include "sim/exec/simd.h"

namespace wd::sim {

/// A Register holds one register of all the threads of a block.
struct alignas(64) Register {
    /// The forms are ordered from the least general to the most.
    enum class Form : std::uint8_t { Uniform, Affine, Varying };

    Affine value;                       ///< Only a uniform or affine register uses this.
    std::byte* lanes = nullptr;         ///< The warp just before these lanes holds a uniform value, repeated.
    const std::byte* current = nullptr; ///< A varying value is in `lanes`, or in memory borrowed by a load.
    const RegisterLoops* loops = nullptr;
    std::uint32_t filledWarps = 0; ///< A uniform or affine value has been written out as lanes in these warps.
    Form form = Form::Uniform;
    Width width = Width::Word;
    bool isTemporary = false;
    bool isUnshared = true; ///< No inactive thread has a value in the register.
};

/// A RegisterFile holds a block's registers. Reads and writes apply to the active threads.
class RegisterFile {
public:
    RegisterFile(const Program& program, const BlockShape& shape, const ActiveLanes& active);

    /// Makes every persistent register undefined, for a new block.
    void reset();

    const Register& operator[](Slot slot) const { return m_registers[slot]; }

    LaneView read(Slot slot) {
        Register& reg = m_registers[slot];
        if (reg.form == Register::Form::Varying) return {reg.current, warpBytes(reg.width), reg.width};
        return expand(reg);
    }

    /// Reads one lane, whether it is active or not.
    std::uint64_t peek(Slot slot, std::uint32_t thread) const;

    // Read every operand before calling a write function, because the result may be in the same register.

    void write(Slot slot, const Affine& value) {
        Register& reg = m_registers[slot];
        if (!canOverwrite(reg)) {
            mergeAffine(reg, value);
            return;
        }
        assign(reg, value);
    }

    /// The caller must set the lanes of the active threads, and no others.
    LaneTarget writeLanes(Slot slot) {
        Register& reg = m_registers[slot];
        if (reg.form != Register::Form::Varying && !canOverwrite(reg)) spread(reg);
        markVarying(reg);
        return {reg.lanes, reg.width};
    }

    /// `loop(lanes)` must set every lane of the active warps.
    void writeWarps(Slot slot, auto loop) {
        Register& reg = m_registers[slot];
        if (canOverwrite(reg)) {
            loop(reg.lanes);
            markVarying(reg);
        } else {
            loop(m_scratch);
            merge(reg, {m_scratch, warpBytes(reg.width), reg.width});
        }
    }

    /// Points the register at the memory that a load with Op::mayBorrow reads, so that nothing is copied.
    void borrow(Slot slot, const std::byte* lanes) {
        markVarying(m_registers[slot]);
        m_registers[slot].current = lanes;
    }

private:
    bool canOverwrite(const Register& reg) const { return reg.isUnshared || m_active.isEverything; }

    static void markVarying(Register& reg) {
        reg.form = Register::Form::Varying;
        reg.current = reg.lanes;
        reg.isUnshared = reg.isTemporary;
    }
    static void assign(Register& reg, const Affine& value) {
        reg.value.base = value.base; // The words are copied one by one, as they were just stored.
        for (std::size_t axis = 0; axis < 3; ++axis) reg.value.step[axis] = value.step[axis];
        reg.form = value.isUniform() ? Register::Form::Uniform : Register::Form::Affine;
        reg.filledWarps = 0;
        reg.isUnshared = reg.isTemporary;
    }

    LaneView expand(Register& reg) const;
    void spread(Register& reg) const;
    void merge(Register& reg, const LaneView& from) const;
    void mergeAffine(Register& reg, const Affine& value) const;

    const BlockShape& m_shape;
    const ActiveLanes& m_active;
    ZeroedMemory m_storage;
    std::byte* m_scratch = nullptr;
    std::vector<Register> m_registers;
    std::vector<Slot> m_persistent;
};

} // namespace wd::sim
