#include "ui/toolchain/compiler_fetch.h"

#include "ui/common/widgets.h"
#include "ui/controllers/service_line.h"

#include <QProgressDialog>

namespace wd::ui {

CompilerFetch::CompilerFetch(QWidget* window) : QObject(window), m_window(window) {}

void CompilerFetch::fetch(const QString& wheelFolder) {
    auto* progress = new QProgressDialog(tr("Installing NVIDIA's compiler in your data folder.\n"
                                            "It comes under NVIDIA's own licence."),
                                         tr("Stop"), 0, 0, m_window);
    progress->setObjectName("compilerFetch");
    progress->setWindowTitle(tr("NVIDIA's compiler"));
    progress->setWindowModality(Qt::WindowModal);
    connect(progress, &QProgressDialog::canceled, progress, &QObject::deleteLater);
    auto* line = new ServiceLine(progress); // Which ends the download along with the dialog.
    line->ask(FetchCompilerRequest{wheelFolder.toStdString()}, [this, progress](const Result<std::string>& folder) {
        progress->hide();
        progress->deleteLater();
        if (folder)
            emit arrived();
        else
            showProblem(m_window, folder.error());
    });
    progress->show();
}

void CompilerFetch::takeFromFolder() {
    askForFolder(m_window, tr("The folder with NVIDIA's .whl files"), [this](const QString& folder) { fetch(folder); });
}

void CompilerFetch::apply(const QuickFix& quickFix) {
    if (quickFix.action == QuickFix::Action::FetchCompiler) fetch();
    if (quickFix.action == QuickFix::Action::TakeCompilerFromFolder) takeFromFolder();
}

} // namespace wd::ui
