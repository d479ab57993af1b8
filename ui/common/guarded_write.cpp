#include "ui/common/guarded_write.h"

#include "ui/common/qt_text.h"
#include "ui/common/widgets.h"

#include <QPushButton>

namespace wd::ui {

void askToReplace(QWidget* parent, const Finding& problem, const std::function<void()>& replace) {
    if (!WriteGuard::canForce(problem)) return showProblem(parent, problem);
    QMessageBox* box = messageBox(parent, QMessageBox::Warning, toQt(problem.message), QMessageBox::Cancel);
    box->setDefaultButton(QMessageBox::Cancel);
    QPushButton* button = box->addButton(QMessageBox::tr("Replace"), QMessageBox::DestructiveRole);
    button->setObjectName("replaceAnyway");
    QObject::connect(button, &QPushButton::clicked, parent, replace);
    box->open();
}

void writeGuarded(QWidget* parent, const WriteGuard& guard, const OutputFile& output, const std::string& text) {
    const auto write = [parent, path = output.path, text] { showIfFailed(parent, writeFile(path, text)); };
    if (const Result<void> allowed = guard.check(output); !allowed) return askToReplace(parent, allowed.error(), write);
    write();
}

} // namespace wd::ui
