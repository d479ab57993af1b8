#include "ui/common/qt_text.h"
#include "ui/remote/remotes_dialog.h"
#include "ui/shell/services.h"

namespace wd::ui {

void installRemotes(Services& services) {
    const auto openDialog = [&] {
        auto* dialog = new RemotesDialog(&services.window);
        QObject::connect(dialog, &RemotesDialog::changed, &services.devices, &DeviceModel::reloadRemotes);
        dialog->open();
        return dialog;
    };
    services.actions.add({"tools.elsewhere", "remotes", tr("&Remote Devices…")}, openDialog);
    QObject::connect(&services.fixes, &FixStack::delegated, &services, [openDialog](const QuickFix& quickFix) {
        if (quickFix.action == QuickFix::Action::CopyWorker) openDialog()->copyWorkerTo(quickFix.value);
    });
}

} // namespace wd::ui
