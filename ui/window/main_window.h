#pragma once

#include "player/access_trace.h"
#include "ui/controllers/run_controller.h"

#include <QMainWindow>

class QPlainTextEdit;
class QProgressBar;

namespace wd::ui {

class BuffersPanel;
class ChoiceBar;
class Classroom;
class CompilerPanel;
class Debugging;
class Desk;
class EditorTabs;
class GpuTools;
class LaunchPanel;
class Listings;
class Panels;
class ProblemsPanel;
class Profiling;
class ProjectMenu;
class PtxPanel;
class RecentFiles;
class SignaturePanel;

struct RunRequest {
    RunOptions options;
    std::optional<DeviceInfo> device; ///< In place of the chosen one.
    bool isLive = false;              ///< An edit started it, and the next one stops it.
    bool debugs = false;              ///< It goes to the debugger instead.
    std::function<void()> then;       ///< Called where every step has run.
};

/// Lays out the panels and connects them to the desk and to the runs.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    /// With no files, it opens the example.
    explicit MainWindow(const QStringList& files = {});
    ~MainWindow() override;

    void openFile(const QString& path);
    /// Unless there is recovered text to look at first.
    void welcome();
    /// Runs the project, once the build is that of the text on the screen.
    void run(const RunRequest& request = {});

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    // In main_window_layout.cpp.
    void layOutPanels();
    void createFileMenu(QToolBar& toolbar);
    void createEditMenu();
    void createToolsMenu();
    void createHelpMenu();

    // In main_window_run.cpp.
    void createRunMenu(QToolBar& toolbar);
    void connectRuns();
    void compareDevices();
    void showRunning(bool isRunning);
    void finishRun(const RunReport& report);
    void showPrinted(const std::string& printed, const QString& summary);

    // In main_window_inside.cpp.
    void createDebugMenu(QToolBar& toolbar);
    void connectInside();
    void debug(const RunPlan& plan, std::size_t step, const DebugCommand& command);
    void debugCurrentLaunch();
    void followUp(const Finding& finding);
    void findWriter(BufferByte byte);
    void mapTouches(BufferId id, TouchMap which);

    void connectPanels();
    void recoverAndOpen(const QStringList& files);
    void openFirstFiles(std::vector<std::string> files);
    /// A source of its own, apart from any project or PTX file that is open.
    void newKernel(const std::string& name, const std::string& text);
    void showBuild();
    void showFindings();
    void showPlace(const Location& place);
    void showParam(const CField* declared, const PtxParam* actual);
    void showTitle();
    void savePtx();
    void report(const Result<void>& outcome);

    EditorTabs* m_tabs;
    Desk* m_desk;
    RunController* m_runs;
    ChoiceBar* m_choices;
    PtxPanel* m_ptx;
    CompilerPanel* m_compiler;
    SignaturePanel* m_signature;
    LaunchPanel* m_launch;
    BuffersPanel* m_buffers;
    ProblemsPanel* m_problems;
    QPlainTextEdit* m_output;
    QProgressBar* m_progress;
    RecentFiles* m_recent;
    ProjectMenu* m_projectMenu;
    Panels* m_panels = nullptr;
    GpuTools* m_gpuTools = nullptr;
    Listings* m_listings = nullptr;
    Classroom* m_classroom = nullptr;
    Debugging* m_debugging = nullptr;
    Profiling* m_profiling = nullptr;
    QAction* m_runAction = nullptr;
    QAction* m_stopAction = nullptr;
    QAction* m_liveAction = nullptr;
    QAction* m_savePtxAction = nullptr;

    RunReport m_lastRun;
    std::optional<LastWrite> m_lastWrite; ///< Its note is among the run's findings.
    Findings m_runFindings;
    RunRequest m_running;
    std::optional<RunRequest> m_waitingRun;
    bool m_hasRecovered = false;
    bool m_mayClose = false;
};

} // namespace wd::ui
