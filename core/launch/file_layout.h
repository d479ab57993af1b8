#pragma once

// These functions decide how the array in a file is laid out in a buffer. docs/data.md has the rules.

#include "buffers/values.h"
#include "formats/data_file.h"

namespace wd {

struct FileLayout {
    BufferInfo info;
    std::vector<std::uint64_t> cellShape; ///< This leaves out the axis that runs through one struct, if there is one.
    std::vector<StridedAxis> view; ///< This goes in ReadOptions. It is empty where the file's bytes stay in order.
    Findings findings;
};

/// Lays out the array `own` of a file in the given order, or else in its own. `components` is the number of scalars
/// in the struct or vector that the kernel takes: an axis of that size becomes the one that varies fastest.
FileLayout layOutFile(const std::string& path, const BufferInfo& own, std::uint64_t components,
                      std::optional<bool> columnMajor);
/// Lays out a file's array in the order of `model`, where it has the same shape. Equal places in memory then have
/// equal indices.
FileLayout layOutFileLike(const std::string& path, BufferInfo own, const BufferInfo& model);

/// Tells whether both shapes describe the same bytes, if one is row-major and the other column-major.
bool areReversed(const std::vector<std::uint64_t>& one, const std::vector<std::uint64_t>& other);
/// Returns a buffer of the same cells in the given order.
BufferInfo withOrder(BufferInfo info, bool columnMajor);

/// Returns a note that tells the user how data was laid out.
Finding layoutNote(std::string message, std::string fix, Location where);

} // namespace wd
