#include "ui/export/export_dialog.h"

#include "ui/common/guarded_write.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "workbench/project_files.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace wd::ui {

ExportDialog::ExportDialog(Project project, std::vector<TextFile> texts, DeviceInfo device, std::size_t launch,
                           QWidget* parent)
    : QDialog(parent), m_project(std::move(project)), m_texts(std::move(texts)), m_device(std::move(device)),
      m_target(new QComboBox), m_launch(new QComboBox), m_folder(new QLineEdit), m_answer(plainLabel("answer")),
      m_export(new QPushButton(tr("&Export"))) {
    setWindowTitle(tr("Export"));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(620, 340);
    m_target->setObjectName("exportHost");
    // The entries are in the order of ExportTarget.
    m_target->addItem(tr("MATLAB script for CUDAKernel"),
                      tr("A function that loads one .ptx with its prototype and calls feval, with the data as .mat. "
                         "CUDAKernel takes no structs."));
    m_target->addItem(tr("MATLAB MEX gateway"), tr("A gateway that checks its inputs' classes and sizes, with a script "
                                                   "that compiles and calls it. It takes structs too."));
    m_target->addItem(tr("CuPy script"), tr("A Python script, with the PTX, and the data as .npy."));
    m_target->addItem(tr("C++ program with CMake"),
                      tr("A stand-alone program on the driver API, with its CMakeLists.txt, the PTX and the data."));
    m_launch->setObjectName("exportedLaunch");
    for (const ProjectLaunch& each : m_project.launches)
        m_launch->addItem(toQt(fmt::format("{}  {}", m_launch->count() + 1, each.kernel)));
    m_launch->setCurrentIndex(static_cast<int>(launch));
    m_folder->setObjectName("folder");
    const std::string beside = m_project.sources.empty() ? m_project.ptx : m_project.sources.front();
    m_folder->setText(QFileInfo(toQt(m_project.resolve(beside))).absoluteDir().filePath("export"));
    m_answer->setWordWrap(true);
    m_answer->setAlignment(Qt::AlignTop);
    m_answer->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_export->setObjectName("writeExport");
    QToolButton* choose = toolButton("browse", "open", {}, tr("Choose the folder"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(m_export, QDialogButtonBox::ActionRole);

    auto* form = new QFormLayout;
    form->addRow(tr("&As"), m_target);
    form->addRow(tr("&Launch"), m_launch);
    form->addRow(tr("Folder"), row({m_folder, choose}, m_folder));
    m_folder->setAccessibleName(tr("Folder"));
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(form);
    layout->addWidget(m_answer, 1);
    layout->addWidget(buttons);
    m_export->setDefault(true);
    form->setRowVisible(m_launch, m_launch->count() > 1);

    connect(m_target, &QComboBox::currentIndexChanged, this, &ExportDialog::showTarget);
    connect(choose, &QToolButton::clicked, this, &ExportDialog::browse);
    connect(m_export, &QPushButton::clicked, this, [this] { write(false); });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    showTarget();
}

void ExportDialog::showTarget() {
    m_answer->setText(m_target->currentData().toString() + "\n\n" +
                      tr("It checks its results against those of %1.").arg(toQt(m_device.name)));
    setTextColour(m_answer, theme().dim);
}

void ExportDialog::browse() {
    auto* dialog = new QFileDialog(this, tr("Export To"), m_folder->text());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    connect(dialog, &QFileDialog::fileSelected, m_folder, &QLineEdit::setText);
    dialog->open();
}

void ExportDialog::write(bool isForced) {
    emit starting();
    m_export->setEnabled(false);
    m_answer->setText(tr("Running and writing…"));
    QString folder = m_folder->text().trimmed();
    if (folder.startsWith("~/")) folder.replace(0, 1, QDir::homePath());
    const ExportRequest request{static_cast<ExportTarget>(m_target->currentIndex()),
                                folder.toStdString(),
                                m_launch->currentIndex(),
                                {filesOf(m_project), isForced}};
    const auto work = [this, request, project = m_project, texts = m_texts, device = m_device](const Job& job) {
        Player player;
        player.setWaitReport(
            [&](const std::string& notice) { job.post([this, notice] { m_answer->setText(toQt(notice)); }); });
        return exportProject(project, texts, device, request, player, job.stop);
    };
    m_jobs.replace(work, std::bind_front(&ExportDialog::showOutcome, this));
}

void ExportDialog::showOutcome(const Result<ExportReport>& outcome) {
    m_export->setEnabled(true);
    setTextColour(m_answer, outcome ? QColor() : theme().bad);
    if (outcome) {
        m_answer->setText(tr("Wrote %1. It needs a GPU that runs %2 code. %3\n\nTo run it, in that folder:\n%4")
                              .arg(toQt(join(outcome->written, ", ", fileNameOf)), toQt(outcome->target),
                                   toQt(join(outcome->notes, " ", &Finding::message)), toQt(outcome->howToRun)));
    } else if (WriteGuard::canForce(outcome.error())) {
        m_answer->setText(tr("Nothing was written."));
        askToReplace(this, outcome.error(), [this] { write(true); });
    } else {
        m_answer->setText(toQt(outcome.error().message + "\n\n" + outcome.error().fix));
    }
}

} // namespace wd::ui
