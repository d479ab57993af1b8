#include "ui/buffers/tile_layer.h"

#include <QPainter>

namespace wd::ui {
namespace {

constexpr std::uint32_t kSide = 256;
constexpr std::size_t kMostCachedSamples = 8 << 20; ///< Each is a double, and at most one pixel.

TileArea areaAround(std::uint64_t row, std::uint64_t column, std::uint64_t rowStep, std::uint64_t columnStep) {
    return {row - row % (kSide * rowStep), column - column % (kSide * columnStep), kSide, kSide, rowStep, columnStep};
}

QRectF cellsOf(const TileArea& area) {
    const auto real = [](std::uint64_t cells) { return static_cast<double>(cells); };
    return {real(area.left), real(area.top), real(area.width * area.columnStep), real(area.height * area.rowStep)};
}

} // namespace

void TileLayer::setSelection(const BufferSelection& selection) {
    const auto kindOf = [](const BufferSelection& each) {
        return std::tie(each.label, each.isDifference, each.plane.rows.size, each.plane.columns.size,
                        each.plane.channels.size);
    };
    if (kindOf(selection) != kindOf(m_selection)) m_tiles.clear();
    m_selection = selection;
    ++m_revision;
    m_missing.clear();
    m_fetching.reset();
    m_isComplete = false;
}

void TileLayer::paint(QPainter& painter, const QTransform& toScreen, const QRect& screen) {
    const Plane& plane = m_selection.plane;
    const QRectF whole(0, 0, static_cast<double>(plane.columns.size), static_cast<double>(plane.rows.size));
    const QRectF seen = toScreen.inverted().mapRect(QRectF(screen)) & whole;
    ++m_paints;
    m_missing.clear();
    m_isComplete = true;
    if (seen.isEmpty()) return;
    const auto stepFor = [&](double scale) {
        return std::bit_ceil(
            static_cast<std::uint64_t>(std::max(1.0, 1 / (scale * painter.device()->devicePixelRatioF()))));
    };
    const std::uint64_t rowStep = stepFor(toScreen.m22());
    const std::uint64_t columnStep = stepFor(toScreen.m11());

    std::vector<Entry*> wanted;
    QRegion gaps;
    const TileArea first = areaAround(static_cast<std::uint64_t>(seen.top()), static_cast<std::uint64_t>(seen.left()),
                                      rowStep, columnStep);
    for (TileArea area = first; static_cast<double>(area.top) < seen.bottom(); area.top += kSide * rowStep)
        for (area.left = first.left; static_cast<double>(area.left) < seen.right(); area.left += kSide * columnStep) {
            const auto found = m_tiles.find(area);
            if (found != m_tiles.end())
                wanted.push_back(&found->second);
            else
                gaps += (toScreen.mapRect(cellsOf(area)) & screen).toAlignedRect();
            if (found != m_tiles.end() && found->second.revision == m_revision) continue;
            m_isComplete = false;
            if (area != m_fetching) m_missing.push_back(area);
        }
    if (m_isComplete) std::erase_if(m_tiles, [&](const auto& entry) { return entry.second.revision != m_revision; });

    painter.save();
    painter.setClipRect(toScreen.mapRect(seen), Qt::IntersectClip);
    for (Entry* entry : wanted) draw(painter, toScreen, *entry);
    if (!gaps.isEmpty()) {
        painter.setClipRegion(gaps, Qt::IntersectClip);
        std::vector<Entry*> others;
        for (auto& [area, entry] : m_tiles)
            if (area.columnStep != columnStep && cellsOf(area).intersects(seen)) others.push_back(&entry);
        std::ranges::sort(others, std::greater(), [](const Entry* entry) { return entry->tile.area.columnStep; });
        for (Entry* entry : others) draw(painter, toScreen, *entry);
    }
    painter.restore();
    if (!m_fetching) fetchNext();
}

void TileLayer::draw(QPainter& painter, const QTransform& toScreen, Entry& entry) {
    const TileArea& area = entry.tile.area;
    entry.lastPaint = m_paints;
    if (entry.tile.samples.empty()) return;
    // An old tile keeps its colours, since the range may already be that of the new ones.
    if (!entry.paintedWith ||
        (entry.paintedWith != m_palette && (entry.revision == m_revision || entry.paintedWith->map != m_palette.map))) {
        entry.image = QImage(static_cast<int>(area.width), static_cast<int>(area.height), QImage::Format_ARGB32);
        paintTile(entry.tile, m_palette,
                  {reinterpret_cast<Pixel*>(entry.image.bits()), std::size_t{area.width} * area.height});
        entry.paintedWith = m_palette;
    }
    // Only the visible samples are drawn, because Qt cannot scale a whole tile a thousandfold.
    const QRectF cells = cellsOf(area);
    const QTransform fromSamples =
        QTransform::fromScale(static_cast<double>(area.columnStep), static_cast<double>(area.rowStep)) *
        QTransform::fromTranslate(cells.left(), cells.top()) * toScreen;
    const QRect part =
        (fromSamples.inverted().mapRect(painter.clipBoundingRect()) & QRectF(entry.image.rect())).toAlignedRect();
    if (!part.isEmpty()) painter.drawImage(fromSamples.mapRect(QRectF(part)), entry.image, part);
}

std::span<const double> TileLayer::valuesAt(std::uint64_t row, std::uint64_t column) const {
    const auto found = m_tiles.find(areaAround(row, column, 1, 1));
    if (found == m_tiles.end()) return {};
    const Tile& tile = found->second.tile;
    const std::uint64_t first = ((row - tile.area.top) * tile.area.width + column - tile.area.left) * tile.channels;
    return first < tile.samples.size() ? std::span(tile.samples).subspan(first, tile.channels)
                                       : std::span<const double>();
}

void TileLayer::fetchNext() {
    m_fetching.reset();
    if (m_missing.empty()) return;
    const TileArea area = m_fetching.emplace(m_missing.front());
    m_missing.pop_front();
    const bool keepsPeaks = m_selection.isDifference || m_palette.isOverlay || m_palette.map == ColourMap::Categories;
    const worker::ReadTile request{m_selection.of, m_selection.isDifference, m_selection.plane, area,
                                   keepsPeaks ? Reduction::Maximum : Reduction::Mean};
    m_runs.ask(this, request, [this, area, revision = m_revision](const Result<Tile>& tile) {
        if (revision != m_revision) return;
        m_tiles[area] = {tile.value_or(Tile{}), revision, m_paints};
        forgetOldest();
        fetchNext();
        emit changed();
    });
}

void TileLayer::forgetOldest() {
    const std::size_t most = kMostCachedSamples / (std::size_t{kSide} * kSide * m_selection.plane.channels.size);
    while (m_tiles.size() > most) {
        const auto oldest =
            std::ranges::min_element(m_tiles, {}, [](const auto& entry) { return entry.second.lastPaint; });
        if (oldest->second.lastPaint == m_paints) return;
        m_tiles.erase(oldest);
    }
}

} // namespace wd::ui
