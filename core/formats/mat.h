#pragma once

#include "formats/data_file.h"

namespace wd {

/// Opens one numeric or logical array of a MATLAB file, in its own column-major order. `variable` is "NAME" or
/// "STRUCT.FIELD". A part may be left out where there is just one to choose from. Throws a Failure.
std::unique_ptr<DataReader> readMat(const std::string& path, const std::string& variable);

/// A row-major buffer is rearranged, so that MATLAB's A(i, j) is its [i, j]; one of structs keeps its bytes, with
/// each struct a column. Halves become singles. `variable` is made a valid name. Throws a Failure.
void writeMat(std::ostream& stream, const std::string& variable, MatVersion version, const BufferInfo& info,
              const ChunkSource& source);

/// Returns whether the file can be read, and has no variable but those that writeMat() would make of these names.
bool matHoldsOnly(const std::string& path, std::span<const std::string> variables);

} // namespace wd
