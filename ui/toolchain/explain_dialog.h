#pragma once

#include "compiler/explain.h"
#include "ui/session/job_queue.h"

#include <QDialog>

class QPlainTextEdit;
class QVBoxLayout;

namespace wd::ui {

/// Explains an error as it is pasted, with no file open. It deletes itself when closed.
class ExplainDialog : public QDialog {
    Q_OBJECT
public:
    explicit ExplainDialog(QWidget* parent);

private:
    void explain();
    void showExplanation(const Explanation& explanation);

    QPlainTextEdit* m_pasted;
    QPlainTextEdit* m_cause;
    QVBoxLayout* m_commands;
    JobQueue m_jobs;
};

} // namespace wd::ui
