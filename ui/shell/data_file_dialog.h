#pragma once

#include <QWidget>

#include <functional>

namespace wd::ui {

/// Asks for a data file and, if it holds several arrays, for one of them. The answer is a path such as "x.npz:NAME".
/// It returns at once, and calls back unless the user cancels.
void askForDataFile(QWidget* parent, const QString& title, const std::function<void(const QString&)>& then);

} // namespace wd::ui
