#include "ui/window/main_window.h"

#include "ui/buffers/buffers_panel.h"
#include "ui/classroom/classroom.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/editor/compiler_panel.h"
#include "ui/editor/editor_tabs.h"
#include "ui/launch/launch_panel.h"
#include "ui/listing/listings.h"
#include "ui/listing/ptx_panel.h"
#include "ui/problems/problems_panel.h"
#include "ui/signature/signature_panel.h"
#include "ui/window/choice_bar.h"
#include "ui/window/desk.h"
#include "ui/window/gpu_tools.h"
#include "ui/window/panels.h"
#include "ui/window/project_menu.h"
#include "ui/window/recent_files.h"
#include "ui/window/recovery.h"
#include "ui/window/view_menu.h"
#include "workbench/script_check.h"

#include <QCloseEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QStatusBar>
#include <QToolBar>

namespace wd::ui {

MainWindow::MainWindow(const QStringList& files)
    : m_tabs(new EditorTabs), m_desk(new Desk(*m_tabs, this)), m_runs(new RunController(this)),
      m_choices(new ChoiceBar(*m_desk)), m_ptx(new PtxPanel), m_compiler(new CompilerPanel),
      m_signature(new SignaturePanel), m_launch(new LaunchPanel(*m_desk)), m_buffers(new BuffersPanel(*m_runs)),
      m_problems(new ProblemsPanel), m_output(new QPlainTextEdit), m_progress(new QProgressBar),
      m_recent(new RecentFiles(this)), m_projectMenu(new ProjectMenu(*m_desk, *m_tabs, this)) {
    setWindowTitle("Warpdesk");
    setWindowIcon(icon("warpdesk", theme().accent));
    setAcceptDrops(true);
    layOutPanels();
    QToolBar& toolbar = *addToolBar(tr("Main"));
    toolbar.setMovable(false);
    toolbar.setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    createFileMenu(toolbar);
    createEditMenu();
    menuBar()->addMenu(new ViewMenu(*this, *m_panels, toolbar, m_listings->menu()));
    menuBar()->addMenu(m_projectMenu);
    createRunMenu(toolbar);
    createDebugMenu(toolbar);
    createToolsMenu();
    createHelpMenu();
    m_gpuTools = new GpuTools(*this, *m_desk, *m_tabs, *m_runs, *m_choices, *m_panels);
    connectPanels();
    connectRuns();
    connectInside();
    showRunning(false);
    m_panels->restore();

    m_runs->listDevices();
    recoverAndOpen(files);
    if (QFile example(":/examples/ripple.cu");
        files.isEmpty() && m_tabs->count() == 0 && example.open(QIODevice::ReadOnly))
        m_tabs->create("ripple", example.readAll().toStdString());
}

// The tabs announce a change of page as they are destroyed.
MainWindow::~MainWindow() {
    m_tabs->disconnect(m_desk);
}

void MainWindow::recoverAndOpen(const QStringList& files) {
    std::vector<std::string> paths;
    for (const QString& file : files) paths.push_back(QFileInfo(file).absoluteFilePath().toStdString());
    const auto [names, isMoreLeft] = (new Recovery(*m_desk, *m_tabs, this))->recover(paths);
    m_hasRecovered = !names.empty();
    openFirstFiles(paths); // Before the news: opening a project clears the status bar.
    QStringList news;
    if (m_hasRecovered)
        news << tr("Warpdesk was ended with unsaved work, which is back: %1").arg(toQt(join(names, ", ")));
    if (isMoreLeft) news << tr("An unsaved project or form is waiting: start Warpdesk with no file to get it.");
    if (!news.isEmpty()) statusBar()->showMessage(news.join(". "));
}

void MainWindow::openFirstFiles(std::vector<std::string> files) {
    // A project that recovery has opened stays if it is among what the user asks for, and else makes way.
    const auto isOpen = [this](const std::string& path) {
        return path == m_desk->draft().project().path || m_desk->workspace().compiles(path);
    };
    const bool stays = !m_desk->workspace().isProject || files.empty() || std::erase_if(files, isOpen) > 0;
    const auto open = [this, files] {
        for (const std::string& path : files) openFile(toQt(path));
    };
    if (stays) return open();
    m_projectMenu->settle([this, open] {
        m_desk->closeProject();
        open();
    });
}

void MainWindow::welcome() {
    if (!m_hasRecovered) m_classroom->showWelcome();
}

void MainWindow::newKernel(const std::string& name, const std::string& text) {
    m_projectMenu->settle([=, this] {
        if (m_desk->workspace().isProject) m_desk->closeProject();
        m_desk->releasePtx();
        for (Document* document : m_tabs->documents())
            if (!document->isOnDisk() && !document->isModified()) m_tabs->requestClose(document);
        m_tabs->create(name, text);
    });
}

void MainWindow::connectPanels() {
    connect(m_classroom, &Classroom::fileChosen, this, &MainWindow::openFile);
    connect(m_classroom, &Classroom::templateChosen, this, &MainWindow::newKernel);
    connect(m_classroom, &Classroom::placeChosen, this, &MainWindow::showPlace);
    connect(m_classroom, &Classroom::runRequested, this, [this] { run(); });
    connect(m_runs, &RunController::started, m_classroom, &Classroom::leaveWelcome);
    connect(m_listings, &Listings::findingsChanged, this, &MainWindow::showFindings);
    connect(m_desk, &Desk::built, this, &MainWindow::showBuild);
    connect(m_desk, &Desk::workspaceChanged, this, [this] { m_signature->showChoices(m_desk->workspace()); });
    connect(m_desk, &Desk::fileUsed, m_recent, &RecentFiles::remember);
    connect(m_desk, &Desk::failed, this, [this](const Finding& finding) { showProblem(this, finding); });
    connect(m_recent, &RecentFiles::chosen, this, &MainWindow::openFile);

    connect(m_ptx, &PtxPanel::pinRequested, m_desk, &Desk::pinPtx);
    connect(m_ptx, &PtxPanel::releaseRequested, m_desk, &Desk::releasePtx);
    connect(m_ptx, &PtxPanel::editRequested, this,
            [this] { report(m_tabs->open(m_desk->build()->ptx.path).map([](Document*) {})); });
    connect(m_ptx, &PtxPanel::openRequested, this, [this] {
        askFilesToOpen(this, tr("Open PTX"), tr("PTX (*.ptx)"), [this](const QString& path) { openFile(path); });
    });
    connect(m_compiler, &CompilerPanel::edited, this,
            [this] { m_desk->change([&](Workspace& next) { m_compiler->applyTo(next.options); }); });

    const auto apply = [this](const QuickFix& quickFix) { report(m_desk->apply(quickFix)); };
    connect(m_signature, &SignaturePanel::prototypeEdited, this, [this](const QString& text) {
        m_desk->change([&](Workspace& next) { next.prototype = text.toStdString(); });
    });
    connect(m_signature, &SignaturePanel::matlabToggled, this, [this](bool on) {
        m_desk->change([&](Workspace& next) { next.matlab = on ? std::optional<std::string>("") : std::nullopt; });
    });
    connect(m_signature, &SignaturePanel::rowChosen, this, &MainWindow::showParam);
    connect(m_signature, &SignaturePanel::quickFixChosen, this, apply);
    connect(m_problems, &ProblemsPanel::quickFixChosen, this, apply);
    connect(m_problems, &ProblemsPanel::quickFixChosen, m_gpuTools, &GpuTools::apply);
    connect(m_problems, &ProblemsPanel::placeChosen, this, &MainWindow::showPlace);
    connect(m_desk, &Desk::projectChanged, this, &MainWindow::showTitle);
    connect(m_desk, &Desk::planned, this, [this] {
        const std::vector<std::vector<Value>>& arguments = m_desk->planning().arguments;
        const std::size_t launch = m_desk->draft().current();
        m_signature->setArguments(launch < arguments.size() ? arguments[launch] : std::vector<Value>());
    });
}

void MainWindow::openFile(const QString& path) {
    if (isMatlabScript(path.toStdString())) return m_gpuTools->checkScript(path.toStdString());
    if (isProjectFile(path.toStdString()))
        m_projectMenu->openProject(path);
    else
        report(m_desk->open(path.toStdString()));
}

void MainWindow::showTitle() {
    const std::string& file =
        m_desk->workspace().isProject ? m_desk->draft().project().path : m_desk->workspace().source;
    setWindowTitle(file.empty() ? "Warpdesk"
                                : toQt(fileNameOf(file)) + (m_desk->isProjectModified() ? "*" : "") + " – Warpdesk");
}

void MainWindow::report(const Result<void>& outcome) {
    if (!outcome) showProblem(this, outcome.error());
}

void MainWindow::showBuild() {
    const Build& build = *m_desk->build();
    const Workspace& workspace = m_desk->workspace();
    m_compiler->showOptions(workspace.options);
    m_ptx->showBuild(build, workspace);
    m_listings->showBuild();
    m_compiler->showCompilation(build.compilation, workspace);
    m_signature->showBuild(build, workspace);
    m_savePtxAction->setEnabled(!build.ptx.text.empty());
    showParam(nullptr, nullptr);
    m_runFindings.clear();
    showFindings();
}

void MainWindow::showFindings() {
    Findings findings = m_runFindings;
    append(findings, m_desk->build()->findings);
    append(findings, m_listings->findings());
    m_ptx->view()->showFindings(findings, m_desk->build()->ptx.path);
    for (Document* document : m_tabs->documents()) document->showFindings(findings, document->path());
    m_panels->setTitle(m_problems, findings.empty() ? tr("Problems") : tr("Problems (%1)").arg(findings.size()));
    if (hasErrors(findings)) m_panels->suggest(m_problems);
    m_problems->showFindings(std::move(findings));
}

void MainWindow::showPlace(const Location& place) {
    if (place.line == 0) return;
    if (place.file == m_desk->build()->ptx.path && !m_tabs->find(place.file)) {
        m_panels->reveal(m_ptx);
        m_ptx->view()->goTo(place);
    } else if (const Result<Document*> document = m_tabs->open(place.file)) {
        (*document)->goTo(place);
    }
}

void MainWindow::showParam(const CField* declared, const PtxParam* actual) {
    for (Document* document : m_tabs->documents()) document->clearHighlight();
    m_ptx->view()->clearHighlight();
    if (actual) {
        m_panels->suggest(m_ptx);
        m_ptx->view()->highlight({{}, actual->line});
    }
    if (!declared || declared->where.file.empty()) return;
    if (const Result<Document*> document = m_tabs->open(declared->where.file))
        (*document)->highlight(declared->where, declared->end);
}

void MainWindow::savePtx() {
    askFileToSave(this, tr("Save PTX"), toQt(m_desk->build()->ptx.path), tr("PTX (*.ptx)"),
                  [this](const QString& path) { report(m_desk->savePtx(path.toStdString())); });
}

void MainWindow::closeEvent(QCloseEvent* event) {
    m_panels->remember();
    if (m_mayClose || (!m_tabs->hasUnsavedText() && !m_desk->isProjectModified())) return;
    event->ignore();
    m_projectMenu->settle([this] {
        m_tabs->settleAll([this] {
            m_mayClose = true;
            close();
        });
    });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile));
}

void MainWindow::dropEvent(QDropEvent* event) {
    for (const QUrl& url : event->mimeData()->urls())
        if (url.isLocalFile()) openFile(url.toLocalFile());
    event->acceptProposedAction();
}

} // namespace wd::ui
