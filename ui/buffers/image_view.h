#pragma once

#include "buffers/statistics.h"
#include "ui/buffers/tile_layer.h"

#include <QWidget>

namespace wd::ui {

/// Shows a plane as a picture with a legend. The user can drag it, and zoom in until the cells show their numbers.
class ImageView : public QWidget {
    Q_OBJECT
public:
    /// A camera says which part of the plane is visible.
    struct Camera {
        QPointF centre;   ///< The unit is one cell.
        double scale = 0; ///< This counts pixels per cell. 0 fits the whole plane.
    };

    explicit ImageView(RunController& runs, QWidget* parent = nullptr);

    /// A plane of the same size keeps the camera.
    void setSelection(const BufferSelection& selection);
    void setColours(const Palette& palette, const Statistics& statistics);
    /// Draws a plane of the same size over the picture. An empty selection removes the overlay.
    void setOverlay(const BufferSelection& selection, const Palette& palette);
    /// Marks the value's cell, and zooms in until it can be read.
    void showValue(std::uint64_t value);
    const Camera& camera() const { return m_camera; }
    void setCamera(const Camera& camera);
    const TileLayer& picture() const { return *m_picture; }

signals:
    void moved();
    void valueChosen(quint64 value);
    void menuRequested(const QPoint& globalPoint);
    /// The text is like "x[2, 17] = 0.5", or empty when the pointer is on no cell.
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
