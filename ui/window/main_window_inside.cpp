// The part of MainWindow that looks inside a kernel: it checks, profiles and debugs, and leads from one to the next.

#include "ui/buffers/buffers_panel.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/debugger/debugging.h"
#include "ui/problems/problems_panel.h"
#include "ui/profile/profiling.h"
#include "ui/window/desk.h"
#include "ui/window/main_window.h"
#include "ui/window/panels.h"

#include <QMenuBar>
#include <QStatusBar>
#include <QToolBar>

namespace wd::ui {

using Verb = DebugCommand::Verb;

void MainWindow::createDebugMenu(QToolBar& toolbar) {
    QMenu* menu = menuBar()->addMenu(tr("&Debug"));
    const auto add = [&](const char* name, const char* iconName, const QString& text, const QString& caption,
                         const char* keys, const QString& tip, const RunRequest& request) {
        QAction* action =
            menu->addAction(icon(iconName), text, QKeySequence(keys), this, [this, request] { run(request); });
        action->setObjectName(name);
        action->setIconText(caption);
        action->setToolTip(QString("%1 (%2)").arg(tip, keys));
        toolbar.addAction(action);
    };
    toolbar.addSeparator();
    add("checkForBugs", "check-bugs", tr("Check for Bu&gs"), tr("Check"), "F7",
        tr("Look for overruns, races, unwritten reads and wrong barriers, on the CPU device"),
        {.options = {.sanitize = true}});
    add("profile", "profile", tr("Pro&file"), tr("Profile"), "Shift+F7",
        tr("Count each line's memory traffic and divergence, on the CPU device"), {.options = {.profile = true}});
    add("debug", "bug", tr("&Start Debugging"), tr("Debug"), "Ctrl+F5",
        tr("Step through the kernel, on the CPU device"), {.debugs = true});
    menu->addSeparator();
    m_debugging = new Debugging(*m_runs, *m_tabs, *m_panels, *m_buffers, *menu, this);
    m_profiling = new Profiling(*m_tabs, *m_panels, this);
}

void MainWindow::connectInside() {
    DebugController* debugger = &m_debugging->controller();
    connect(m_profiling, &Profiling::placeChosen, this, &MainWindow::showPlace);
    connect(m_runs, &RunController::finished, m_profiling, &Profiling::showReport);
    connect(m_desk, &Desk::projectOpened, debugger, &DebugController::end);
    connect(debugger, &DebugController::failed, this, [this](const Finding& finding) {
        if (finding.code != Code::Stopped) showProblem(this, finding);
    });
    connect(debugger, &DebugController::arrived, this, [this, debugger] {
        showPrinted(debugger->view().printed, {});
        const Findings& findings = debugger->view().findings;
        statusBar()->showMessage(findings.empty() ? QString()
                                                  : toQt(findings.front().message + " " + findings.front().fix));
    });

    m_problems->setFollowUps([this](const Finding& finding) {
        if (m_lastWrite && finding == m_lastWrite->finding()) return tr("Debug");
        const FollowUp next = followUpFor(finding, m_lastRun);
        return next == FollowUp::Debug ? tr("Debug") : next == FollowUp::Replay ? tr("Replay on the CPU") : QString();
    });
    connect(m_problems, &ProblemsPanel::followUpChosen, this, &MainWindow::followUp);
    connect(m_problems, &ProblemsPanel::findingChosen, this, [this](const Finding& finding) {
        if (finding.code == Code::Expectation || !finding.occurrence || !finding.occurrence->buffer) return;
        m_panels->reveal(m_buffers);
        m_buffers->showCell(*finding.occurrence->buffer,
                            static_cast<std::uint64_t>(std::max<std::int64_t>(finding.occurrence->offsetBytes, 0)));
    });
    connect(m_buffers, &BuffersPanel::menuOpening, this,
            [this, debugger](QMenu& menu, const PlannedBuffer& buffer, quint64 offsetBytes) {
                if (buffer.role != PlannedBuffer::Role::Buffer) return;
                menu.addSeparator();
                menu.addAction(tr("Who &Wrote This?"), this,
                               [this, byte = BufferByte{buffer.id, offsetBytes}] { findWriter(byte); })
                    ->setObjectName("whoWrote");
                QMenu* maps = menu.addMenu(tr("Colour &By"));
                maps->setEnabled(!debugger->isActive());
                const std::array names{tr("Number of &Reads"), tr("Number of &Writes"), tr("&Block That Touched It"),
                                       tr("&Thread That Touched It")};
                for (std::size_t map = 0; map < kTouchMaps; ++map)
                    maps->addAction(names[map], this,
                                    [this, id = buffer.id, map] { mapTouches(id, static_cast<TouchMap>(map)); })
                        ->setObjectName(QString("touchMap%1").arg(map));
                maps->addAction(tr("Its &Values Alone"), this, [this] { m_buffers->showOverlay(std::nullopt); });
            });
}

void MainWindow::debug(const RunPlan& plan, std::size_t step, const DebugCommand& command) {
    if (step < plan.steps.size()) m_debugging->controller().start({plan, m_desk->request(), step, command});
}

void MainWindow::debugCurrentLaunch() {
    const RunPlan& plan = *m_desk->planning().plan;
    const auto step = std::ranges::find(plan.steps, m_desk->draft().current(), &PlannedStep::launch);
    debug(plan, step == plan.steps.end() ? 0 : static_cast<std::size_t>(step - plan.steps.begin()), {Verb::Start});
}

void MainWindow::followUp(const Finding& finding) {
    if (m_lastWrite && finding == m_lastWrite->finding())
        debug(*m_lastRun.plan, m_lastWrite->step, {.verb = Verb::ToLastWrite, .byte = m_lastWrite->byte});
    else if (followUpFor(finding, m_lastRun) == FollowUp::Replay)
        run({.options = {.sanitize = true}});
    else
        debug(*m_lastRun.plan, m_lastRun.stepsDone, {.verb = Verb::ToFinding, .finding = finding});
}

void MainWindow::findWriter(BufferByte byte) {
    if (m_debugging->controller().isActive()) return m_debugging->controller().goToLastWrite(byte);
    statusBar()->showMessage(tr("Running it again on the CPU device, to see who writes there…"));
    m_runs->replay(
        this, [byte](Player& session, const std::stop_token& stop) { return wd::findLastWrite(session, byte, stop); },
        [this](const Result<std::optional<LastWrite>>& found) {
            m_buffers->refresh();
            if (m_lastWrite) std::erase(m_runFindings, m_lastWrite->finding());
            m_lastWrite = found.value_or(std::nullopt);
            statusBar()->showMessage(!found        ? toQt(found.error().message)
                                     : m_lastWrite ? toQt(m_lastWrite->sentence())
                                                   : tr("No thread wrote this."));
            if (m_lastWrite) {
                m_runFindings.insert(m_runFindings.begin(), m_lastWrite->finding());
                m_panels->reveal(m_problems);
                showPlace(m_lastWrite->author.where);
            }
            showFindings();
        });
}

void MainWindow::mapTouches(BufferId id, TouchMap which) {
    m_runs->replay(
        this, [id](Player& session, const std::stop_token& stop) { return wd::mapTouches(session, id, stop); },
        [this, id, which](const Result<std::vector<PlannedBuffer>>& maps) {
            if (!maps) return statusBar()->showMessage(toQt(maps.error().message));
            m_buffers->showExtraBuffers(*maps);
            m_buffers->showOverlay(Overlay{id, (*maps)[static_cast<std::size_t>(which)], which >= TouchMap::Block});
        });
}

} // namespace wd::ui
