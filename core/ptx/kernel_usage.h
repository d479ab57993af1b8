#pragma once

#include "ptx/module.h"

#include <array>

namespace wd::ptx {

/// An Access is a load, store or atomic operation whose address comes from one parameter.
struct Access {
    Type type = Type::B32; ///< For a vector, this is the type of one element.
    std::uint32_t vectorWidth = 1;
    bool writes = false;
    /// This is true if arithmetic uses the value as `type`. Compilers also move floats with integer accesses, and
    /// integers with float ones, so the type of the access alone does not show what the memory holds.
    bool provesType = false;
    /// The stride is the distance between the addresses of neighbouring threads, if that is constant.
    std::optional<std::int64_t> threadStrideBytes;
    int line = 0;

    void serialize(auto& archive) { archive(type, vectorWidth, writes, provesType, threadStrideBytes, line); }
};

/// A FieldRead is a part of a struct parameter that the kernel's arithmetic uses as `type`.
struct FieldRead {
    std::uint64_t offsetBytes = 0;
    Type type = Type::B32;

    void serialize(auto& archive) { archive(offsetBytes, type); }
};

struct ParamUsage {
    std::vector<Access> accesses;
    std::vector<FieldRead> fieldReads;
    bool isAddress = false; ///< The parameter is converted to an address, or used to access memory.
    bool isNumber = false;  ///< The parameter is multiplied, shifted left or converted to a float, so it is no pointer.
    bool isFloat = false;   ///< The parameter is an operand of floating-point arithmetic.

    void serialize(auto& archive) { archive(accesses, fieldReads, isAddress, isNumber, isFloat); }
};

/// KernelUsage holds what a kernel's instructions show about how it is meant to be called.
struct KernelUsage {
    struct Axis {
        bool usesThread = false;
        bool usesBlock = false;
        bool usesBlockSize = false;
        bool tilesGrid = false;        ///< The block index is scaled by the block size, as in a global index.
        std::optional<int> boundParam; ///< An index along this axis is compared with this parameter.

        void serialize(auto& archive) { archive(usesThread, usesBlock, usesBlockSize, tilesGrid, boundParam); }
    };

    std::vector<ParamUsage> params;
    std::array<Axis, 3> axes;
    std::vector<std::uint64_t> sharedArrayElements; ///< Each static shared array has its length here.
    std::uint64_t staticSharedBytes = 0;
    bool usesDynamicShared = false;
    std::optional<Dim3> requiredBlock;
    std::optional<Dim3> largestBlock;

    void serialize(auto& archive) {
        archive(params, axes, sharedArrayElements, staticSharedBytes, usesDynamicShared, requiredBlock, largestBlock);
    }
};

KernelUsage analyzeUsage(const Module& module, const Function& entry);

} // namespace wd::ptx
