#pragma once

#include "launch/run_plan.h"

namespace wd {

/// Tells whether a buffer's formula has this name built in.
bool isIndexName(std::string_view name);

/// Reads a part of the input of one of PlannedBuffer::sources.
using SourceReader = std::function<Result<Bytes>(BufferId id, std::uint64_t offsetBytes, std::uint64_t sizeBytes)>;

/// Returns a reader of a buffer whose recipe is a ComputedBuffer. Read whole cells. `buffer` must outlive the reader.
Result<std::unique_ptr<DataReader>> computeBuffer(const PlannedBuffer& buffer, SourceReader readSource);

} // namespace wd
