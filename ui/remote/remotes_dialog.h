#pragma once

#include "ui/session/job_queue.h"
#include "worker/remote.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QListWidget;
class QProgressBar;

namespace wd::ui {

/// Adds, changes and removes the user's remote machines.
class RemotesDialog : public QDialog {
    Q_OBJECT
public:
    explicit RemotesDialog(QWidget* parent);

    /// The machine must already be saved.
    void copyWorkerTo(const std::string& name);

signals:
    /// `address` is that of the first device of a machine just added, and otherwise empty.
    void changed(const std::string& address);

private:
    void showSaved(const std::string& chosen);
    void showChosen();
    remote::Remote typed() const;
    void add(bool copiesWorker);
    void showOutcome(const Result<remote::Remote>& outcome);
    void remove();
    void showBusy(bool isBusy);
    void say(const std::string& text, const QColor& colour = {});

    QListWidget* m_list;
    QWidget* m_form;
    QLineEdit* m_host;
    QLineEdit* m_partition;
    QLineEdit* m_options;
    QLineEdit* m_worker;
    QLineEdit* m_name;
    QLabel* m_answer;
    QProgressBar* m_progress;
    QPushButton* m_connect;
    QPushButton* m_copy;
    QPushButton* m_cancel;
    QPushButton* m_remove;
    std::vector<remote::Remote> m_saved;
    JobQueue m_jobs;
};

} // namespace wd::ui
