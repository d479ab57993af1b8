#include "ui/buffers/save_buffer_dialog.h"

#include "ui/common/qt_text.h"
#include "ui/common/widgets.h"

#include <QFileDialog>

namespace wd::ui {

void askToSaveBuffer(QWidget* parent, RunController& runs, const std::function<const PlannedBuffer*()>& shown,
                     Stage stage, const std::function<void(const QString&)>& report) {
    const auto tr = [](const char* text) { return QFileDialog::tr(text); };
    auto* dialog = new QFileDialog(parent, tr("Save Buffer"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    const QString hdf5 = tr("MATLAB v7.3 (*.mat)");
    dialog->setNameFilters({tr("NumPy (*.npy)"), tr("CSV (*.csv)"), tr("MATLAB (*.mat)"), hdf5, tr("PNG (*.png)"),
                            tr("JPEG (*.jpg)"), tr("Raw bytes (*.bin)")});
    dialog->setDefaultSuffix("npy");
    dialog->selectFile(toQt(shown()->label) + ".npy");
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                     [dialog](const QString& filter) { dialog->setDefaultSuffix(filter.section('.', -1).chopped(1)); });
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [=, &runs](const QString& path) {
        if (!shown()) return;
        const MatVersion version = dialog->selectedNameFilter() == hdf5 ? MatVersion::V73 : MatVersion::V5;
        const bool isAsked = runs.inspect(
            parent,
            [=, buffer = *shown()](Player& player) { return player.save(buffer, stage, path.toStdString(), version); },
            [=](const Result<Findings>& outcome) {
                if (!outcome) return showProblem(parent, outcome.error());
                report(tr("Saved %1.").arg(path));
                for (const Finding& note : *outcome)
                    messageBox(parent, QMessageBox::Information, toQt(note.message + "\n\n" + note.fix))->open();
            });
        if (!isAsked)
            showProblem(parent,
                        error(Code::FileUnwritable, "The buffer was not saved: this run's data is no longer held.",
                              "Save it after a run has finished."));
    });
    dialog->open();
}

} // namespace wd::ui
