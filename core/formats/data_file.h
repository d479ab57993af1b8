#pragma once

#include "buffers/buffer_info.h"

#include <filesystem>
#include <functional>
#include <memory>

namespace wd {

/// Files move between the disk and the worker in pieces of this size, so that the client never holds a buffer.
constexpr std::uint64_t kChunkBytes = std::uint64_t{4} << 20;

/// An open data file. Its bytes come as the device wants them: little-endian, in the order that `info` says.
class DataReader {
public:
    virtual ~DataReader() = default;

    virtual const BufferInfo& info() const = 0;
    /// Returns the warnings about how the file was understood, such as a row that was skipped.
    virtual Findings findings() const { return {}; }
    /// Returns the next whole elements.
    virtual Result<Bytes> read(std::uint64_t sizeBytes) = 0;
};

/// The files that can be read, for a file dialog's filter.
constexpr const char* kDataFilePatterns =
    "*.npy *.npz *.mat *.csv *.tsv *.txt *.dat *.png *.jpg *.jpeg *.bmp *.pgm *.ppm *.bin *.raw";

/// Returns "x.mat" for "x.mat:NAME", which names one array in the file. The same goes for "x.npz:NAME".
std::filesystem::path fileOf(const std::filesystem::path& path);

struct StridedAxis {
    std::uint64_t size = 1;
    std::int64_t strideBytes = 0;

    bool operator==(const StridedAxis&) const = default;
};

/// The options give what a file does not say itself.
struct ReadOptions {
    int channels = 0;               ///< With 0, an image has the channels of `cell`, or else its own.
    bool converts = false;          ///< Its elements are converted to the type wanted.
    std::optional<BufferInfo> cell; ///< A buffer with the fields that a row of a table, or a pixel, should have.
    /// Where this is not empty, the elements come in the row-major order of this view, which must cover them all.
    std::vector<StridedAxis> view;

    bool operator==(const ReadOptions&) const = default;
};

/// `wanted` is the element type for a format that has none of its own. A format that has one is converted only
/// where the options say so.
Result<std::unique_ptr<DataReader>> openDataFile(const std::filesystem::path& path, std::optional<ScalarType> wanted,
                                                 const ReadOptions& options = {});

/// A path that could mean several arrays is continued by one of `names`, after `prefix`.
struct ArrayChoice {
    std::string prefix; ///< Examples are "x.npz:" and "x.mat:STRUCT.".
    std::vector<std::string> names;
};

/// Returns no names if the path means one array, or if the file cannot be read.
ArrayChoice arrayChoiceIn(const std::filesystem::path& path);

/// Remembers its answer until the file changes, since some formats must be read whole for it.
/// The reader's warnings are added to `findings`.
Result<BufferInfo> describeDataFile(const std::filesystem::path& path, std::optional<ScalarType> wanted,
                                    const ReadOptions& options = {}, Findings* findings = nullptr);
/// Whether it is bare elements, with no type or shape.
bool isRawFile(const std::filesystem::path& path);
bool isImageFile(const std::filesystem::path& path);
bool isTableFile(const std::filesystem::path& path);
/// Whether it is a .npy, .npz or .mat file, which says its own type, shape and order.
bool isArrayFile(const std::filesystem::path& path);

using ChunkSource = std::function<Result<Bytes>(std::uint64_t offsetBytes, std::uint64_t sizeBytes)>;

enum class MatVersion : std::uint8_t {
    V5, ///< For up to 2 GiB; a larger buffer is written as the other.
    V73,
};

/// The extension chooses the format. A .mat file's variable is named like the file, or as in "x.mat:NAME".
/// Returns a note where the file holds other numbers than the buffer, such as the scale of a picture.
Result<Findings> writeDataFile(const std::filesystem::path& path, const BufferInfo& info, const ChunkSource& source,
                               MatVersion version = MatVersion::V5);

// The formats share the functions below, which throw a Failure.

/// Returns which of a file's arrays `name` means. It may be empty where there is just one. `prefix` is what comes
/// before a name: "x.npz:" or "x.mat:STRUCT.".
std::string chooseArray(const std::string& prefix, std::span<const std::string> names, const std::string& name);

/// Copies the cells of a strided view, which starts at `first`, into row-major order.
Bytes gather(const std::byte* first, std::span<const StridedAxis> axes, std::uint64_t cellBytes);

Bytes readAll(const BufferInfo& info, const ChunkSource& source);

} // namespace wd
