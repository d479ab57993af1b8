#pragma once

#include "ui/session/job_queue.h"
#include "workbench/doctor.h"

#include <QDialog>

class QLabel;
class QPushButton;
class QTreeWidget;

namespace wd::ui {

/// Shows diagnose()'s result, and lets the user pick a toolkit. It deletes itself when closed.
class DoctorDialog : public QDialog {
    Q_OBJECT
public:
    /// `toolkit` is the one in use, or empty for the default.
    explicit DoctorDialog(QWidget* parent, QString toolkit = {});

signals:
    /// The root is empty for the default toolkit.
    void toolkitChosen(const QString& root);

private:
    void choose(const QString& root);
    void examine();
    void showDiagnosis(const Diagnosis& diagnosis);
    void showSelection();

    QString m_toolkit;
    QTreeWidget* m_tree;
    QLabel* m_detail;
    QLabel* m_verdict;
    QPushButton* m_use;
    JobQueue m_jobs;
};

} // namespace wd::ui
