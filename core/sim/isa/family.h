#pragma once

// This file declares lanewise instructions. A family is a struct with a function template `lane`, which does the
// arithmetic of one thread. It may also have `affine`, which does the same to affine operands where it can. The C++
// types of `lane` give the types of the operands and the result.

#include "sim/exec/simd_dispatch.h"
#include "sim/isa/lane_function.h"
#include "sim/isa/lanewise.h"

namespace wd::sim {

/// SIMD loops cost build time for each target, so instructions that are rare or cannot vectorise are Scalar.
enum class Speed : std::uint8_t { Simd, Scalar };

/// Returns the kernel of `Family::lane<T...>`.
template <class Family, Speed kSpeed, class... T> LaneKernel kernelOf() {
    constexpr auto kLane = &Family::template lane<T...>;
    LaneKernel kernel = LaneFunction<kLane>::kernel();
    if constexpr (kSpeed == Speed::Simd) kernel.loop = WD_SIMD(mapWarps<kLane, LaneFunction<kLane>::kArity>);
    if constexpr (((std::integral<T> && sizeof(T) >= 4) && ...) && requires { &Family::template affine<T...>; })
        kernel.affine = LaneFunction<kLane>::template onAffines<&Family::template affine<T...>>;
    return kernel;
}

/// LaneType is the C++ type in which `Family` computes a PTX type. A family with `kIgnoresSign` needs half the code.
template <class Family, ptx::Type kType> struct LaneType {
    using Is = Native<kType>;
};
template <class Family, ptx::Type kType>
    requires(Family::kIgnoresSign && ptx::isSigned(kType))
struct LaneType<Family, kType> {
    using Is = std::make_unsigned_t<Native<kType>>;
};

template <class Family, Speed kSpeed, ptx::Type... kTypes>
void addFamily(InstructionTable& table, const std::string& pattern, Form::Decode decode) {
    (table.add({pattern, {kTypes}, decode, kernelOf<Family, kSpeed, typename LaneType<Family, kTypes>::Is>()}), ...);
}

/// Adds `pattern` with each of the types.
template <class Family, ptx::Type... kTypes>
void family(InstructionTable& table, const std::string& pattern, Form::Decode decode = decodeLanewise) {
    addFamily<Family, Speed::Simd, kTypes...>(table, pattern, decode);
}

template <class Family, ptx::Type... kTypes>
void scalarFamily(InstructionTable& table, const std::string& pattern, Form::Decode decode = decodeLanewise) {
    addFamily<Family, Speed::Scalar, kTypes...>(table, pattern, decode);
}

} // namespace wd::sim
