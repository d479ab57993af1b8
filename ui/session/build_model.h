#pragma once

#include "project/planner.h"
#include "ui/session/compiler_job.h"
#include "ui/session/project_session.h"

#include <QTimer>

namespace wd::ui {

/// Compiles the session's sources and plans its launches in the background, whenever either has changed.
class BuildModel : public QObject {
    Q_OBJECT
public:
    BuildModel(ProjectSession& session, EditorTabs& tabs, FileWatcher& watcher, QObject* parent);

    /// The newest build. It is that of the present texts and choices where isCurrent().
    const SharedBuild& build() const { return m_build; }
    /// What was last asked to be built.
    const BuildRequest& request() const { return m_request; }
    /// What the project comes to with the newest build.
    const Planning& planning() const { return m_planning; }
    bool isCurrent() const { return !m_pause.isActive() && !m_compiles.isBusy() && !m_plans.isBusy(); }

    /// Builds without waiting for a pause in typing.
    void rebuild();

signals:
    void built();
    /// It follows each build, and each change of the project.
    void planned();

private:
    void takeBuild(Result<Build> build);
    void plan();

    ProjectSession& m_session;
    EditorTabs& m_tabs;
    FileWatcher& m_watcher;
    BuildRequest m_request;
    SharedBuild m_build = std::make_shared<const Build>();
    Planning m_planning{fail(Code::NoEntries, "There is no kernel to run.", "Open a source.")};
    QTimer m_pause;
    std::shared_ptr<BuildClient> m_compiler = std::make_shared<BuildClient>();
    JobQueue m_compiles{kCompilerGracePeriod};
    JobQueue m_plans;
};

} // namespace wd::ui
