#include "ui/buffers/image_view.h"

#include "ui/common/qt_text.h"
#include "ui/common/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace wd::ui {
namespace {

constexpr double kZoomStep = 1.4;
constexpr double kThinnestPixels = 16; ///< A long thin plane is stretched until it can be seen.

QPointF cornerOf(Plane::Place place) {
    return {static_cast<double>(place.column), static_cast<double>(place.row)};
}

} // namespace

ImageView::ImageView(RunController& runs, QWidget* parent)
    : QWidget(parent), m_runs(runs), m_picture(new TileLayer(runs, this)), m_overlay(new TileLayer(runs, this)) {
    setObjectName("bufferImage");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("Buffer as an image"));
    setAccessibleDescription(tr("Plus and minus zoom, 0 fits the picture, and the arrows move from cell to cell."));
    for (const TileLayer* layer : {m_picture, m_overlay})
        connect(layer, &TileLayer::changed, this, qOverload<>(&QWidget::update));
}

void ImageView::setSelection(const BufferSelection& selection) {
    const QSizeF before = cells();
    m_picture->setSelection(selection);
    if (cells() != before) {
        m_camera = {};
        m_marked.reset();
    }
    m_pointed.reset();
    m_isDescribing = false;
    update();
}

void ImageView::setColours(const Palette& palette, const Statistics& statistics) {
    m_picture->setPalette(palette);
    m_statistics = statistics;
    update();
}

void ImageView::setOverlay(const BufferSelection& selection, const Palette& palette) {
    m_overlay->setSelection(selection);
    m_overlay->setPalette(palette);
    update();
}

QSizeF ImageView::cells() const {
    return {static_cast<double>(plane().columns.size), static_cast<double>(plane().rows.size)};
}

QRect ImageView::room() const {
    const int letter = fontMetrics().horizontalAdvance('0');
    const auto digits = static_cast<int>(std::to_string(plane().rows.indexAt(plane().rows.size)).size());
    return rect().adjusted((digits + 1) * letter, fontMetrics().height(), -11 * letter, -1);
}

double ImageView::fittingScale() const {
    return std::max(1e-9, std::min(room().width() / std::max(cells().width(), 1.0),
                                   room().height() / std::max(cells().height(), 1.0)));
}

double ImageView::readableScale() const {
    const int letters =
        m_picture->selection().info.type == ScalarType::U8 && m_picture->selection().info.isUniform() ? 4 : 7;
    return std::max<double>(letters * fontMetrics().horizontalAdvance('0'),
                            static_cast<double>(plane().channels.size) * fontMetrics().height());
}

QTransform ImageView::toScreen() const {
    const double scale = std::max(m_camera.scale, fittingScale());
    const auto along = [&](double count, double centre, double first, double length) {
        const double stretched = std::max(scale, std::min(kThinnestPixels, length) / std::max(count, 1.0));
        const double half = length / 2 / stretched;
        return std::pair(stretched,
                         first + length / 2 -
                             stretched * (count <= 2 * half ? count / 2 : std::clamp(centre, half, count - half)));
    };
    const QRectF area = room();
    const auto [scaleX, left] = along(cells().width(), m_camera.centre.x(), area.left(), std::max(area.width(), 1.0));
    const auto [scaleY, top] = along(cells().height(), m_camera.centre.y(), area.top(), std::max(area.height(), 1.0));
    return {scaleX, 0, 0, scaleY, left, top};
}

std::optional<Plane::Place> ImageView::placeAt(const QPointF& point) const {
    const QPointF cell = toScreen().inverted().map(point);
    if (!QRectF(room()).contains(point) || cell.x() < 0 || cell.y() < 0) return std::nullopt;
    const Plane::Place place{static_cast<std::uint64_t>(cell.y()), static_cast<std::uint64_t>(cell.x())};
    return place.column < plane().columnsIn(place.row) ? std::optional(place) : std::nullopt;
}

void ImageView::setCamera(const Camera& camera) {
    m_camera = camera;
    update();
}

void ImageView::moveCamera(const Camera& camera) {
    setCamera(camera);
    m_camera.centre = toScreen().inverted().map(QRectF(room()).center());
    emit moved();
}

void ImageView::zoom(double factor, const QPointF& around) {
    const double scale = std::min(std::max(m_camera.scale, fittingScale()) * factor, 3 * readableScale());
    if (scale <= fittingScale()) return moveCamera({});
    moveCamera({toScreen().inverted().map(around) - (around - QRectF(room()).center()) / scale, scale});
}

void ImageView::showValue(std::uint64_t value) {
    m_marked = plane().placeOf(value);
    if (m_marked) moveCamera({cornerOf(*m_marked) + QPointF(0.5, 0.5), std::max(m_camera.scale, readableScale())});
}

void ImageView::mark(Plane::Place place) {
    m_marked = place;
    emit valueChosen(plane().valueAt(place));
    describe(place);
    update();
}

/// A sample on the screen may stand for many cells, so the one under the pointer is asked for.
void ImageView::describe(std::optional<Plane::Place> place) {
    if (std::exchange(m_pointed, place) == place) return;
    if (!place) emit pointed({});
    if (!place || std::exchange(m_isDescribing, true)) return;
    const auto channels = static_cast<std::uint32_t>(plane().channels.size);
    const worker::ReadTable request{
        m_picture->selection().of, plane(), {place->row, place->column * channels, 1, channels}};
    m_runs.ask(this, request, [this, place](const Result<std::vector<TableCell>>& values) {
        m_isDescribing = false;
        if (m_pointed != place) return describe(std::exchange(m_pointed, place));
        if (!values) return;
        const BufferSelection& selection = m_picture->selection();
        std::string index = selection.info.indexText(plane().valueAt(*place));
        if (values->size() > 1) index.resize(index.find(']') + 1); // It is the whole cell, not its first field.
        std::string text =
            fmt::format("{}{} = {}", selection.label, index,
                        join(*values, ", ", [](const TableCell& cell) { return toText(cell.type, cell.bits); }));
        if (selection.isDifference)
            text += ", against " +
                    join(*values, ", ", [](const TableCell& cell) { return toText(cell.otherType, cell.otherBits); });
        if (const std::span<const double> over = m_overlay->valuesAt(place->row, place->column); !over.empty())
            text += fmt::format("; {}: {}", m_overlay->selection().label, over.front());
        emit pointed(toQt(text));
    });
}

void ImageView::paintEvent(QPaintEvent*) {
    if (plane().valueCount() == 0 || room().isEmpty()) return;
    QPainter painter(this);
    paintRulers(painter);
    paintLegend(painter);
    painter.setClipRect(room());
    painter.fillRect(toScreen().mapRect(QRectF({}, cells())) & room(), palette().alternateBase());
    m_picture->paint(painter, toScreen(), room());
    painter.setOpacity(0.8);
    m_overlay->paint(painter, toScreen(), room());
    painter.setOpacity(1);
    if (toScreen().m11() >= readableScale()) paintNumbers(painter);
    if (!m_marked) return;
    const QRectF box = toScreen().mapRect(QRectF(cornerOf(*m_marked), QSizeF(1, 1)));
    for (const auto& [colour, margin] : {std::pair(Qt::black, 3), std::pair(Qt::white, 1)}) {
        painter.setPen(QPen(colour, 2));
        painter.drawRect(box.adjusted(-margin, -margin, margin, margin));
    }
}

void ImageView::paintNumbers(QPainter& painter) {
    const QTransform transform = toScreen();
    const QRectF seen = transform.inverted().mapRect(QRectF(room())) & QRectF({}, cells());
    const TileLayer& layer = m_overlay->selection().plane.valueCount() > 0 ? *m_overlay : *m_picture;
    const auto letters = static_cast<std::size_t>(transform.m11() / fontMetrics().horizontalAdvance('0'));
    for (auto row = static_cast<std::uint64_t>(seen.top()); static_cast<double>(row) < seen.bottom(); ++row)
        for (auto column = static_cast<std::uint64_t>(seen.left()); static_cast<double>(column) < seen.right();
             ++column) {
            const std::span<const double> values = layer.valuesAt(row, column);
            if (values.empty()) continue;
            Pixel pixel = 0;
            paintTile({{}, values.size(), {values.begin(), values.end()}}, layer.palette(), {&pixel, 1});
            const QRectF box = transform.mapRect(QRectF(cornerOf({row, column}), QSizeF(1, 1)));
            painter.setPen(QColor(128, 128, 128, 90));
            painter.drawRect(box);
            painter.setPen(qAlpha(pixel) < 128 ? palette().text().color() : qGray(pixel) > 120 ? Qt::black : Qt::white);
            const auto spell = [&](double value) {
                std::string text;
                for (int digits = 7; digits > 0 && (text.empty() || text.size() >= letters); --digits)
                    text = fmt::format("{:.{}g}", value, digits);
                return text;
            };
            painter.drawText(box, Qt::AlignCenter, toQt(join(values, "\n", spell)));
        }
}

void ImageView::paintRulers(QPainter& painter) const {
    const QTransform transform = toScreen();
    const QRectF seen = transform.inverted().mapRect(QRectF(room())) & QRectF({}, cells());
    const QRectF picture = transform.mapRect(seen);
    const auto ticks = [](double from, double to, double cellsApart, auto draw) {
        for (std::uint64_t apart = std::bit_ceil(static_cast<std::uint64_t>(std::ceil(cellsApart))),
                           cell = alignUp(static_cast<std::uint64_t>(std::llround(from)), apart);
             static_cast<double>(cell) + 0.5 <= to; cell += apart)
            draw(cell, static_cast<double>(cell) + 0.5);
    };
    const double line = fontMetrics().height();
    const double widest =
        fontMetrics().horizontalAdvance(QString::number(plane().columns.indexAt(plane().columns.size)) + "000");
    painter.setPen(theme().dim);
    ticks(seen.left(), seen.right(), widest / transform.m11(), [&](std::uint64_t column, double middle) {
        painter.drawText(QRectF(transform.map(QPointF(middle, 0)).x() - widest / 2, picture.top() - line, widest, line),
                         Qt::AlignCenter,
                         (plane().foldedCells > 0 ? "+" : "") + QString::number(plane().columns.indexAt(column)));
    });
    ticks(seen.top(), seen.bottom(), 2 * line / transform.m22(), [&](std::uint64_t row, double middle) {
        painter.drawText(QRectF(0, transform.map(QPointF(0, middle)).y() - line / 2, picture.left() - 4, line),
                         Qt::AlignRight | Qt::AlignVCenter, QString::number(plane().rows.indexAt(row)));
    });
}

void ImageView::paintLegend(QPainter& painter) const {
    const bool hasOverlay = m_overlay->selection().plane.valueCount() > 0;
    const Palette& colours = (hasOverlay ? m_overlay : m_picture)->palette();
    const int line = fontMetrics().height();
    const int left = qRound((toScreen().mapRect(QRectF({}, cells())) & room()).right()) + line / 2;
    QRect bar(left, room().top(), 2 * line / 3, room().height());
    const auto label = [&](const QRect& beside, int alignment, const QString& text) {
        painter.drawText(QRect(beside.right() + 5, beside.top(), width(), beside.height()), alignment, text);
    };
    painter.setPen(palette().windowText().color());
    for (const auto& [count, pixel, text] : {std::tuple(m_statistics.nanCount, kNaNPixel, "NaN"),
                                             std::tuple(m_statistics.infinityCount, kMinusInfinityPixel, "−∞"),
                                             std::tuple(m_statistics.infinityCount, kInfinityPixel, "+∞")}) {
        if (count == 0) continue;
        const QRect swatch(left, bar.bottom() - line + 2, bar.width(), line - 2);
        painter.fillRect(swatch, QColor::fromRgb(pixel));
        label(swatch, Qt::AlignVCenter, QString::fromUtf8(text));
        bar.setBottom(swatch.top() - 4);
    }
    if (colours.map == ColourMap::Categories) return;
    QLinearGradient gradient(bar.bottomLeft(), bar.topLeft());
    for (int step = 0; step <= 20; ++step)
        gradient.setColorAt(
            step / 20.0, QColor::fromRgb(colourAt(
                             plane().channels.size > 1 && !hasOverlay ? ColourMap::Grey : colours.map, step / 20.0)));
    painter.fillRect(bar, gradient);
    label(bar, Qt::AlignTop, QString::number(colours.high, 'g', 4));
    if (bar.height() > 4 * line)
        label(bar, Qt::AlignVCenter, QString::number(colours.low / 2 + colours.high / 2, 'g', 4));
    label(bar, Qt::AlignBottom, QString::number(colours.low, 'g', 4));
}

void ImageView::mousePressEvent(QMouseEvent* event) {
    m_dragged = event->position();
    if (const std::optional<Plane::Place> place = placeAt(event->position())) mark(*place);
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() != Qt::NoButton && m_camera.scale > 0)
        moveCamera(
            {m_camera.centre - (event->position() - std::exchange(m_dragged, event->position())) / m_camera.scale,
             m_camera.scale});
    describe(placeAt(event->position()));
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* event) {
    const std::optional<Plane::Place> place = placeAt(event->position());
    if (place && m_camera.scale == 0) return showValue(plane().valueAt(*place));
    moveCamera({});
}

void ImageView::wheelEvent(QWheelEvent* event) {
    zoom(std::pow(kZoomStep, event->angleDelta().y() / 120.0), event->position());
    describe(placeAt(event->position()));
}

void ImageView::keyPressEvent(QKeyEvent* event) {
    Plane::Place place = m_marked.value_or(Plane::Place{});
    const QPointF marked = toScreen().map(cornerOf(place) + QPointF(0.5, 0.5));
    const QPointF focus = m_marked && QRectF(room()).contains(marked) ? marked : QRectF(room()).center();
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal: return zoom(kZoomStep, focus);
    case Qt::Key_Minus: return zoom(1 / kZoomStep, focus);
    case Qt::Key_0:
    case Qt::Key_Home: return moveCamera({});
    case Qt::Key_Left: --place.column; break;
    case Qt::Key_Right: ++place.column; break;
    case Qt::Key_Up: --place.row; break;
    case Qt::Key_Down: ++place.row; break;
    default: return QWidget::keyPressEvent(event);
    }
    if (place.column >= plane().columnsIn(place.row)) return;
    mark(place);
    if (const QPointF middle = cornerOf(place) + QPointF(0.5, 0.5); !QRectF(room()).contains(toScreen().map(middle)))
        moveCamera({middle, m_camera.scale});
}

void ImageView::contextMenuEvent(QContextMenuEvent* event) {
    emit menuRequested(event->globalPos());
}

void ImageView::leaveEvent(QEvent*) {
    describe(std::nullopt);
}

} // namespace wd::ui
