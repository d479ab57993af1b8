#include "ui/shell/services.h"

#include "ui/common/widgets.h"

namespace wd::ui {

Services::Services(QMainWindow& mainWindow) : QObject(&mainWindow), window(mainWindow) {
    pages.addWidget(&docks);
    window.setCentralWidget(&pages);
    connect(&store, &SourceStore::writeFailed, this, [this](const QString& path) {
        showStatus(tr("The forms and settings of this source cannot be kept: %1 cannot be written.").arg(path));
    });
    connect(&projectFile, &ProjectFile::stateChanged, this,
            [this] { findings.publish("project", projectFile.problems()); });
    connect(&fixes, &FixStack::failed, this, [this](const Finding& finding) { showProblem(&window, finding); });
}

} // namespace wd::ui
