#pragma once

// The routines of cuBLAS come down to a few forms. Each fetches its operands from the device, computes on the host in
// double precision, and rounds once as it stores the result. Only products of 16-bit floats round on the way.

#include "runtime/library_call.h"

#include <cublas_v2.h>

#include <complex>
#include <variant>

namespace wd::runtime::blas {

/// An Operand is a matrix in the program's memory, stored by columns. A vector is stored as one row.
struct Operand {
    Address start = 0;
    cudaDataType type = CUDA_R_32F;
    std::int64_t rows = 1; ///< These two give the shape as it is stored.
    std::int64_t columns = 1;
    std::int64_t leading = 1; ///< This many elements lie between two columns. A negative one reverses their order.
    bool isTransposed = false;
    bool isConjugated = false;
    bool mayBeOnHost = false;
    std::string_view name = "scalar";
};

/// A Coefficient is a value that is known when the call is made, or one on the device that is read when it runs.
using Coefficient = std::variant<std::complex<double>, Operand>;

/// C = alpha A B + beta C
struct Product {
    Coefficient alpha;
    Operand a;
    Operand b;
    Coefficient beta;
    Operand c;
};

/// C = alpha A + beta B
struct Sum {
    Coefficient alpha;
    Operand a;
    Coefficient beta;
    Operand b;
    Operand c;
};

/// (x, y) = (c x + s y, c y - s x). With no angle, x and y are exchanged.
struct Rotation {
    Operand x;
    Operand y;
    std::optional<std::pair<Coefficient, Coefficient>> cosineAndSine;
};

struct VectorSummary {
    enum class Kind : std::uint8_t { AbsoluteSum, Norm, IndexOfLargest, IndexOfSmallest };

    Kind kind = Kind::Norm;
    Operand x;
    Operand result;
};

/// A Batch repeats a product. Its operands move on by strides, or else each is an array of pointers on the device.
struct Batch {
    Product first;
    int count = 1;
    std::optional<std::array<std::int64_t, 3>> strides = std::array<std::int64_t, 3>{};
};

using Routine = std::variant<Batch, Sum, Rotation, VectorSummary>;

/// Refuses a type that Warpdesk lacks.
std::size_t sizeOf(cudaDataType type);
bool isComplex(cudaDataType type);
std::complex<double> readScalar(const void* pointer, cudaDataType type);

void run(Runtime& runtime, const Ticket& ticket, const Routine& routine);

} // namespace wd::runtime::blas
