#pragma once

#include "base/geometry.h"
#include "base/text.h"
#include "ptx/types.h"

namespace wd::sim {

/// A Fragment says how a warp holds a matrix. PTX ISA, "Matrix Fragments for mma", has a figure for each shape and
/// type, and all follow one rule. The matrix is cut into tiles of eight rows, numbered downwards first. A lane holds a
/// run of neighbours in one row of each tile. B is held transposed. PTX leaves WMMA's layout open, so this uses an
/// H100's, where a fragment is those of several mma.m16n8 in a row.
struct Fragment {
    enum class Layout : std::uint8_t {
        Operand,
        OperandAcross, ///< The tiles are numbered across first.
        Accumulator,
        AccumulatorTransposed,
        // mma.m8n8k4 on halves is four products, each of two quads of lanes. Their matrices lie one below the other.
        QuadRows,
        QuadColumns,
        QuadFloats,
    };

    ptx::Type type;
    std::uint8_t rows;
    std::uint8_t columns;
    Layout layout;

    struct Cell {
        std::uint32_t row;
        std::uint32_t column;
    };

    std::uint32_t elementBits() const { return 8 * sizeOf(type); }
    std::uint32_t elementsPerRegister() const { return std::max(1U, 32 / elementBits()); }
    std::uint32_t elementsPerLane() const { return rows * columns / kWarpSize; }
    std::uint32_t registerCount() const { return elementsPerLane() / elementsPerRegister(); }
    /// WMMA gives halves of A and B eight registers, however few they need.
    std::uint32_t wmmaRegisterCount() const {
        return type == ptx::Type::F16 && layout <= Layout::OperandAcross ? 8 : registerCount();
    }
    ptx::Type registerType() const { return type == ptx::Type::F64 || type == ptx::Type::F32 ? type : ptx::Type::B32; }

    Cell cellOf(std::uint32_t lane, std::uint32_t element) const {
        const std::uint32_t quadRow = lane / 4 % 4 * 8 + lane / 16 * 4;
        if (layout == Layout::QuadRows) return {quadRow + lane % 4, element};
        if (layout == Layout::QuadColumns) return {quadRow + element, lane % 4};
        if (layout == Layout::QuadFloats) return {quadRow + (lane & 1) + (element & 2), (lane & 2) + (element & 5)};
        if (layout == Layout::AccumulatorTransposed) return {lane % 4 * 2 + element % 2, element / 2 * 8 + lane / 4};
        const std::uint32_t run = layout == Layout::Accumulator ? 2 : elementsPerRegister();
        const std::uint32_t across = columns / (4 * run);
        // A band is this many tiles high.
        const std::uint32_t down = layout == Layout::OperandAcross || rows == 8 ? 1 : 2;
        const std::uint32_t tile = element / run;
        return {8 * (tile / (across * down) * down + tile % down) + lane / 4,
                (4 * (tile / down % across) + lane % 4) * run + element % run};
    }
};

/// A Product computes D = A·B + C.
struct Product {
    ptx::Type d, a, b, c;
    std::uint8_t m, n, k;
    bool saturates : 1 = false;
    bool aIsByColumns : 1 = false;
    bool bIsByRows : 1 = false;

    /// Takes a shape such as "m16n8k8", and the types of D, A, B and C. If A and B are left out, they are f16.
    static Product of(std::string_view shape, const std::vector<ptx::Type>& types) {
        const auto numberAfter = [&](char letter) {
            const std::string_view rest = shape.substr(shape.find(letter) + 1);
            return parseNumber<std::uint8_t>(rest.substr(0, rest.find_first_of("nk"))).value();
        };
        const auto input = [&](std::size_t index) { return types.size() == 4 ? types[index] : ptx::Type::F16; };
        return {types.front(), input(1), input(2), types.back(), numberAfter('m'), numberAfter('n'), numberAfter('k')};
    }

    /// Returns the fragments of A, B, C and D.
    std::array<Fragment, 4> fragments() const {
        using enum Fragment::Layout;
        if (a != ptx::Type::F16 || k != 4) {
            const Fragment::Layout ofSums = n == 32 ? AccumulatorTransposed : Accumulator;
            return {{{a, m, k, Operand},
                     {b, n, k, n == 16 ? OperandAcross : Operand},
                     {c, m, n, ofSums},
                     {d, m, n, ofSums}}};
        }
        const auto sums = [](ptx::Type type) {
            return Fragment{type, 32, 8, type == ptx::Type::F32 ? QuadFloats : QuadRows};
        };
        return {{{a, 32, 4, aIsByColumns ? QuadColumns : QuadRows},
                 {b, 32, 4, bIsByRows ? QuadColumns : QuadRows},
                 sums(c),
                 sums(d)}};
    }
};

} // namespace wd::sim
