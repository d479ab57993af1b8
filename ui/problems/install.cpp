#include "ui/common/qt_text.h"
#include "ui/problems/problems_panel.h"

namespace wd::ui {

void installProblems(Services& services) {
    services.docks.add(new ProblemsPanel(services), "problems", tr("Problems"), Area::Messages);
}

} // namespace wd::ui
