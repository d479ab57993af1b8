#pragma once

#include "project/planner.h"
#include "ui/controllers/build_controller.h"
#include "ui/window/unsaved_work.h"
#include "workbench/project_draft.h"
#include "workbench/workspace.h"

#include <QFileSystemWatcher>
#include <QUndoStack>

namespace wd::ui {

class EditorTabs;

/// Keeps the build in step with the open files and the user's choices, and applies fixes to either.
class Desk : public QObject {
    Q_OBJECT
public:
    Desk(EditorTabs& tabs, QObject* parent);

    const Workspace& workspace() const { return m_workspace; }
    /// The newest. It is that of the present texts and choices where isCurrent().
    const SharedBuild& build() const { return m_build; }
    /// What was last asked to be built.
    const BuildRequest& request() const { return m_request; }
    bool isCurrent() const { return !m_pause.isActive() && !m_builds.isBusy() && !m_isPlanning; }

    /// Changes the user's choices, and builds again if they differ.
    void change(const std::function<void(Workspace&)>& edit);
    /// Builds without waiting for the pause in typing.
    void buildNow();

    Result<void> open(const std::string& path);
    /// Opens a source to be compiled with the current one, until its tab is closed.
    Result<void> link(const std::string& path);
    void pinPtx();
    void releasePtx();
    Result<void> savePtx(const std::string& path) const;

    Result<void> apply(const QuickFix& quickFix);
    QUndoStack& fixes() { return m_fixes; }

    // In desk_project.cpp. There always is a project; that of a bare source has no file.
    /// The draft, with the workspace's files and options.
    Project project() const;
    const ProjectDraft& draft() const { return m_draft; }
    /// What the project comes to with the newest build.
    const Planning& planning() const { return *m_planning; }
    /// Its files and compiler options are the workspace's, and go through change().
    void editProject(const std::function<void(Project&)>& edit);
    void editDraft(const std::function<void(ProjectDraft&)>& edit);
    /// It has been edited, or its file is gone.
    bool isProjectModified() const;
    Result<void> openProject(const std::string& path, bool isTrusted = false);
    Result<void> saveProject(const std::string& path);
    void closeProject();

    // In desk_recovery.cpp.
    std::vector<UnsavedForm> unsavedForms() const;
    /// After the texts, for its sources may be among them.
    Result<void> recover(const UnsavedForm& form);

signals:
    void aboutToSaveProject();
    void projectOpened();
    void projectChanged();
    /// While it has unsaved changes here.
    void projectChangedOnDisk();
    /// After each build, and each change of the project.
    void planned();
    void workspaceChanged();
    void built();
    void fileUsed(const QString& path);
    void failed(const wd::Finding& finding);

private:
    /// A PTX file that has a tab is what that tab holds.
    void takePtxFrom(const std::string& path);
    void buildSoon();
    void followChoices(const Workspace& before);
    void followBuild();
    void plan();
    /// Raises where one of the project's files is neither in a tab nor on disk.
    Workspace workspaceOf(const Project& project) const;
    void adopt(const Project& opened, const std::string& savedText);
    void openTabs();
    void reloadProject();
    void recoverBare(const Project& form);
    void watch(const std::string& path);
    void reload(const QString& path);
    void record(const QuickFix& quickFix, std::function<void()> undo);
    void recordChoice(const QuickFix& quickFix, const Workspace& before);
    void editText(const QuickFix& quickFix);
    void recompilePtx(const QuickFix& quickFix);
    void choose(const QuickFix& quickFix, const std::function<void(Workspace&)>& edit);

    EditorTabs& m_tabs;
    Workspace m_workspace;
    SharedBuild m_build = std::make_shared<const Build>();
    BuildRequest m_request;
    BuildController m_builds;
    QTimer m_pause;
    QFileSystemWatcher m_watcher;
    QUndoStack m_fixes;

    ProjectDraft m_draft;
    std::map<std::string, ProjectDraft> m_otherDrafts; ///< Of the bare sources in other tabs.
    Project m_savedProject;
    std::string m_projectText;  ///< As it was last seen on disk.
    std::string m_projectBasis; ///< The file's text that the draft was made from.
    bool m_isProjectFileGone = false;
    std::shared_ptr<const Planning> m_planning = std::make_shared<const Planning>(
        Planning{fail(Code::NoEntries, "There is no kernel to run.", "Open a source.")});
    std::uint64_t m_planRevision = 0;
    bool m_isPlanning = false;
};

} // namespace wd::ui
