#include "ui/buffers/buffer_table.h"

#include "ui/common/appearance.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QGridLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTableView>

namespace wd::ui {
namespace {

constexpr std::uint64_t kMostCopied = 1'000'000;

std::string tabulated(std::span<const TableCell> cells, std::size_t width, Notation notation, char decimalMark) {
    std::string text;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (cells[i].exists) text += toText(cells[i].type, cells[i].bits, notation);
        text += (i + 1) % width == 0 ? '\n' : '\t';
    }
    std::ranges::replace(text, '.', decimalMark);
    return text;
}

} // namespace

BufferTable::BufferTable(RunController& runs, QWidget* parent)
    : QWidget(parent), m_runs(runs), m_model(new BufferModel(runs, this)), m_view(new QTableView),
      m_bars{new QScrollBar(Qt::Vertical), new QScrollBar(Qt::Horizontal)} {
    m_view->setObjectName("bufferTable");
    m_view->setAccessibleName(tr("Buffer as a table"));
    m_view->setModel(m_model);
    m_view->setFont(codeFont());
    m_view->setWordWrap(false);
    m_view->setTabKeyNavigation(false);
    m_view->setSelectionMode(QAbstractItemView::ContiguousSelection);
    m_view->setVerticalScrollMode(QAbstractItemView::ScrollPerItem);
    m_view->setHorizontalScrollMode(QAbstractItemView::ScrollPerItem);
    m_view->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_view->setContextMenuPolicy(Qt::CustomContextMenu);
    m_view->installEventFilter(this);
    for (QHeaderView* header : {m_view->verticalHeader(), m_view->horizontalHeader()}) {
        header->setMinimumSectionSize(0);
        header->setHighlightSections(false); // It would ask every cell of a column whether it is selected.
    }
    setFocusProxy(m_view);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_view, 0, 0);
    layout->addWidget(m_bars[0], 0, 1);
    layout->addWidget(m_bars[1], 1, 0);
    for (QScrollBar* bar : m_bars) linkBars(bar);
    withAppearance(this, [this] { sizeCells(); });

    connect(m_model, &BufferModel::windowMoved, this, &BufferTable::followWindow);
    connect(m_view->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        if (const std::optional<std::uint64_t> value = m_model->valueAt(index); value && !m_isMoving)
            emit valueChosen(*value);
    });
    connect(m_view, &QWidget::customContextMenuRequested, this,
            [this](const QPoint& point) { emit menuRequested(m_view->viewport()->mapToGlobal(point)); });
}

QScrollBar* BufferTable::innerBar(Qt::Orientation orientation) const {
    return orientation == Qt::Vertical ? m_view->verticalScrollBar() : m_view->horizontalScrollBar();
}

void BufferTable::linkBars(QScrollBar* outer) {
    const Qt::Orientation orientation = outer->orientation();
    QScrollBar* inner = innerBar(orientation);
    connect(inner, &QScrollBar::rangeChanged, this, [=, this] { followInnerBar(outer); });
    connect(inner, &QScrollBar::valueChanged, this, [=, this] { followInnerBar(outer); });
    // The view is still at work when its own bar moves, so the window follows later.
    connect(
        inner, &QScrollBar::valueChanged, this,
        [=, this] {
            m_model->bringIntoWindow(orientation,
                                     m_model->windowStart(orientation) + static_cast<std::uint64_t>(inner->value()));
        },
        Qt::QueuedConnection);
    connect(outer, &QScrollBar::valueChanged, this, [=, this](int section) {
        m_model->bringIntoWindow(orientation, static_cast<std::uint64_t>(section));
        inner->setValue(static_cast<int>(static_cast<std::uint64_t>(section) - m_model->windowStart(orientation)));
    });
}

void BufferTable::followInnerBar(QScrollBar* outer) {
    const Qt::Orientation orientation = outer->orientation();
    const QScrollBar* inner = innerBar(orientation);
    const auto inWindow =
        static_cast<std::uint64_t>(orientation == Qt::Vertical ? m_model->rowCount() : m_model->columnCount());
    const auto past = [](std::uint64_t sections, int more) {
        return static_cast<int>(std::min<std::uint64_t>(sections + static_cast<std::uint64_t>(more), INT_MAX));
    };
    const QSignalBlocker quiet(outer);
    outer->setMaximum(past(m_model->sectionCount(orientation) - inWindow, inner->maximum()));
    outer->setPageStep(inner->pageStep());
    if (!m_isMoving) outer->setValue(past(m_model->windowStart(orientation), inner->value()));
    outer->setVisible(outer->maximum() > 0);
}

void BufferTable::followWindow(Qt::Orientation orientation, qint64 sections) {
    const QScopedValueRollback moving(m_isMoving, true);
    const auto back = [&](int section) {
        return static_cast<int>(std::clamp<qint64>(section - sections, -1, INT_MAX));
    };
    const int scrolled = back(innerBar(orientation)->value());
    const QModelIndex old = m_view->currentIndex();
    m_view->setAutoScroll(false);
    m_view->selectionModel()->setCurrentIndex(orientation == Qt::Vertical
                                                  ? m_model->index(back(old.row()), old.column())
                                                  : m_model->index(old.row(), back(old.column())),
                                              QItemSelectionModel::ClearAndSelect);
    m_view->setAutoScroll(true);
    innerBar(orientation)->setValue(scrolled);
}

void BufferTable::setSelection(const BufferSelection& selection) {
    m_model->setSelection(selection);
    sizeCells();
    for (QScrollBar* bar : m_bars) followInnerBar(bar);
}

void BufferTable::setNotation(Notation notation) {
    m_model->setNotation(notation);
    sizeCells();
}

void BufferTable::sizeCells() {
    const BufferSelection& selection = m_model->selection();
    std::vector<std::size_t> letters;
    for (const auto& [name, type, offsetBytes, pointeeBytes] : selection.info.cellFields()) {
        const std::size_t decimal = isFloat(type) ? 6 + 2 * sizeOf(type) : 2 + 5 * sizeOf(type) / 2;
        const std::size_t value =
            m_model->notation() == Notation::Decimal ? decimal : toText(type, 0, m_model->notation()).size();
        letters.push_back(std::max(value + (selection.isDifference ? 2 : 0),
                                   selection.plane.channels.size > 1 ? name.size() + 5 : 0));
    }
    const QFontMetrics metrics = m_view->fontMetrics();
    const auto widthOf = [&](std::size_t count) {
        return metrics.horizontalAdvance(QString(static_cast<qsizetype>(count), '0')) + 10;
    };
    const auto resize = [](QHeaderView* header, int pixels) {
        if (header->defaultSectionSize() != pixels) header->setDefaultSectionSize(pixels);
    };
    resize(m_view->horizontalHeader(), widthOf(std::ranges::max(letters)));
    // Each field of a struct gets a column of its own width.
    for (std::size_t i = 0; selection.plane.columns.size == 1 && letters.size() > 1 && i < letters.size(); ++i)
        m_view->setColumnWidth(static_cast<int>(i), widthOf(letters[i]));
    resize(m_view->verticalHeader(), metrics.height() + 5);
    m_view->verticalHeader()->setFixedWidth(
        widthOf(std::to_string(selection.plane.rows.indexAt(selection.plane.rows.size)).size()));
}

void BufferTable::showValue(std::uint64_t value) {
    const Plane& plane = m_model->selection().plane;
    const std::optional<Plane::Place> place = plane.placeOf(value);
    if (!place) return;
    const std::uint64_t column = place->column * plane.channels.size + place->channel;
    m_model->bringIntoWindow(Qt::Vertical, place->row);
    m_model->bringIntoWindow(Qt::Horizontal, column);
    const QModelIndex index = m_model->index(static_cast<int>(place->row - m_model->windowStart(Qt::Vertical)),
                                             static_cast<int>(column - m_model->windowStart(Qt::Horizontal)));
    m_view->selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
    m_view->scrollTo(index, QAbstractItemView::PositionAtCenter);
    for (QScrollBar* bar : m_bars) followInnerBar(bar);
}

void BufferTable::copy() {
    const QItemSelection selection = m_view->selectionModel()->selection();
    if (selection.isEmpty()) return;
    const QItemSelectionRange& range = selection.first();
    // All of the window's rows stand for all of the plane's.
    const auto extent = [&](Qt::Orientation orientation, int first, int count, int all) {
        return count == all ? std::pair(std::uint64_t{0}, m_model->sectionCount(orientation))
                            : std::pair(m_model->windowStart(orientation) + static_cast<std::uint64_t>(first),
                                        static_cast<std::uint64_t>(count));
    };
    const auto [top, height] = extent(Qt::Vertical, range.top(), range.height(), m_model->rowCount());
    const auto [left, width] = extent(Qt::Horizontal, range.left(), range.width(), m_model->columnCount());
    if (height * width > kMostCopied) {
        emit noted(tr("That is more than %1 values. Select fewer, or save the buffer.").arg(kMostCopied));
        return;
    }
    const worker::ReadTable request{m_model->selection().of,
                                    m_model->selection().plane,
                                    {top, left, static_cast<std::uint32_t>(height), static_cast<std::uint32_t>(width)}};
    m_runs.inspect(
        this,
        [request, notation = m_model->notation(), mark = QLocale().decimalPoint() == "," ? ',' : '.'](Player& player) {
            return player.buffers().inspect(request).map([&](const std::vector<TableCell>& cells) {
                return toQt(tabulated(cells, request.area.width, notation, mark));
            });
        },
        [this, count = height * width](const Result<QString>& text) {
            if (text) QApplication::clipboard()->setText(*text);
            emit noted(toQt(text ? fmt::format("Copied {}.", counted(count, "value")) : text.error().message));
        });
}

bool BufferTable::eventFilter(QObject*, QEvent* event) {
    if (event->type() != QEvent::KeyPress) return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    const Plane& plane = m_model->selection().plane;
    if (key->matches(QKeySequence::Copy))
        copy();
    else if (key->matches(QKeySequence::MoveToStartOfDocument))
        showValue(plane.first);
    else if (const std::uint64_t row = plane.rows.size - 1; key->matches(QKeySequence::MoveToEndOfDocument))
        showValue(plane.valueAt({row, plane.columnsIn(row) - 1, plane.channels.size - 1}));
    else
        return false;
    return true;
}

} // namespace wd::ui
