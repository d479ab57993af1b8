#include "ui/run/template_dialog.h"

#include "ui/common/qt_text.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>

namespace wd::ui {

TemplateDialog::TemplateDialog(const KernelTemplate& pattern, QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Instance of %1").arg(toQt(pattern.name)));
    setAttribute(Qt::WA_DeleteOnClose);
    auto* form = new QFormLayout(this);
    QList<QLineEdit*> fields;
    for (const KernelTemplate::Parameter& parameter : pattern.parameters) {
        fields << new QLineEdit(parameter.isType ? "float" : "256");
        fields.back()->setObjectName(toQt(parameter.name));
        fields.back()->setPlaceholderText(tr("its default"));
        form->addRow((parameter.isType ? tr("Type %1") : tr("Value %1")).arg(toQt(parameter.name)), fields.back());
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [this, fields, name = toQt(pattern.name)] {
        QStringList arguments;
        for (const QLineEdit* field : fields)
            if (!field->text().trimmed().isEmpty()) arguments << field->text().trimmed();
        emit instanceChosen(name + '<' + arguments.join(", ") + '>');
    });
}

} // namespace wd::ui
