#include "ui/session/build_model.h"

#include "project/constants.h"
#include "ui/code/editor_tabs.h"
#include "ui/session/file_watcher.h"
#include "workbench/project_run.h"

namespace wd::ui {

BuildModel::BuildModel(ProjectSession& session, EditorTabs& tabs, FileWatcher& watcher, QObject* parent)
    : QObject(parent), m_session(session), m_tabs(tabs), m_watcher(watcher) {
    constexpr int kTypingPauseMs = 150;
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &BuildModel::rebuild);
    connect(&session, &ProjectSession::buildInputChanged, this, [this](bool isTyped) {
        m_compiles.cancel(); // The lines and columns of its findings would be those of an older text.
        m_pause.start(isTyped ? kTypingPauseMs : 0);
    });
    connect(&session, &ProjectSession::projectChanged, this, &BuildModel::plan);
}

void BuildModel::rebuild() {
    m_pause.stop();
    const Workspace& workspace = m_session.workspace();
    std::vector<TextFile> files;
    for (const Document* document : m_tabs.documents())
        if ((document->isModified() && !isPtxFile(document->path())) || workspace.compiles(document->path()))
            files.push_back(document->file());
    const Project project = m_session.project();
    for (const std::string& source : project.sources)
        if (workspace.isProject && !m_tabs.find(project.resolve(source)))
            files.push_back(readTextFile(project.resolve(source)).value_or(TextFile{project.resolve(source)}));
    m_request = workspace.requestFor(files);
    if (const Result<CompileOptions> options = resolveOptions(project))
        m_request.sources.options.defines = options->defines;
    requestKernels(m_request, kernelNames(project).value_or(std::vector<std::string>()));
    if (workspace.ptx) m_watcher.watch(workspace.ptx->path);
    m_compiles.replace(askCompiler(m_compiler, m_request), std::bind_front(&BuildModel::takeBuild, this));
}

void BuildModel::takeBuild(Result<Build> build) {
    m_build = std::make_shared<const Build>(build ? std::move(*build) : Build{{build.error()}});
    m_session.follow(m_build);
    emit built();
}

void BuildModel::plan() {
    m_plans.replace(
        [build = m_build, project = m_session.project()](const Job&) { return planRun(project, moduleOf(*build)); },
        [this](Planning planning) {
            m_planning = std::move(planning);
            emit planned();
        });
}

} // namespace wd::ui
