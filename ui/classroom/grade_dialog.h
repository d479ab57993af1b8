#pragma once

#include "classroom/grading.h"
#include "ui/session/job_queue.h"

#include <QDialog>

class QLabel;
class QPushButton;
class QTreeWidget;

namespace wd::ui {

class ChecklistView;

/// Grades a class against one project, in the background.
class GradeDialog : public QDialog {
    Q_OBJECT
public:
    GradeDialog(Project project, Exercise exercise, QWidget* parent);

private:
    void start(const QStringList& paths);
    void save(const QString& folder, bool isForced);
    void showGrade(const Grade& grade, std::size_t total);
    void showBusy(bool isBusy);

    Project m_project;
    Exercise m_exercise;
    std::vector<Grade> m_grades;
    QTreeWidget* m_table;
    ChecklistView* m_checklist;
    QLabel* m_status;
    QPushButton* m_folder;
    QPushButton* m_files;
    QPushButton* m_save;
    JobQueue m_jobs;
};

} // namespace wd::ui
