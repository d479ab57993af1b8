#pragma once

#include "buffers/colour_map.h"
#include "ui/buffers/buffer_selection.h"
#include "ui/session/run_controller.h"

#include <QImage>
#include <QTransform>

#include <deque>

class QPainter;

namespace wd::ui {

/// Draws a plane of any size. It fetches the visible tiles at the coarsest level that looks like the finest on the
/// screen, and draws its cached tiles until they arrive.
class TileLayer : public QObject {
    Q_OBJECT
public:
    TileLayer(RunController& runs, QObject* parent) : QObject(parent), m_runs(runs) {}

    void setSelection(const BufferSelection& selection);
    const BufferSelection& selection() const { return m_selection; }
    void setPalette(const Palette& palette) { m_palette = palette; }
    const Palette& palette() const { return m_palette; }

    /// `toScreen` maps cells, with x along a row.
    void paint(QPainter& painter, const QTransform& toScreen, const QRect& screen);
    /// Returns the channels of a cell, or nothing until its tile has arrived.
    std::span<const double> valuesAt(std::uint64_t row, std::uint64_t column) const;
    /// Returns whether the last paint had all its tiles.
    bool isComplete() const { return m_isComplete; }

signals:
    void changed();

private:
    struct Entry {
        Tile tile;
        std::uint64_t revision = 0;
        std::uint64_t lastPaint = 0;
        QImage image;
        std::optional<Palette> paintedWith;
    };

    void draw(QPainter& painter, const QTransform& toScreen, Entry& entry);
    void fetchNext();
    void forgetOldest();

    RunController& m_runs;
    BufferSelection m_selection;
    Palette m_palette;
    std::map<TileArea, Entry> m_tiles;
    std::uint64_t m_revision = 0;
    std::uint64_t m_paints = 0;
    std::deque<TileArea> m_missing; ///< The last paint lacked these tiles.
    std::optional<TileArea> m_fetching;
    bool m_isComplete = false;
};

} // namespace wd::ui
