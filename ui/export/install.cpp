#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/export/export_dialog.h"
#include "ui/export/script_dialog.h"
#include "ui/shell/services.h"
#include "workbench/script_check.h"

namespace wd::ui {

void installExport(Services& services) {
    services.actions.add({"file.save", "export", tr("E&xport…"), "Ctrl+Shift+E", icon("export")}, [&] {
        if (!services.devices.chosen()) return;
        ProjectSession::Snapshot now = services.session.snapshot();
        auto* dialog = new ExportDialog(std::move(now.project), std::move(now.texts), *services.devices.chosen(),
                                        services.session.draft().current(), &services.window);
        QObject::connect(dialog, &ExportDialog::starting, &services.controller, &RunController::releaseSlurmJob);
        dialog->open();
    });

    const auto check = [&](const std::string& path) {
        const Workspace& workspace = services.session.workspace();
        const BuildRequest base{.sources = {.options = {.toolkit = workspace.options.toolkit}},
                                .matlab = workspace.matlab};
        (new ScriptDialog(path, base, &services.window))->show();
    };
    services.actions.add({"tools.elsewhere", "checkScript", tr("Check a &MATLAB Script…")}, [&services, check] {
        askFilesToOpen(&services.window, tr("Check a MATLAB Script"), tr("MATLAB (*.m)"),
                       [check](const QString& path) { check(path.toStdString()); });
    });
    services.files.addOpener([check](const std::string& path) {
        if (isMatlabScript(path)) check(path);
        return isMatlabScript(path);
    });
}

} // namespace wd::ui
