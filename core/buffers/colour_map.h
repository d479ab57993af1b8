#pragma once

#include "buffers/statistics.h"
#include "buffers/tiles.h"

namespace wd {

/// 0xAARRGGBB
using Pixel = std::uint32_t;

/// The first three grow ever lighter, so that they read in grey and to colour-blind eyes.
enum class ColourMap : std::uint8_t {
    Sea,
    Heat,
    Grey,
    Diverging,  ///< Blue through white to red.
    Categories, ///< For whole numbers that only name something; it has no range.
};

constexpr Pixel kNaNPixel = 0xffff00c8;
constexpr Pixel kInfinityPixel = 0xff00ff00;
constexpr Pixel kMinusInfinityPixel = 0xff00ffff;

struct Palette {
    ColourMap map = ColourMap::Sea;
    double low = 0;
    double high = 1;
    bool isOverlay = false; ///< It lies over a picture, which shows through zeros, or in Categories through NaNs.

    bool operator==(const Palette&) const = default;
};

/// Returns the palette that suits a picture. Colour pictures get their usual range, and a diverging map is centred.
Palette picturePalette(ColourMap map, const Statistics& statistics, ScalarType type, std::uint64_t channels);

/// `fraction` goes from 0 to 1.
Pixel colourAt(ColourMap map, double fraction);

/// A pixel for each sample. Two to four channels are red, green, blue and alpha.
void paintTile(const Tile& tile, const Palette& palette, std::span<Pixel> pixels);

} // namespace wd
