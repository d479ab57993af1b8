#include "ui/common/qt_text.h"
#include "ui/launch/launch_panel.h"
#include "ui/shell/services.h"

namespace wd::ui {

void installLaunch(Services& services) {
    auto* panel = new LaunchPanel(services.session, services.builds);
    services.docks.add(panel, "launch", tr("Launch"), Area::Data);
    QObject::connect(&services.session, &ProjectSession::projectOpened, panel,
                     [&services, panel] { services.docks.suggest(panel); });
    QObject::connect(&services.runs, &RunModel::finished, panel, [&services, panel](const RunReport& report) {
        if (!report.plan && !services.builds.planning().plan) services.docks.reveal(panel);
    });
}

} // namespace wd::ui
