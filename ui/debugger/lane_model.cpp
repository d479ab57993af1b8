#include "ui/debugger/lane_model.h"

#include "ui/common/qt_text.h"
#include "ui/common/theme.h"

namespace wd::ui {

void LaneModel::show(const DebugView& view) {
    m_focus = view.focus.thread;
    m_block = view.geometry.block;
    const std::size_t first = m_focus - m_focus % kWarpSize;
    const std::size_t count =
        first < view.threads.size() ? std::min<std::size_t>(kWarpSize, view.threads.size() - first) : 0;
    m_activeLanes = 0;
    for (std::size_t lane = 0; lane < count; ++lane)
        m_activeLanes |= std::uint32_t{view.threads[first + lane].activity == ThreadState::Activity::Active} << lane;
    replace(view.rows, static_cast<int>(count));
}

void LaneModel::toggle(int row) {
    if (row < 0 || row >= rowCount()) return;
    const std::string& path = m_shown[static_cast<std::size_t>(row)].path;
    if (m_unfolded.erase(path) == 0) m_unfolded.insert(path);
    replace(m_rows, m_laneCount);
}

void LaneModel::replace(std::vector<LaneRow> rows, int laneCount) {
    std::vector<Shown> shown;
    std::vector<std::string> parents; // Only unfolded rows are listed.
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (rows[i].depth > parents.size()) continue;
        parents.resize(rows[i].depth);
        const std::string path = (parents.empty() ? "" : parents.back() + ".") + rows[i].name;
        shown.push_back({i, path, i + 1 < rows.size() && rows[i + 1].depth > rows[i].depth});
        if (m_unfolded.contains(path)) parents.push_back(path);
    }
    const bool isAlike = shown == m_shown && laneCount == m_laneCount;
    if (!isAlike) beginResetModel();
    m_rows = std::move(rows);
    m_shown = std::move(shown);
    m_laneCount = laneCount;
    if (!isAlike) return endResetModel();
    if (rowCount() > 0 && columnCount() > 0) emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    if (columnCount() > 0) emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
}

int LaneModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_shown.size());
}

int LaneModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : m_laneCount;
}

QVariant LaneModel::data(const QModelIndex& cell, int role) const {
    if (!cell.isValid()) return {};
    const LaneRow& row = m_rows[m_shown[static_cast<std::size_t>(cell.row())].index];
    const bool isChanged = (row.changedLanes >> cell.column() & 1) != 0;
    const bool isActive = (m_activeLanes >> cell.column() & 1) != 0;
    const std::string& value = row.values[static_cast<std::size_t>(cell.column())];
    switch (role) {
    case Qt::DisplayRole: return toQt(value);
    case Qt::ToolTipRole: return plainTip(value);
    case Qt::TextAlignmentRole: return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    case Qt::ForegroundRole: return isActive ? QVariant() : tint(theme().dim, 170);
    case Qt::BackgroundRole: return isChanged ? tint(theme().warning, 70) : QVariant();
    case Qt::FontRole: {
        QFont font = codeFont();
        font.setBold(isChanged);
        font.setItalic(!isActive);
        return font;
    }
    case IsChangedRole: return isChanged;
    case IsActiveRole: return isActive;
    default: return {};
    }
}

QVariant LaneModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (section < 0 || section >= (orientation == Qt::Horizontal ? columnCount() : rowCount())) return {};
    if (orientation == Qt::Horizontal) {
        const std::uint32_t thread = m_focus - m_focus % kWarpSize + static_cast<std::uint32_t>(section);
        if (role == Qt::DisplayRole) return (thread == m_focus ? "▶ " : "") + QString::number(thread);
        if (role == Qt::ToolTipRole)
            return tr("Lane %1: thread %2").arg(section).arg(toQt(toText(m_block.coordinatesOf(thread))));
        return {};
    }
    const Shown& shown = m_shown[static_cast<std::size_t>(section)];
    const LaneRow& row = m_rows[shown.index];
    switch (role) {
    case Qt::DisplayRole:
        return QString(2 * static_cast<int>(row.depth), ' ') +
               (!shown.hasParts                   ? "  "
                : m_unfolded.contains(shown.path) ? "▾ "
                                                  : "▸ ") +
               toQt(row.name);
    case Qt::ToolTipRole: return plainTip(row.type + " " + row.name);
    case Qt::FontRole: return codeFont();
    case NameRole: return toQt(shown.path);
    default: return {};
    }
}

} // namespace wd::ui
