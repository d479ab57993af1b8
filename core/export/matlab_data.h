#pragma once

// Values and arrays as MATLAB holds them, for the CUDAKernel script and the MEX gateway alike.

#include "export/bundle.h"

namespace wd::exporting {

/// MATLAB has no halves on the GPU, so those travel as their bits.
ScalarType matlabTypeFor(ScalarType type);
/// Returns text such as "single".
std::string matlabClassOf(ScalarType type);
/// Returns text such as "single(2.5)", or "int32([1 2 3])".
std::string matlabLiteral(ScalarType type, std::span<const std::byte> bytes);

/// An array with the class that the kernel's pointer asks for.
struct MatlabArray {
    /// Without a `pointee`, or where that is no number, it keeps the class that it has.
    MatlabArray(const ExportedArray& exported, const CType* pointee);

    const ExportedArray* array;
    BufferInfo info; ///< Column-major, with its bytes in the order that they have on the device.

    std::uint64_t count() const { return info.elementCount() / (info.isComplex ? 2 : 1); }
    /// Returns text such as "data.x".
    std::string input() const;
    /// Returns a line that compares the variable of the array's name with Warpdesk's result.
    std::string check() const;
};

/// Adds STEM_data.mat and STEM_expected.mat, and the script around `body` that loads them and ends with its verdict.
void writeMatlabScript(Bundle& bundle, const std::string& fileName, const std::string& body,
                       std::span<const MatlabArray> arrays);

} // namespace wd::exporting
