#include "buffers/colour_map.h"

#include <algorithm>
#include <cmath>

namespace wd {
namespace {

constexpr Pixel kOpaque = 0xff000000;

std::span<const Pixel> stopsOf(ColourMap map) {
    static constexpr Pixel kSea[]{0x1a1043, 0x2b4a8b, 0x1f86a0, 0x3fb88a, 0xa8d957, 0xfff2a0};
    static constexpr Pixel kHeat[]{0x0b0710, 0x5a1446, 0xb5302f, 0xef7d1a, 0xfccf4f, 0xfffbe0};
    static constexpr Pixel kGrey[]{0x000000, 0xffffff};
    static constexpr Pixel kDiverging[]{0x1f4e9c, 0x79a9d6, 0xf5f5f5, 0xee9270, 0xa81c26};
    // Okabe and Ito's colours.
    static constexpr Pixel kCategories[]{0xe69f00, 0x56b4e9, 0x009e73, 0xf0e442, 0x0072b2, 0xd55e00, 0xcc79a7};
    return std::array<std::span<const Pixel>, 5>{kSea, kHeat, kGrey, kDiverging, kCategories}.at(
        static_cast<std::size_t>(map));
}

const std::array<Pixel, 256>& levelsOf(ColourMap map) {
    static const auto kLevels = [] {
        std::array<std::array<Pixel, 256>, 5> levels{};
        for (std::size_t i = 0; i < levels.size(); ++i)
            for (std::size_t level = 0; level < levels[i].size(); ++level)
                levels[i][level] = colourAt(static_cast<ColourMap>(i), static_cast<double>(level) / 255);
        return levels;
    }();
    return kLevels.at(static_cast<std::size_t>(map));
}

Pixel specialPixel(double value) {
    return std::isnan(value) ? kNaNPixel : value > 0 ? kInfinityPixel : kMinusInfinityPixel;
}

} // namespace

Palette picturePalette(ColourMap map, const Statistics& statistics, ScalarType type, std::uint64_t channels) {
    const double low = statistics.minimum;
    const double high = statistics.maximum;
    if (channels > 1 && low >= 0 && (high <= 1 || type == ScalarType::U8))
        return {map, 0, type == ScalarType::U8 ? 255.0 : 1.0};
    if (map == ColourMap::Diverging && low < 0 && high > 0) return {map, std::min(low, -high), std::max(-low, high)};
    return {map, low, high};
}

Pixel colourAt(ColourMap map, double fraction) {
    const std::span<const Pixel> stops = stopsOf(map);
    const double position = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    Pixel pixel = kOpaque;
    for (const int shift : {0, 8, 16})
        pixel |=
            static_cast<Pixel>(std::lround(std::lerp(stops[below] >> shift & 0xff, stops[below + 1] >> shift & 0xff,
                                                     position - static_cast<double>(below))))
            << shift;
    return pixel;
}

void paintTile(const Tile& tile, const Palette& palette, std::span<Pixel> pixels) {
    const std::array<Pixel, 256>& colours = levelsOf(palette.map);
    // Halved, so that the widest range of doubles does not overflow.
    const double scale = palette.high != palette.low ? 255 / (palette.high / 2 - palette.low / 2) : 0;
    const auto levelOf = [&](double value) {
        const double level = (value / 2 - palette.low / 2) * scale + 0.5;
        return level > 0 ? static_cast<Pixel>(std::min(level, 255.0)) : 0;
    };
    const std::span<const Pixel> stops = stopsOf(palette.map);
    std::ranges::fill(pixels, 0);
    for (std::size_t i = 0; i < std::min<std::size_t>(pixels.size(), tile.samples.size() / tile.channels); ++i) {
        const std::span<const double> cell = std::span(tile.samples).subspan(i * tile.channels, tile.channels);
        if (palette.isOverlay && (palette.map == ColourMap::Categories ? std::isnan(cell[0]) : cell[0] == 0)) continue;
        if (const auto special = std::ranges::find_if(cell, [](double value) { return !std::isfinite(value); });
            special != cell.end())
            pixels[i] = specialPixel(*special);
        else if (cell.size() > 1)
            pixels[i] = (cell.size() > 3 ? levelOf(cell[3]) << 24 : kOpaque) | levelOf(cell[0]) << 16 |
                        levelOf(cell[1]) << 8 | (cell.size() > 2 ? levelOf(cell[2]) : 0);
        else if (palette.map == ColourMap::Categories)
            pixels[i] =
                kOpaque |
                stops[static_cast<std::size_t>(std::fmod(std::abs(cell[0]), static_cast<double>(stops.size())))];
        else
            pixels[i] = colours[levelOf(cell[0])];
    }
}

} // namespace wd
