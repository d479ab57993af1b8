// The half of MainWindow that places panels, menus and buttons.

#include "ui/buffers/buffers_panel.h"
#include "ui/classroom/classroom.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/editor/assistant.h"
#include "ui/editor/compiler_panel.h"
#include "ui/editor/editor_actions.h"
#include "ui/editor/editor_tabs.h"
#include "ui/launch/launch_panel.h"
#include "ui/listing/listings.h"
#include "ui/listing/ptx_panel.h"
#include "ui/problems/problems_panel.h"
#include "ui/signature/signature_panel.h"
#include "ui/toolchain/build_for_dialog.h"
#include "ui/toolchain/compiler_fetch.h"
#include "ui/toolchain/doctor_dialog.h"
#include "ui/toolchain/explain_dialog.h"
#include "ui/window/choice_bar.h"
#include "ui/window/desk.h"
#include "ui/window/main_window.h"
#include "ui/window/panels.h"
#include "ui/window/project_menu.h"
#include "ui/window/recent_files.h"

#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QScreen>
#include <QStatusBar>
#include <QToolBar>

namespace wd::ui {
namespace {

constexpr std::string_view kNewKernel = R"(__global__ void kernel(float *data, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        data[i] = 2 * data[i];
}
)";

QAction* named(QAction* action, const QString& objectName) {
    action->setObjectName(objectName);
    return action;
}

} // namespace

void MainWindow::layOutPanels() {
    m_output->setObjectName("output");
    m_output->setAccessibleName(tr("Output"));
    m_output->setReadOnly(true);
    m_output->setFont(codeFont());
    m_output->setFrameShape(QFrame::NoFrame);
    m_output->setPlaceholderText(tr("What a kernel prints appears here."));
    m_panels = new Panels(m_tabs);
    m_panels->add(m_signature, "signature", tr("Signature"), Area::UnderEditor);
    m_panels->add(m_ptx, "ptx", "PTX", Area::Code);
    m_panels->add(m_compiler, "compiler", tr("Compiler"), Area::Code);
    m_panels->add(m_launch, "launch", tr("Launch"), Area::Data);
    m_panels->add(m_buffers, "buffers", tr("Buffers"), Area::Data);
    m_panels->add(m_problems, "problems", tr("Problems"), Area::Messages);
    m_panels->add(m_output, "output", tr("Output"), Area::Messages);
    m_listings = new Listings(*m_desk, *m_tabs, *m_panels, *m_ptx, this);
    m_classroom = new Classroom(*m_desk, *m_tabs, *m_panels, this);
    setCentralWidget(m_classroom->pages());
    m_progress->setMaximumWidth(160);
    m_progress->setMaximumHeight(fontMetrics().height());
    statusBar()->addPermanentWidget(m_progress);
    resize(QSize(1500, 900).boundedTo(screen()->availableSize()));
}

void MainWindow::createFileMenu(QToolBar& toolbar) {
    const auto withCurrent = [this](auto act) {
        return [this, act] {
            if (Document* document = m_tabs->current()) act(document);
        };
    };
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    menu->setObjectName("fileMenu");
    menu->addAction(tr("&New Kernel"), QKeySequence::New, this,
                    [this] { newKernel("kernel", std::string(kNewKernel)); });
    toolbar.addAction(menu->addAction(icon("open"), tr("&Open…"), QKeySequence::Open, this, [this] {
        askFilesToOpen(this, tr("Open"),
                       tr("CUDA, PTX and projects (*.cu *.cuh *.h *.hpp *.ptx *.warpdesk);;All files (*)"),
                       [this](const QString& path) { openFile(path); });
    }));
    menu->addMenu(m_recent);
    menu->addSeparator();
    toolbar.addAction(named(menu->addAction(icon("save"), tr("&Save"), QKeySequence::Save, this,
                                            [this] {
                                                const auto saveProject = [this] {
                                                    if (m_desk->isProjectModified()) m_projectMenu->save();
                                                };
                                                if (Document* document = m_tabs->current())
                                                    return m_tabs->save(document, saveProject);
                                                saveProject();
                                            }),
                            "save"));
    menu->addAction(tr("Save &As…"), QKeySequence("Ctrl+Shift+S"), this,
                    withCurrent([this](Document* document) { m_tabs->saveAs(document); }));
    m_savePtxAction =
        named(menu->addAction(tr("Save &PTX…"), QKeySequence("Ctrl+Shift+P"), this, &MainWindow::savePtx), "savePtx");
    m_savePtxAction->setEnabled(false);
    menu->addSeparator();
    named(menu->addAction(tr("&Link Another Source…"), this,
                          [this] {
                              askFilesToOpen(this, tr("Compile With the Current Source"), tr("CUDA (*.cu)"),
                                             [this](const QString& path) { report(m_desk->link(path.toStdString())); });
                          }),
          "link");
    menu->addAction(tr("&Close Tab"), QKeySequence("Ctrl+W"), this,
                    withCurrent([this](Document* document) { m_tabs->requestClose(document); }));
    menu->addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::createEditMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    // Editors and text fields take these keys themselves, and have slots of these names.
    const auto addEdit = [&](const QString& text, QKeySequence::StandardKey key, const char* slot) {
        menu->addAction(text + '\t' + QKeySequence(key).toString(), this, [slot] {
            QWidget* focused = QApplication::focusWidget();
            if (focused && focused->metaObject()->indexOfSlot(QByteArray(slot) + "()") >= 0)
                QMetaObject::invokeMethod(focused, slot);
        });
    };
    addEdit(tr("&Undo"), QKeySequence::Undo, "undo");
    addEdit(tr("&Redo"), QKeySequence::Redo, "redo");
    QAction* undoFix = named(m_desk->fixes().createUndoAction(this, tr("Undo &Fix")), "undoFix");
    undoFix->setShortcut(QKeySequence("Ctrl+Alt+Z"));
    menu->addAction(undoFix);
    menu->addSeparator();
    addEdit(tr("Cu&t"), QKeySequence::Cut, "cut");
    addEdit(tr("&Copy"), QKeySequence::Copy, "copy");
    addEdit(tr("&Paste"), QKeySequence::Paste, "paste");
    addEdit(tr("Select &All"), QKeySequence::SelectAll, "selectAll");

    auto* assistant = new Assistant(*m_tabs, m_desk->workspace().options, this);
    connect(assistant, &Assistant::remarked, this,
            [this](const QString& text) { statusBar()->showMessage(text, 5000); });
    addEditorActions(*menu, *m_tabs, *assistant);
}

void MainWindow::createToolsMenu() {
    const auto buildFor = [this] {
        auto* dialog = new BuildForDialog(this);
        connect(dialog, &BuildForDialog::chosen, this,
                [this](const QString& toolkit, const QString& architecture, const QString& release) {
                    m_desk->change([&](Workspace& next) {
                        next.options.toolkit = toolkit.toStdString();
                        next.options.architecture = architecture.toStdString();
                        if (!release.isEmpty()) next.matlab = release.toStdString();
                    });
                });
        dialog->open();
    };
    const auto examine = [this] {
        auto* dialog = new DoctorDialog(this, toQt(m_desk->workspace().options.toolkit));
        connect(dialog, &DoctorDialog::toolkitChosen, this, [this](const QString& root) {
            m_desk->change([&](Workspace& next) { next.options.toolkit = root.toStdString(); });
        });
        dialog->show();
    };
    QMenu* menu = menuBar()->addMenu(tr("&Tools"));
    menu->setObjectName("toolsMenu");
    named(menu->addAction(tr("&Explain an Error…"), QKeySequence("Ctrl+E"), this,
                          [this] { (new ExplainDialog(this))->show(); }),
          "explain");
    named(menu->addAction(tr("&Build For…"), this, buildFor), "buildFor");
    named(menu->addAction(tr("&Doctor…"), this, examine), "doctor");
    auto* compiler = new CompilerFetch(this);
    connect(m_problems, &ProblemsPanel::quickFixChosen, compiler, &CompilerFetch::apply);
    connect(m_signature, &SignaturePanel::quickFixChosen, compiler, &CompilerFetch::apply);
    connect(compiler, &CompilerFetch::arrived, m_desk, &Desk::buildNow);
    QMenu* compilerMenu = menu->addMenu(tr("Get &NVIDIA's Compiler"));
    compilerMenu->addAction(tr("From the &Network"), compiler, [compiler] { compiler->fetch(); });
    compilerMenu->addAction(tr("From a &Folder…"), compiler, &CompilerFetch::takeFromFolder);
    menu->addAction(m_classroom->gradeAction());
}

void MainWindow::createHelpMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Help"));
    menu->addAction(m_classroom->welcomeAction());
    menu->addAction(tr("&About Warpdesk"), this, [this] {
        auto* box = new QMessageBox(QMessageBox::NoIcon, tr("About Warpdesk"),
                                    tr("Warpdesk %1\nA workbench for CUDA kernels.").arg(WARPDESK_VERSION),
                                    QMessageBox::Ok, this);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->open();
    });
}

} // namespace wd::ui
