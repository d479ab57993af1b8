#include "ui/shell/services.h"

#include "ui/common/widgets.h"

namespace wd::ui {

Services::Services(QMainWindow& mainWindow) : QObject(&mainWindow), window(mainWindow) {
    pages.addWidget(&docks);
    window.setCentralWidget(&pages);
    connect(&fixes, &FixStack::failed, this, [this](const Finding& finding) { showProblem(&window, finding); });
}

} // namespace wd::ui
