#pragma once

#include "formats/write_guard.h"

class QWidget;

namespace wd::ui {

/// Where `problem` is a refusal of the write guard, this asks the user, and calls `replace` on their consent. It shows
/// any other problem as it is.
void askToReplace(QWidget* parent, const Finding& problem, const std::function<void()>& replace);

/// Writes a text file, and asks first where the guard objects.
void writeGuarded(QWidget* parent, const WriteGuard& guard, const OutputFile& output, const std::string& text);

} // namespace wd::ui
