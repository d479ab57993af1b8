#pragma once

#include "base/launch.h"
#include "buffers/generators.h"
#include "expression/expression.h"
#include "formats/data_file.h"

#include <variant>

namespace wd {

struct GeneratedBuffer {
    Fill fill = Fill::Zeros;
    BufferInfo info;
    Bytes cell; ///< Where it is not empty, every cell is this.

    bool operator==(const GeneratedBuffer&) const = default;
};

struct FileBuffer {
    std::string path;
    ReadOptions options;
    // Once it is planned.
    std::optional<ScalarType> wanted;
    BufferInfo info; ///< The file's own, which a project may reshape.

    bool operator==(const FileBuffer&) const = default;
};

/// Values that follow from their index.
struct ComputedBuffer {
    std::vector<std::string> formulas; ///< One for each field of a cell.
    Variables constants;

    bool operator==(const ComputedBuffer&) const = default;
};

/// Its first bytes. The rest are zero.
struct LiteralBuffer {
    Bytes bytes;

    bool operator==(const LiteralBuffer&) const = default;
};

/// How to make a buffer's input. The client keeps this, and the worker the bytes.
using BufferRecipe = std::variant<GeneratedBuffer, FileBuffer, ComputedBuffer, LiteralBuffer>;

/// An argument as the user gives it, before it meets a type.
struct Value {
    struct Number {
        std::string text;
    };
    struct Null {};
    using Fields = std::vector<Value>;
    /// A place in a buffer that a project names.
    struct Address {
        BufferId buffer = 0;
        std::uint64_t offsetBytes = 0;
    };

    std::variant<Number, Null, BufferRecipe, Fields, Address> is; ///< The recipe is a generated buffer or a file.
};

/// Reads `2.5`, `null`, `@x.npy`, `zeros:f32:64x48`, or any of these in braces: `{4, {0.5, 2}, @x.npy}`.
Result<Value> parseValue(std::string_view text);

/// "{{1, 2}, {3, n}}" or "1, 2, 3", taken apart.
struct ValueList {
    std::vector<std::uint64_t> shape; ///< One axis, unless all lists at each depth are equally long.
    std::vector<std::string> texts;
};

Result<ValueList> parseValueList(std::string_view text);

} // namespace wd
