#pragma once

#include "ui/common/findings_table.h"
#include "ui/shell/services.h"

namespace wd::ui {

/// Lists all findings that hold now, and leads from each to its place, its fixes and the debugger.
class ProblemsPanel : public FindingsTable {
    Q_OBJECT
public:
    explicit ProblemsPanel(Services& services);
};

} // namespace wd::ui
