#pragma once

#include "ui/session/run_controller.h"

namespace wd::ui {

/// Asks for a file, saves the buffer in it in the background, and gives `report` a sentence for the user.
/// `shown` is asked again for the buffer once the file is chosen, because a run may have ended in the meantime.
/// `all` are the buffers of the run, whose input files are replaced only with the user's consent.
void askToSaveBuffer(QWidget* parent, RunController& runs, const std::vector<PlannedBuffer>& all,
                     const std::function<const PlannedBuffer*()>& shown, Stage stage,
                     const std::function<void(const QString&)>& report);

} // namespace wd::ui
