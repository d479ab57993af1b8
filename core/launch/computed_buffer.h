#pragma once

#include "launch/run_plan.h"

namespace wd {

/// The names that a buffer's formula has beside the constants.
bool isIndexName(std::string_view name);

/// Reads a part of the input of one of PlannedBuffer::sources.
using SourceReader = std::function<Result<Bytes>(BufferId id, std::uint64_t offsetBytes, std::uint64_t sizeBytes)>;

/// The bytes of a buffer whose recipe is a ComputedBuffer, to be read in whole cells. `buffer` must outlive it.
Result<std::unique_ptr<DataReader>> computeBuffer(const PlannedBuffer& buffer, SourceReader readSource);

} // namespace wd
