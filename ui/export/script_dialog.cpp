#include "ui/export/script_dialog.h"

#include "ui/common/findings_table.h"
#include "ui/common/qt_text.h"
#include "ui/common/widgets.h"
#include "workbench/script_check.h"

#include <QDialogButtonBox>

namespace wd::ui {

ScriptDialog::ScriptDialog(const std::string& path, const BuildRequest& base, QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("CUDAKernel calls in %1").arg(toQt(fileNameOf(path))));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(820, 420);
    QLabel* calls = plainLabel("calls");
    calls->setText(tr("Checking…"));
    auto* problems = new FindingsTable;
    problems->setObjectName("scriptProblems");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(calls);
    layout->addWidget(problems, 1);
    layout->addWidget(buttons);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    const auto work = [path, base](const Job& job) {
        BuildClient compiler;
        return checkScript(path, base, compiler, job.stop);
    };
    m_jobs.add(work, [calls, problems](const auto& check) {
        calls->setText(toQt(join(check.calls, "\n", &CheckedCall::summary)));
        problems->showFindings(check.findings);
    });
}

} // namespace wd::ui
