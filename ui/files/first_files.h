#pragma once

#include "ui/shell/services.h"

namespace wd::ui {

/// Brings back what crashed windows left, and opens the files, or the example where there is nothing else. It returns
/// whether any work was brought back.
bool openFirstFiles(Services& services, const QStringList& files);

} // namespace wd::ui
