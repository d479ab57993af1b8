#include "formats/image.h"

#include "buffers/statistics.h"
#include "formats/memory_reader.h"
#include "os/files.h"

#include <libexif/exif-data.h>
#include <spng.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <cmath>
#include <ostream>

namespace wd {
namespace {

constexpr std::uint64_t kMaxPixels = std::uint64_t{1} << 28;
constexpr std::uint64_t kMaxJpegSide = 65535;
constexpr int kJpegQuality = 95;

[[noreturn]] void rejectImage(const std::string& path, const char* why = stbi_failure_reason()) {
    raise(Code::BadData,
          fmt::format("{} is not a PNG, JPEG, BMP or binary PGM or PPM image that can be read ({}).", path, why),
          "Save it again as PNG.", {path});
}

void checkSize(std::uint64_t height, std::uint64_t width, std::uint64_t longestSide) {
    if (saturatingProduct(height, width) > kMaxPixels || std::max(height, width) > longestSide)
        raise(Code::Limit, fmt::format("An image of {} by {} pixels is too large.", width, height), "Use a .npy file.");
}

/// Returns null for a picture with no EXIF data. libexif finds that of a JPEG itself, and libspng that of a PNG.
ExifData* readExif(const std::string& path) {
    if (extensionOf(path) != ".png") return exif_data_new_from_file(path.c_str());
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(0), spng_ctx_free);
    spng_exif chunk{};
    if (!file || !context || spng_set_png_file(context.get(), file.get()) != 0 ||
        spng_get_exif(context.get(), &chunk) != 0)
        return nullptr;
    const std::string data = std::string("Exif\0\0", 6) + std::string(chunk.data, chunk.length);
    return exif_data_new_from_data(reinterpret_cast<const unsigned char*>(data.data()),
                                   static_cast<unsigned>(data.size()));
}

/// The EXIF orientation, from 1 to 8, says how the stored rows and columns lie in the upright picture.
struct Orientation {
    explicit Orientation(const std::string& path) {
        const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(readExif(path), exif_data_unref);
        const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
        const int value =
            entry && entry->size >= 2 ? exif_get_short(entry->data, exif_data_get_byte_order(exif.get())) : 1;
        reversesRows = value == 3 || value == 4 || value == 6 || value == 7;
        reversesColumns = value == 2 || value == 3 || value == 7 || value == 8;
        transposes = value >= 5 && value <= 8;
    }

    bool reversesRows = false;
    bool reversesColumns = false;
    bool transposes = false;
};

/// stb makes up the pixels that a short BMP or PGM lacks, so this notes a read past the end. Only the reads into
/// stb's own buffer, which is the first that it names, may be short.
struct ImageStream {
    static int read(void* self, char* to, int size) {
        auto& [stream, stbBuffer, isCutOff] = *static_cast<ImageStream*>(self);
        if (!stbBuffer) stbBuffer = to;
        const auto count = static_cast<int>(stream.read(to, size).gcount());
        isCutOff |= count < (to == stbBuffer ? 1 : size);
        return count;
    }
    static void skip(void* self, int size) { static_cast<ImageStream*>(self)->file.seekg(size, std::ios::cur); }
    static int isAtEnd(void* self) { return static_cast<ImageStream*>(self)->file.peek() == EOF; }

    std::ifstream file;
    const char* buffer = nullptr;
    bool hasEndedEarly = false;
};

/// `info` describes the upright picture.
Bytes decode(const std::string& path, const BufferInfo& info, int channels, const Orientation& orientation) {
    ImageStream stream{require(openForReading(path))};
    const stbi_io_callbacks callbacks{ImageStream::read, ImageStream::skip, ImageStream::isAtEnd};
    int width = 0;
    int height = 0;
    int own = 0;
    const std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
        info.type == ScalarType::U16
            ? static_cast<void*>(stbi_load_16_from_callbacks(&callbacks, &stream, &width, &height, &own, channels))
            : stbi_load_from_callbacks(&callbacks, &stream, &width, &height, &own, channels),
        stbi_image_free);
    if (stream.hasEndedEarly) rejectImage(path, "it is cut off");
    if (!pixels) rejectImage(path);
    const auto pixelBytes = static_cast<std::int64_t>(channels * sizeOf(info.type));
    std::array axes{StridedAxis{static_cast<std::uint64_t>(height), width * pixelBytes},
                    StridedAxis{static_cast<std::uint64_t>(width), pixelBytes}};
    const auto* first = static_cast<const std::byte*>(pixels.get());
    const auto reverse = [&](StridedAxis& axis) {
        first += static_cast<std::int64_t>(axis.size - 1) * std::exchange(axis.strideBytes, -axis.strideBytes);
    };
    if (orientation.reversesRows) reverse(axes[0]);
    if (orientation.reversesColumns) reverse(axes[1]);
    if (orientation.transposes) std::swap(axes[0], axes[1]);
    if (axes[0].size != info.shape[0] || axes[1].size != info.shape[1]) rejectImage(path, "it is cut off");
    return gather(first, axes, static_cast<std::uint64_t>(pixelBytes));
}

/// Some releases of stb leave the samples of a 16-bit PGM or PPM big-endian, as the file has them.
bool leavesPgmBigEndian() {
    constexpr std::array<stbi_uc, 15> kOnePixel{'P', '5', ' ', '1', ' ', '1', ' ', '6', '5', '5', '3', '5', ' ', 0, 1};
    int ignored = 0;
    const std::unique_ptr<stbi_us, decltype(&stbi_image_free)> pixel(
        stbi_load_16_from_memory(kOnePixel.data(), kOnePixel.size(), &ignored, &ignored, &ignored, 0), stbi_image_free);
    return pixel && *pixel != 1;
}

/// The values that become black and white, and the number of the white level.
struct Scale {
    double black = 0;
    double white = 1;
    std::uint16_t whiteLevel = 0xff;

    std::uint16_t levelOf(double value) const {
        // Halving each term keeps the widest range of doubles finite.
        const double level = whiteLevel * ((value / 2 - black / 2) / (white / 2 - black / 2)) + 0.5;
        return level > 0 ? static_cast<std::uint16_t>(std::min<double>(level, whiteLevel)) : 0;
    }
};

/// Whether each value is one of the levels from 0 to 1, as in a picture that was converted to floats.
bool liesOnLevels(const Values& values, double whiteLevel) {
    for (std::uint64_t i = 0; i < values.size(); ++i)
        if (const double level = values[i] * whiteLevel; std::abs(level - std::round(level)) > whiteLevel * 0x1p-22)
            return false;
    return true;
}

Scale chooseScale(const BufferInfo& info, const Values& values, const Statistics& range) {
    // Rounding errors may take a value a little beyond 0 or 1. One within this much is clipped.
    constexpr double kOvershoot = 0.01;
    if (info.isUniform() && info.type == ScalarType::U8) return {0, 0xff};
    if (info.isUniform() && info.type == ScalarType::U16) return {0, 0xffff, 0xffff};
    const double allowed = range.maximum > kOvershoot ? kOvershoot : 0;
    if (range.minimum >= -std::min(allowed, kOvershoot * range.maximum) && range.maximum <= 1 + allowed) {
        const bool isDeep = liesOnLevels(values, 0xffff) && !liesOnLevels(values, 0xff);
        return {0, 1, isDeep ? std::uint16_t{0xffff} : std::uint16_t{0xff}};
    }
    if (range.minimum == range.maximum) return {std::min(0.0, 2 * range.minimum), std::max(0.0, 2 * range.minimum)};
    const bool isDeep = info.isUniform() && !isFloat(info.type) && range.maximum - range.minimum > 0xff;
    return {range.minimum, range.maximum, isDeep ? std::uint16_t{0xffff} : std::uint16_t{0xff}};
}

void encodePng(std::ostream& stream, const Plane& plane, std::uint8_t bits, const Bytes& pixels) {
    constexpr std::array<std::uint8_t, 4> kColourTypes{SPNG_COLOR_TYPE_GRAYSCALE, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA,
                                                       SPNG_COLOR_TYPE_TRUECOLOR, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    spng_ihdr header{static_cast<std::uint32_t>(plane.columns.size), static_cast<std::uint32_t>(plane.rows.size), bits,
                     kColourTypes.at(plane.channels.size - 1)};
    const auto put = [](spng_ctx*, void* to, void* data, std::size_t size) {
        static_cast<std::ostream*>(to)->write(static_cast<const char*>(data), static_cast<std::streamsize>(size));
        return 0;
    };
    if (!context || spng_set_png_stream(context.get(), put, &stream) != 0 ||
        spng_set_ihdr(context.get(), &header) != 0 ||
        spng_encode_image(context.get(), pixels.data(), pixels.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE) != 0)
        throw std::bad_alloc();
}

void encodeJpeg(std::ostream& stream, const Plane& plane, const Bytes& pixels) {
    const auto put = [](void* to, void* data, int size) {
        static_cast<std::ostream*>(to)->write(static_cast<const char*>(data), size);
    };
    if (stbi_write_jpg_to_func(put, &stream, static_cast<int>(plane.columns.size), static_cast<int>(plane.rows.size),
                               static_cast<int>(plane.channels.size), pixels.data(), kJpegQuality) == 0)
        throw std::bad_alloc();
}

} // namespace

Result<std::unique_ptr<DataReader>> openImage(const std::string& path, int channels) {
    return attempt([&]() -> std::unique_ptr<DataReader> {
        int width = 0;
        int height = 0;
        int own = 0;
        if (stbi_info(path.c_str(), &width, &height, &own) == 0) rejectImage(path);
        if (channels == 0) channels = own;
        // A BMP that is stored from the top down has a negative height.
        BufferInfo info{
            stbi_is_16_bit(path.c_str()) != 0 ? ScalarType::U16 : ScalarType::U8,
            {static_cast<std::uint64_t>(std::abs(std::int64_t{height})), static_cast<std::uint64_t>(width)}};
        checkSize(info.shape[0], info.shape[1], kMaxPixels);
        const Orientation orientation(path);
        if (orientation.transposes) std::swap(info.shape[0], info.shape[1]);
        if (channels > 1) info.shape.push_back(static_cast<std::uint64_t>(channels));
        const bool isDeepPgm = info.type == ScalarType::U16 && extensionOf(path) != ".png";
        if (isDeepPgm && channels != own) rejectImage(path, "at 16 bits, its number of channels cannot be changed");
        return std::make_unique<MemoryReader>(info, [=] {
            Bytes bytes = decode(path, info, channels, orientation);
            if (isDeepPgm && leavesPgmBigEndian())
                for (std::size_t at = 0; at < bytes.size(); at += 2) std::swap(bytes[at], bytes[at + 1]);
            return bytes;
        });
    });
}

std::string writeImage(std::ostream& stream, bool isPng, const BufferInfo& info, const ChunkSource& source) {
    const Result<Plane> plane = planeOf(info, {}, Folding::Image);
    if (info.cellShape().size() < 2 || info.valueCount() == 0 || !plane || plane->valueCount() != info.valueCount() ||
        plane->channels.size > 4)
        raise(Code::FileUnwritable, fmt::format("A buffer of {} is not an image.", toText(info)),
              "Give it rows and columns, with at most 4 values for each pixel, or save it as .npy.");
    checkSize(plane->rows.size, plane->columns.size, isPng ? kMaxPixels / 64 : kMaxJpegSide);
    const Bytes bytes = readAll(info, source);
    const Values values(info, bytes);
    const Statistics range = summarize(values, values);
    Scale scale = chooseScale(info, values, range);
    if (!isPng) scale.whiteLevel = 0xff;

    const std::uint8_t levelBytes = scale.whiteLevel == 0xff ? 1 : 2;
    Bytes pixels(values.size() * levelBytes);
    std::byte* next = pixels.data();
    for (Plane::Place at; at.row < plane->rows.size; ++at.row)
        for (at.column = 0; at.column < plane->columns.size; ++at.column)
            for (at.channel = 0; at.channel < plane->channels.size; ++at.channel, next += levelBytes)
                storeBits(next, scale.levelOf(values[plane->valueAt(at)]), levelBytes);
    if (isPng)
        encodePng(stream, *plane, 8 * levelBytes, pixels);
    else
        encodeJpeg(stream, *plane, pixels);

    const bool dropsAlpha = !isPng && plane->channels.size % 2 == 0;
    if (scale.black == 0 && scale.white == scale.whiteLevel && !isFloat(info.type) && !dropsAlpha) return {};
    return fmt::format(
        "has {} bits, with {:.7g} as black and {:.7g} as white.{}{}{}", 8 * levelBytes, scale.black, scale.white,
        range.minimum < scale.black || range.maximum > scale.white || range.infinityCount > 0
            ? " The values beyond them are clipped."
            : "",
        range.nanCount > 0 ? " NaN is black." : "", dropsAlpha ? " A JPEG leaves out the last channel." : "");
}

} // namespace wd
