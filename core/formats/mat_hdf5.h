#pragma once

#include "formats/data_file.h"

namespace wd {

/// Reads an array of a v7.3 MAT-file, which is an HDF5 file. matio 1.5.23 cannot: it drops the last letter of a class
/// name that has no NUL after it, which is how hdf5storage writes them. One thread at a time may call this.
/// Throws a Failure.
std::pair<BufferInfo, Bytes> readHdf5Mat(const std::string& path, const std::string& name, bool withData);

} // namespace wd
