// The part of MainWindow that starts runs and shows their results.

#include "ui/buffers/buffers_panel.h"
#include "ui/classroom/classroom.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/editor/editor_tabs.h"
#include "ui/launch/launch_panel.h"
#include "ui/problems/problems_panel.h"
#include "ui/window/choice_bar.h"
#include "ui/window/desk.h"
#include "ui/window/gpu_tools.h"
#include "ui/window/main_window.h"
#include "ui/window/panels.h"

#include <QMenuBar>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QStatusBar>
#include <QToolBar>

namespace wd::ui {
namespace {

/// What a kernel printed, in whole lines, and no more than a text view lays out without a pause.
std::string shortened(std::string printed) {
    constexpr std::size_t kMostBytes = 256 << 10;
    if (printed.size() > kMostBytes)
        printed = fmt::format("{}\n[{} more bytes; warpdesk-cli prints them all]", printed.substr(0, kMostBytes),
                              printed.size() - kMostBytes);
    return printed.empty() || printed.ends_with('\n') ? printed : printed + '\n';
}

} // namespace

void MainWindow::createRunMenu(QToolBar& toolbar) {
    QMenu* menu = menuBar()->addMenu(tr("&Run"));
    menu->setObjectName("runMenu");
    m_runAction = menu->addAction(icon("run", theme().good), tr("&Run"), this, [this] { run(); });
    m_runAction->setObjectName("run");
    m_runAction->setShortcuts({QKeySequence("Ctrl+R"), QKeySequence("F5")});
    m_stopAction =
        menu->addAction(icon("stop", theme().bad), tr("&Stop"), QKeySequence("Shift+F5"), m_runs, &RunController::stop);
    m_stopAction->setObjectName("stop");
    m_liveAction =
        menu->addAction(icon("edit"), tr("Run as I &Type"), QKeySequence("Ctrl+Shift+R"), this, [this](bool isOn) {
            if (isOn) run({.isLive = true});
        });
    m_liveAction->setObjectName("runAsIType");
    m_liveAction->setCheckable(true);
    m_liveAction->setIconText(tr("As I type"));
    m_liveAction->setToolTip(tr("Run again after every edit (Ctrl+Shift+R)"));
    menu->addAction(icon("compare"), tr("Run on CPU and GPU and &Compare"), this, &MainWindow::compareDevices)
        ->setObjectName("compareDevices");
    menu->addAction(m_classroom->checkAction());
    toolbar.addSeparator();
    toolbar.addWidget(m_choices);
    toolbar.addSeparator();
    toolbar.addActions({m_runAction, m_stopAction, m_liveAction});
}

void MainWindow::connectRuns() {
    connect(m_runs, &RunController::devicesListed, this,
            [this](const std::vector<DeviceInfo>& devices) { m_choices->setDevices(devices); });
    connect(m_runs, &RunController::started, this, [this] { showRunning(true); });
    connect(m_runs, &RunController::progressed, this, [this](double fraction) {
        m_progress->setRange(0, 100);
        m_progress->setValue(static_cast<int>(100 * fraction));
    });
    connect(m_runs, &RunController::finished, this, &MainWindow::finishRun);
    connect(m_runs, &RunController::seekStarted, this, [this] { m_stopAction->setEnabled(true); });
    connect(m_runs, &RunController::sought, this, [this] { m_stopAction->setEnabled(false); });
    connect(m_buffers, &BuffersPanel::projectEdited, this, [this](const std::function<void(Project&)>& edit) {
        m_desk->editProject(edit);
        run();
    });
    connect(m_problems, &ProblemsPanel::findingChosen, this, [this](const Finding& finding) {
        if (finding.code != Code::Expectation || !finding.occurrence) return;
        m_panels->reveal(m_buffers);
        m_buffers->showFailure(finding.occurrence->buffer.value(),
                               static_cast<std::uint64_t>(finding.occurrence->offsetBytes));
    });

    const auto cancelLiveRun = [this] {
        if (m_running.isLive) m_runs->stop();
    };
    connect(m_tabs, &EditorTabs::edited, this, cancelLiveRun);
    connect(m_desk, &Desk::projectChanged, this, cancelLiveRun);
    connect(m_desk, &Desk::projectOpened, this, [this] {
        m_liveAction->setChecked(false);
        // Buffers and the status bar still tell of another kernel.
        m_panels->suggest(m_launch);
        statusBar()->clearMessage();
    });
    connect(m_desk, &Desk::planned, this, [this] {
        if (const std::optional<RunRequest> waiting = std::exchange(m_waitingRun, std::nullopt))
            run(*waiting);
        else if (m_liveAction->isChecked() && m_desk->isCurrent())
            run({.isLive = true});
    });
}

void MainWindow::run(const RunRequest& request) {
    // What runs is the text on the screen, even where it was typed a moment ago.
    if (!m_desk->isCurrent() || !m_choices->device()) {
        m_waitingRun = request;
        return;
    }
    const SharedBuild& build = m_desk->build();
    const Result<RunPlan>& plan = m_desk->planning().plan;
    if (hasErrors(build->findings)) {
        statusBar()->showMessage(tr("Not run: correct the errors in Problems first."));
        if (!request.isLive) m_panels->reveal(m_problems);
    } else if (!plan && request.isLive) {
        statusBar()->showMessage(tr("Not run: %1").arg(toQt(plan.error().message)));
    } else if (plan && request.debugs) {
        debugCurrentLaunch();
    } else {
        m_running = request;
        const bool isObserved = request.options.sanitize || request.options.profile;
        m_runs->run(build, m_desk->project(),
                    isObserved ? m_choices->cpuDevice() : request.device.value_or(*m_choices->device()),
                    m_gpuTools->adjusted(request.options));
    }
}

void MainWindow::compareDevices() {
    const std::optional<DeviceInfo> cpu = m_choices->chooseGpu();
    if (!cpu) {
        statusBar()->showMessage(tr("There is no GPU to compare with."));
        return;
    }
    run({.device = cpu, .then = [this] { run({.then = [this] { m_buffers->compareWith(Stage::OtherDevice); }}); }});
}

void MainWindow::showRunning(bool isRunning) {
    m_runAction->setEnabled(!isRunning);
    m_stopAction->setEnabled(isRunning);
    m_progress->setRange(0, 0);
    m_progress->setVisible(isRunning);
    if (isRunning) statusBar()->showMessage(tr("Running…"));
}

void MainWindow::showPrinted(const std::string& printed, const QString& summary) {
    m_output->setPlainText(toQt(shortened(printed)) + summary);
}

void MainWindow::finishRun(const RunReport& report) {
    const RunRequest request = std::exchange(m_running, {});
    const bool isWhole = report.plan && report.hasOutputs && report.stepsDone == report.plan->steps.size();
    if (request.isLive && !isWhole)
        m_buffers->keepLastPicture();
    else if (report.plan)
        m_buffers->showReport(report);
    else
        m_buffers->refresh();
    showRunning(false);
    const QString summary = toQt(report.findings.empty() ? report.summary() : report.findings.front().message);
    statusBar()->showMessage(summary);
    showPrinted(report.printed, summary);
    if (!report.printed.empty()) m_panels->reveal(m_output);
    // While the user types in the form, it stays in front.
    const bool isInForm = request.isLive && m_launch->isAncestorOf(focusWidget()) && m_launch->isVisible();
    if (report.hasOutputs && !report.buffers.empty() && !isInForm) m_panels->reveal(m_buffers);
    if (!report.plan && !m_desk->planning().plan) m_panels->reveal(m_launch);
    m_lastRun = report;
    m_lastWrite.reset();
    m_runFindings = report.findings;
    std::erase_if(m_runFindings, [](const Finding& finding) { return finding.code == Code::Stopped; });
    showFindings();
    if (isWhole && request.then) request.then();
}

} // namespace wd::ui
