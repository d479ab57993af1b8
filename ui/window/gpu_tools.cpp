#include "ui/window/gpu_tools.h"

#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/editor/editor_tabs.h"
#include "ui/export/export_dialog.h"
#include "ui/export/script_dialog.h"
#include "ui/remote/remotes_dialog.h"
#include "ui/tuning/occupancy_panel.h"
#include "ui/tuning/sweep_panel.h"
#include "ui/tuning/timing_panel.h"
#include "ui/window/choice_bar.h"
#include "ui/window/desk.h"
#include "ui/window/main_window.h"
#include "ui/window/panels.h"

#include <QMenu>
#include <QStatusBar>

namespace wd::ui {

GpuTools::GpuTools(MainWindow& window, Desk& desk, EditorTabs& tabs, RunController& runs, ChoiceBar& choices,
                   Panels& panels)
    : QObject(&window), m_window(window), m_desk(desk), m_tabs(tabs), m_runs(runs), m_choices(choices),
      m_panels(panels), m_timing(new TimingPanel), m_occupancy(new OccupancyPanel(desk)),
      m_sweep(new SweepPanel(desk)) {
    panels.add(m_timing, "timing", tr("Timing"), Area::UnderEditor, Panels::Presence::WhenUsed);
    panels.add(m_occupancy, "occupancy", tr("Occupancy"), Area::UnderEditor, Panels::Presence::WhenUsed);
    panels.add(m_sweep, "sweep", tr("Sweep"), Area::UnderEditor, Panels::Presence::WhenUsed);
    createActions();
    connect(&runs, &RunController::finished, this, &GpuTools::showRun);
    connect(&runs, &RunController::waiting, this,
            [this](const QString& notice) { m_window.statusBar()->showMessage(notice); });
    connect(&choices, &ChoiceBar::remotesRequested, this, &GpuTools::editRemotes);
    connect(m_timing, &TimingPanel::measureRequested, this, [this] { m_window.run(); });
    connect(m_sweep, &SweepPanel::applied, this, [this] { m_window.run(); });
    connect(m_sweep, &SweepPanel::startRequested, this, [this] {
        if (!m_choices.device()) return;
        releaseJob();
        m_sweep->start(snapshot());
    });
}

void GpuTools::createActions() {
    const auto add = [this](const char* menuName, const char* name, const QString& text, const QString& keys,
                            const std::function<void()>& act) {
        QAction* action = m_window.findChild<QMenu*>(menuName)->addAction(text, QKeySequence(keys), this, act);
        action->setObjectName(name);
        return action;
    };
    m_window.findChild<QMenu*>("runMenu")->addSeparator();
    add("runMenu", "measure", tr("&Measure"), "Ctrl+T", [this] {
        m_panels.reveal(m_timing);
        m_window.run();
    })->setIcon(icon("timer"));
    add("runMenu", "occupancy", tr("&Occupancy"), {}, [this] { m_panels.reveal(m_occupancy); })->setIcon(icon("chip"));
    add("runMenu", "sweep", tr("S&weep"), {}, [this] { m_panels.focusOn(m_sweep); });
    m_window.findChild<QMenu*>("toolsMenu")->addSeparator();
    add("toolsMenu", "remotes", tr("&Remote Devices…"), {}, [this] { editRemotes(); });
    add("toolsMenu", "checkScript", tr("Check a &MATLAB Script…"), {}, [this] {
        askFilesToOpen(&m_window, tr("Check a MATLAB Script"), tr("MATLAB (*.m)"),
                       [this](const QString& path) { checkScript(path.toStdString()); });
    });
    QAction* exporting = add("fileMenu", "export", tr("E&xport…"), "Ctrl+Shift+E", [this] { exportLaunch(); });
    exporting->setIcon(icon("export"));
    auto* files = m_window.findChild<QMenu*>("fileMenu");
    files->insertAction(m_window.findChild<QAction*>("savePtx"), exporting);
}

RunOptions GpuTools::adjusted(RunOptions options) const {
    if (!m_panels.isOpen(m_timing) || options.sanitize || options.profile) return options;
    options.measure = true;
    options.flushL2 = m_timing->flushesL2();
    return options;
}

void GpuTools::showRun(const RunReport& report) {
    if (!report.times) return;
    m_occupancy->compareWith(report);
    if (report.plan->options.measure) m_timing->addRun(report, m_desk.build()->kernels);
}

SweepJob GpuTools::snapshot() const {
    const Workspace& workspace = m_desk.workspace();
    SweepJob job{m_desk.project(), *m_choices.device()};
    job.project.options.toolkit = workspace.options.toolkit;
    job.project.options.hostCompiler = workspace.options.hostCompiler;
    for (const Document* document : m_tabs.documents())
        if (document->isModified() || workspace.compiles(document->path())) job.texts.push_back(document->file());
    if (workspace.ptx) {
        job.project.ptx = std::filesystem::absolute(workspace.ptx->path);
        job.texts.push_back({job.project.resolve(job.project.ptx), workspace.ptx->text});
    }
    return job;
}

/// A sweep or an export has a worker of its own, which might otherwise queue behind the window's idle one.
void GpuTools::releaseJob() {
    m_runs.inspect(this, [](Player& session) { return session.releaseSlurmJob(); }, [](bool) {});
}

void GpuTools::exportLaunch() {
    if (!m_choices.device()) return;
    SweepJob now = snapshot();
    auto* dialog =
        new ExportDialog(std::move(now.project), std::move(now.texts), now.device, m_desk.draft().current(), &m_window);
    connect(dialog, &ExportDialog::starting, this, &GpuTools::releaseJob);
    dialog->open();
}

void GpuTools::checkScript(const std::string& path) {
    const Workspace& workspace = m_desk.workspace();
    (new ScriptDialog(
         path, {.sources = {.options = {.toolkit = workspace.options.toolkit}}, .matlab = workspace.matlab}, &m_window))
        ->show();
}

RemotesDialog* GpuTools::editRemotes() {
    auto* dialog = new RemotesDialog(&m_window);
    connect(dialog, &RemotesDialog::changed, &m_choices, &ChoiceBar::showRemotes);
    dialog->open();
    return dialog;
}

void GpuTools::apply(const QuickFix& quickFix) {
    if (quickFix.action == QuickFix::Action::CopyWorker) editRemotes()->copyWorkerTo(quickFix.value);
}

} // namespace wd::ui
