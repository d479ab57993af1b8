#pragma once

#include "source/outline.h"

#include <QDialog>

namespace wd::ui {

/// A named field for each parameter of a template kernel.
class TemplateDialog : public QDialog {
    Q_OBJECT
public:
    TemplateDialog(const KernelTemplate& pattern, QWidget* parent);

signals:
    /// The name is one such as "reduce<float, 256>".
    void instanceChosen(const QString& name);
};

} // namespace wd::ui
