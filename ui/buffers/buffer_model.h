#pragma once

#include "ui/buffers/buffer_selection.h"
#include "ui/session/run_controller.h"

#include <QAbstractTableModel>
#include <QCache>

#include <deque>

namespace wd::ui {

/// Presents a plane as a table, and fetches in the background only the pages that views ask for. A view's headers keep
/// a record of each row and column, so the model covers a movable window of a large plane.
class BufferModel : public QAbstractTableModel {
    Q_OBJECT
public:
    /// This role is false while a cell still shows its value from the previous selection.
    static constexpr int kIsFreshRole = Qt::UserRole;

    explicit BufferModel(RunController& runs, QObject* parent = nullptr);

    void setSelection(const BufferSelection& selection);
    const BufferSelection& selection() const { return m_selection; }
    void setNotation(Notation notation);
    Notation notation() const { return m_notation; }
    void setEditable(bool isEditable) { m_isEditable = isEditable; }

    /// Counts the rows or columns of the whole plane.
    std::uint64_t sectionCount(Qt::Orientation orientation) const;
    /// Returns the plane's row or column at which the window starts.
    std::uint64_t windowStart(Qt::Orientation orientation) const {
        return orientation == Qt::Vertical ? m_top : m_left;
    }
    /// Moves the window, unless this row or column is well inside it.
    void bringIntoWindow(Qt::Orientation orientation, std::uint64_t section);
    std::optional<std::uint64_t> valueAt(const QModelIndex& index) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void windowMoved(Qt::Orientation orientation, qint64 sections);
    void valueTyped(quint64 value, const QString& text);

private:
    using PageKey = std::pair<quint64, quint64>;

    struct Page {
        std::vector<TableCell> cells;
        std::uint64_t revision = 0;
    };

    void want(PageKey key);
    void fetchNext();
    void announceAll();
    QString describe(std::uint64_t value, const TableCell& cell) const;

    RunController& m_runs;
    BufferSelection m_selection;
    Notation m_notation = Notation::Decimal;
    bool m_isEditable = false;
    std::uint64_t m_top = 0;
    std::uint64_t m_left = 0;
    std::uint64_t m_revision = 0;
    mutable QCache<PageKey, Page> m_pages;
    std::deque<PageKey> m_wanted; ///< The newest request comes first.
    std::optional<PageKey> m_fetching;
};

} // namespace wd::ui
