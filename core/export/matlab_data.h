#pragma once

// The CUDAKernel script and the MEX gateway share these MATLAB forms of values and arrays.

#include "export/bundle.h"

namespace wd::exporting {

/// MATLAB has no halves on the GPU, so those travel as their bits.
ScalarType matlabTypeFor(ScalarType type);
/// Returns text such as "single".
std::string matlabClassOf(ScalarType type);
/// Returns text such as "single(2.5)", or "int32([1 2 3])".
std::string matlabLiteral(ScalarType type, std::span<const std::byte> bytes);

/// A MatlabArray has the class that the kernel's pointer asks for.
struct MatlabArray {
    /// If `pointee` is null or not a number, the array keeps its own class.
    MatlabArray(const ExportedArray& exported, const CType* pointee);

    const ExportedArray* array;
    BufferInfo info; ///< The array is column-major, and its bytes keep the order that they have on the device.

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
