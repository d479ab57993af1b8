#pragma once

#include "device/debugging.h"

#include <QAbstractTableModel>

#include <set>

namespace wd::ui {

/// A row for each variable or register, and a column for each lane of the focused warp. Names are in the vertical
/// header, so that they stay in sight; a struct or an array unfolds there.
class LaneModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Role : std::uint16_t { IsChangedRole = Qt::UserRole, IsActiveRole, NameRole };

    using QAbstractTableModel::QAbstractTableModel;

    void show(const DebugView& view);
    void toggle(int row);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& cell, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Shown {
        std::size_t index; ///< This is an index into m_rows.
        std::string path;
        bool hasParts;

        bool operator==(const Shown&) const = default;
    };

    void replace(std::vector<LaneRow> rows, int laneCount);

    std::vector<LaneRow> m_rows;
    std::vector<Shown> m_shown;
    std::set<std::string> m_unfolded;
    int m_laneCount = 0;
    std::uint32_t m_activeLanes = 0;
    std::uint32_t m_focus = 0;
    Dim3 m_block;
};

} // namespace wd::ui
