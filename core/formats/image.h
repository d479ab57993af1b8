#pragma once

#include "formats/data_file.h"

namespace wd {

/// Opens a picture as rows by columns by channels, of u8 or u16. A grey one has no axis of channels. A photo is
/// turned upright, as its EXIF data says. `channels` may be 0 for the file's own.
Result<std::unique_ptr<DataReader>> openImage(const std::string& path, int channels);

/// Writes a PNG or a JPEG; docs/data.md has the rules for depth and scale. Returns which scale was used, as text
/// to follow the file's name, or nothing where the pixels are the buffer's own values. Throws a Failure.
std::string writeImage(std::ostream& stream, bool isPng, const BufferInfo& info, const ChunkSource& source);

} // namespace wd
