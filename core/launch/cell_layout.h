#pragma once

#include "buffers/buffer_info.h"
#include "source/c_type.h"

namespace wd {

/// Describes a buffer of `shape` objects of a type. An array's own sizes follow the shape, and a struct's members
/// become fields. Returns nothing for a type that has no size.
std::optional<BufferInfo> layOutBuffer(const CType& type, std::vector<std::uint64_t> shape, bool columnMajor = false);

/// Gives a buffer of scalars the members of `type` as its fields, where its fastest axis is one such struct.
void nameFields(BufferInfo& info, const CType& type);

/// Returns the type that a pointer among the fields of `type` points to, or null if there is no such pointer.
const CType* pointeeAt(const CType& type, std::uint64_t offsetBytes);

} // namespace wd
