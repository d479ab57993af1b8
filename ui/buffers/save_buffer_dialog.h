#pragma once

#include "ui/session/run_controller.h"

namespace wd::ui {

/// Asks for a file, saves the buffer in it in the background, and gives `report` a sentence for the user.
void askToSaveBuffer(QWidget* parent, RunController& runs, const PlannedBuffer& buffer, Stage stage,
                     const std::function<void(const QString&)>& report);

} // namespace wd::ui
