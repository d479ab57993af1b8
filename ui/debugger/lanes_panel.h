#pragma once

#include <QWidget>

class QLabel;
class QTableView;

namespace wd::ui {

class DebugModel;
class LaneModel;

/// The debugger's buttons, why it has stopped, and the variables across the lanes of a warp.
class LanesPanel : public QWidget {
    Q_OBJECT
public:
    LanesPanel(DebugModel& debugger, const QList<QAction*>& actions, QWidget* parent = nullptr);

private:
    void showState();
    void showView();

    DebugModel& m_debugger;
    QLabel* m_status;
    LaneModel* m_model;
    QTableView* m_table;
};

} // namespace wd::ui
