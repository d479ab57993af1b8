// The compiler's options, and the tools that find, fetch and explain compilers.
#include "ui/common/qt_text.h"
#include "ui/common/widgets.h"
#include "ui/shell/services.h"
#include "ui/toolchain/build_for_dialog.h"
#include "ui/toolchain/compiler_panel.h"
#include "ui/toolchain/doctor_dialog.h"
#include "ui/toolchain/explain_dialog.h"

#include <QProgressDialog>

namespace wd::ui {
namespace {

void addCompilerPanel(Services& services) {
    auto* panel = new CompilerPanel;
    services.docks.add(panel, "compiler", tr("Compiler"), Area::Code);
    QObject::connect(&services.session, &ProjectSession::workspaceChanged, panel,
                     [&services, panel] { panel->showOptions(services.session.workspace().options); });
    QObject::connect(&services.runs, &RunModel::requested, panel, &CompilerPanel::finishTyping);
    QObject::connect(&services.builds, &BuildModel::built, panel, [&services, panel] {
        panel->showCompilation(services.builds.build()->compilation, services.session.workspace());
    });
    QObject::connect(panel, &CompilerPanel::edited, &services, [&services, panel] {
        services.session.change([&](Workspace& next) { panel->applyTo(next.options); });
    });
}

void askWhatToBuildFor(Services& services) {
    auto* dialog = new BuildForDialog(&services.window);
    QObject::connect(dialog, &BuildForDialog::chosen, &services,
                     [&](const QString& toolkit, const QString& architecture, const QString& release) {
                         services.session.change([&](Workspace& next) {
                             next.options.toolkit = toolkit.toStdString();
                             next.options.architecture = architecture.toStdString();
                             if (!release.isEmpty()) next.matlab = release.toStdString();
                         });
                     });
    dialog->open();
}

void showDoctor(Services& services) {
    auto* dialog = new DoctorDialog(&services.window, toQt(services.session.workspace().options.toolkit));
    QObject::connect(dialog, &DoctorDialog::toolkitChosen, &services, [&](const QString& root) {
        services.session.change([&](Workspace& next) { next.options.toolkit = root.toStdString(); });
    });
    dialog->show();
}

/// Gets NVIDIA's compiler from the network, or else from a folder of wheels, behind a dialog that can stop it.
void fetchCompiler(Services& services, const QString& wheelFolder = {}) {
    auto* progress = new QProgressDialog(tr("Installing NVIDIA's compiler in your data folder.\n"
                                            "It comes under NVIDIA's own licence."),
                                         tr("Stop"), 0, 0, &services.window);
    progress->setObjectName("compilerFetch");
    progress->setWindowTitle(tr("NVIDIA's compiler"));
    progress->setWindowModality(Qt::WindowModal);
    QObject::connect(progress, &QProgressDialog::canceled, progress, &QObject::deleteLater);
    auto* jobs = new JobQueue;
    jobs->setParent(progress); // The download then ends with the dialog.
    jobs->add(askCompiler(std::make_shared<BuildClient>(), FetchCompilerRequest{wheelFolder.toStdString()}),
              [&services, progress](const Result<std::string>& folder) {
                  progress->hide();
                  progress->deleteLater();
                  showIfFailed(&services.window, folder);
                  if (folder) services.builds.rebuild();
              });
    progress->show();
}

} // namespace

void installToolchain(Services& services) {
    addCompilerPanel(services);
    ActionRegistry& actions = services.actions;
    actions.add({"tools", "explain", tr("&Explain an Error…"), "Ctrl+E"},
                [&] { (new ExplainDialog(&services.window))->show(); });
    actions.add({"tools", "buildFor", tr("&Build For…")}, [&] { askWhatToBuildFor(services); });
    actions.add({"tools", "doctor", tr("&Doctor…")}, [&] { showDoctor(services); });
    actions.addMenu("tools", "getCompiler", tr("Get &NVIDIA's Compiler"));
    QAction* fetch =
        actions.add({"getCompiler", "fetchCompiler", tr("From the &Network")}, [&] { fetchCompiler(services); });
    QAction* take = actions.add({"getCompiler", "takeCompiler", tr("From a &Folder…")}, [&] {
        askForFolder(&services.window, tr("The folder with NVIDIA's .whl files"),
                     [&](const QString& folder) { fetchCompiler(services, folder); });
    });
    QObject::connect(&services.fixes, &FixStack::delegated, &services, [fetch, take](const QuickFix& quickFix) {
        if (quickFix.action == QuickFix::Action::FetchCompiler) fetch->trigger();
        if (quickFix.action == QuickFix::Action::TakeCompilerFromFolder) take->trigger();
    });
}

} // namespace wd::ui
