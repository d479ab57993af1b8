#pragma once

#include "buffers/statistics.h"
#include "ui/buffers/tile_layer.h"

#include <QWidget>

namespace wd::ui {

/// A plane as a picture that can be dragged, and zoomed down to numbered cells, with its legend.
class ImageView : public QWidget {
    Q_OBJECT
public:
    /// The part that is in sight.
    struct Camera {
        QPointF centre;   ///< In cells.
        double scale = 0; ///< Pixels for a cell; 0 fits the whole plane.
    };

    explicit ImageView(RunController& runs, QWidget* parent = nullptr);

    /// A plane of the same size keeps the camera.
    void setSelection(const BufferSelection& selection);
    void setColours(const Palette& palette, const Statistics& statistics);
    /// A plane of the same size that lies over the picture; an empty subject takes it away.
    void setOverlay(const BufferSelection& selection, const Palette& palette);
    /// Marks its cell, and comes close enough to read it.
    void showValue(std::uint64_t value);
    const Camera& camera() const { return m_camera; }
    void setCamera(const Camera& camera);
    const TileLayer& picture() const { return *m_picture; }

signals:
    void moved();
    void valueChosen(quint64 value);
    void menuRequested(const QPoint& globalPoint);
    /// "x[2, 17] = 0.5"; empty when the pointer is on no cell.
    void pointed(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    const Plane& plane() const { return m_picture->selection().plane; }
    QSizeF cells() const;
    QRect room() const;
    double fittingScale() const;
    double readableScale() const;
    QTransform toScreen() const;
    std::optional<Plane::Place> placeAt(const QPointF& point) const;
    void moveCamera(const Camera& camera);
    void zoom(double factor, const QPointF& around);
    void mark(Plane::Place place);
    void describe(std::optional<Plane::Place> place);
    void paintNumbers(QPainter& painter);
    void paintRulers(QPainter& painter) const;
    void paintLegend(QPainter& painter) const;

    RunController& m_runs;
    TileLayer* m_picture;
    TileLayer* m_overlay;
    Statistics m_statistics;
    Camera m_camera;
    std::optional<Plane::Place> m_marked;
    std::optional<Plane::Place> m_pointed;
    bool m_isDescribing = false;
    QPointF m_dragged;
};

} // namespace wd::ui
