#pragma once

#include "classroom/exercise.h"
#include "ui/classroom/lessons.h"

#include <QObject>
#include <QThreadPool>

class QAction;
class QStackedWidget;

namespace wd::ui {

class Desk;
class EditorTabs;
class LessonPanel;
class Panels;
class ChecklistView;
class WelcomePage;

/// The welcome page, the lesson of the open project, checking it, and grading.
class Classroom : public QObject {
    Q_OBJECT
public:
    Classroom(Desk& desk, EditorTabs& tabs, Panels& panels, QWidget* window);
    ~Classroom() override;

    /// The welcome page or else the panels: the window's central widget.
    QWidget* pages() const;
    void showWelcome();
    void leaveWelcome();

    QAction* welcomeAction() const { return m_welcomeAction; }
    QAction* checkAction() const { return m_checkAction; }
    QAction* gradeAction() const { return m_gradeAction; }
    bool isChecking() const { return m_isChecking; }

signals:
    void fileChosen(const QString& path);
    void templateChosen(const std::string& name, const std::string& text);
    void placeChosen(const wd::Location& place);
    void runRequested();

private:
    void openLesson(const Lesson& lesson, bool isFresh);
    void followProject();
    /// The files of the lesson's solution, where all are sources that an editor can take.
    QStringList solutionFiles() const;
    void useSolution();
    void check();
    void grade();

    Desk& m_desk;
    EditorTabs& m_tabs;
    Panels& m_panels;
    QWidget* m_window;
    QAction* m_welcomeAction;
    QAction* m_checkAction;
    QAction* m_gradeAction;
    QStackedWidget* m_pages;
    WelcomePage* m_welcome;
    LessonPanel* m_lessonPanel;
    ChecklistView* m_checklist;

    std::string m_projectPath;
    std::optional<Lesson> m_lesson;
    std::optional<Lesson> m_original; ///< That it is a copy of.

    BuildClient m_compiler; ///< These two are used only on m_thread.
    Player m_session;
    QThreadPool m_thread;
    std::stop_source m_stop;
    bool m_isChecking = false;
};

} // namespace wd::ui
