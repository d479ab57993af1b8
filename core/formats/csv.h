#pragma once

#include "formats/data_file.h"
#include "os/files.h"

namespace wd {

/// Reads a table of numbers as people and spreadsheets save one; docs/data.md has the rules.
/// `cell` gives the element type, and any fields that the values of a row go through in turn.
Result<std::unique_ptr<DataReader>> readCsv(const TextFile& file, const BufferInfo& cell);

/// The last axis goes along each row. A vector has a row for each cell, under the names of any fields. Throws a
/// Failure.
void writeCsv(std::ostream& stream, const BufferInfo& info, const ChunkSource& source);

} // namespace wd
