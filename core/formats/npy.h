#pragma once

// NumPy's .npy, versions 1 to 3. NumPy has no bfloat16: it is written as uint16, and read from that or from the
// two-byte void that ml_dtypes saves.

#include "formats/data_file.h"

#include <istream>

namespace wd {

/// `sizeBytes` is the size of the whole stream.
Result<std::unique_ptr<DataReader>> openNpy(std::unique_ptr<std::istream> stream, std::uint64_t sizeBytes,
                                            const std::string& name, std::optional<ScalarType> wanted);

/// Returns all that comes before the data.
std::string npyHeader(const BufferInfo& info);

} // namespace wd
