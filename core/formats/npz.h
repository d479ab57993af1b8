#pragma once

#include "formats/data_file.h"

namespace wd {

/// Opens one array of what numpy.savez or savez_compressed wrote. `name` may be empty where there is just one.
/// Throws a Failure.
std::unique_ptr<DataReader> openNpz(const std::string& path, const std::string& name, std::optional<ScalarType> wanted);

} // namespace wd
