#pragma once

#include "tuning/sweep.h"

#include <QObject>

namespace wd::ui {

class ChoiceBar;
class Desk;
class EditorTabs;
class MainWindow;
class OccupancyPanel;
class Panels;
class RemotesDialog;
class RunController;
class SweepPanel;
class TimingPanel;

/// Puts timing, occupancy, sweeps, remote devices and export into the window's menus, and ties them to its desk.
class GpuTools : public QObject {
    Q_OBJECT
public:
    GpuTools(MainWindow& window, Desk& desk, EditorTabs& tabs, RunController& runs, ChoiceBar& choices, Panels& panels);

    /// While the timing panel is open, a plain run is measured.
    RunOptions adjusted(RunOptions options) const;
    void checkScript(const std::string& path);
    /// Does nothing for a remedy that is the desk's.
    void apply(const QuickFix& quickFix);

private:
    void createActions();
    void showRun(const RunReport& report);
    /// The project as it is on the screen.
    SweepJob snapshot() const;
    void releaseJob();
    void exportLaunch();
    RemotesDialog* editRemotes();

    MainWindow& m_window;
    Desk& m_desk;
    EditorTabs& m_tabs;
    RunController& m_runs;
    ChoiceBar& m_choices;
    Panels& m_panels;
    TimingPanel* m_timing;
    OccupancyPanel* m_occupancy;
    SweepPanel* m_sweep;
};

} // namespace wd::ui
