#include "ui/session/project_session.h"

#include "project/constants.h"
#include "ui/code/editor_tabs.h"
#include "ui/common/qt_text.h"
#include "ui/session/file_watcher.h"

namespace wd::ui {
namespace {

/// All of a project that a build depends on, beside the workspace.
auto buildInputsOf(const Project& project) {
    std::vector<std::string> instances = kernelNames(project).value_or(std::vector<std::string>());
    std::erase_if(instances, [](const std::string& name) { return !contains(name, "<"); });
    return std::pair(resolveOptions(project).value_or(CompileOptions{}).defines, instances);
}

} // namespace

ProjectSession::ProjectSession(EditorTabs& tabs, FileWatcher& watcher, QObject* parent)
    : QObject(parent), m_tabs(tabs), m_watcher(watcher) {
    connect(&watcher, &FileWatcher::changed, this, &ProjectSession::reload);
    connect(&tabs, &EditorTabs::added, this, [this](const Document* document) { m_watcher.watch(document->path()); });
    connect(&tabs, &EditorTabs::edited, this, [this] {
        if (m_workspace.ptx && !m_workspace.isPtxPinned) takePtxFromTab(m_workspace.ptx->path);
        emit buildInputChanged(true);
    });
    connect(&tabs, &EditorTabs::focused, this, [this](const std::string& path) {
        if (isPtxFile(path))
            takePtxFromTab(path);
        else
            change([&](Workspace& next) { next.focusOn(path); });
    });
    connect(&tabs, &EditorTabs::closed, this, [this](const std::string& path) {
        change([&](Workspace& next) { next.forget(path); });
        if (isPtxFile(path) && m_workspace.source.empty()) releasePtx();
        reload(path);
        emit buildInputChanged(false); // The tab may have held a header with unsaved text.
    });
    connect(&tabs, &EditorTabs::saved, this, [this](const std::string& oldPath, const std::string& path) {
        change([&](Workspace& next) {
            if (next.source == oldPath) next.source = path;
            std::ranges::replace(next.linked, oldPath, path);
        });
        if (isPtxFile(path)) takePtxFromTab(path);
        m_watcher.watch(path);
        emit fileUsed(toQt(path));
    });
}

ProjectSession::Snapshot ProjectSession::snapshot() const {
    Snapshot now{project()};
    now.project.options.toolkit = m_workspace.options.toolkit;
    now.project.options.hostCompiler = m_workspace.options.hostCompiler;
    for (const Document* document : m_tabs.documents())
        if (document->isModified() || m_workspace.compiles(document->path())) now.texts.push_back(document->file());
    if (m_workspace.ptx) {
        now.project.ptx = std::filesystem::absolute(m_workspace.ptx->path);
        now.texts.push_back({now.project.resolve(now.project.ptx), m_workspace.ptx->text});
    }
    return now;
}

void ProjectSession::change(const std::function<void(Workspace&)>& edit) {
    const Workspace before = m_workspace;
    edit(m_workspace);
    if (m_workspace == before) return;
    followChoices(before);
    emit buildInputChanged(m_workspace.prototype != before.prototype);
    emit workspaceChanged();
}

void ProjectSession::followChoices(const Workspace& before) {
    if (m_workspace.isProject != before.isProject) return;
    if (m_workspace.source != before.source && !m_workspace.isProject) {
        m_otherDrafts.insert_or_assign(before.source, m_draft);
        if (const auto known = m_otherDrafts.extract(m_workspace.source))
            m_draft = known.mapped();
        else if (m_tabs.find(before.source) || (m_workspace.source.empty() && !m_workspace.ptx))
            m_draft = ProjectDraft();
        if (m_draft.project().launches.size() > 1) m_workspace.kernel = m_draft.currentKernel();
    } else if (m_workspace.kernel != before.kernel) {
        m_draft.chooseKernel(m_workspace.kernel, *m_build);
    }
}

void ProjectSession::editProject(const std::function<void(Project&)>& edit) {
    editDraft([&](ProjectDraft& draft) { edit(draft.project()); });
}

void ProjectSession::editDraft(const std::function<void(ProjectDraft&)>& edit) {
    const Project before = project();
    const std::size_t launch = m_draft.current();
    const std::string kernel = m_draft.currentKernel();
    edit(m_draft);
    if (project() == before && m_draft.current() == launch) return;
    m_draft.markEdited();
    if (const std::string next = m_draft.currentKernel(); next != kernel && !next.empty())
        change([&](Workspace& workspace) { workspace.kernel = next; });
    if (buildInputsOf(project()) != buildInputsOf(before)) emit buildInputChanged(true);
    emit projectChanged();
}

void ProjectSession::follow(const SharedBuild& build) {
    m_build = build;
    m_draft.follow(*build);
    emit projectChanged();
}

Result<void> ProjectSession::open(const std::string& path) {
    const std::string absolute = absolutePath(path);
    return attempt([&] {
        // The example makes way for the user's own file, unless it has been edited.
        Document* example = m_tabs.count() == 1 && !m_tabs.current()->isOnDisk() && !m_tabs.current()->isModified()
                                ? m_tabs.current()
                                : nullptr;
        if (isPtxFile(path)) {
            usePtx(require(readTextFile(absolute)));
            if (example && std::filesystem::path(example->path()).stem() == std::filesystem::path(path).stem())
                example = nullptr;
            // A PTX file with no source beside it is the thing to edit.
            if ((example || m_tabs.count() == 0 || m_tabs.find(absolute)) && extensionOf(path) == ".ptx")
                require(m_tabs.open(absolute));
            takePtxFromTab(absolute);
        } else {
            require(m_tabs.open(absolute));
        }
        if (example) m_tabs.requestClose(example);
        emit fileUsed(toQt(absolute));
    });
}

Result<void> ProjectSession::link(const std::string& path) {
    if (m_workspace.source.empty()) return open(path);
    return readTextFile(absolutePath(path)).and_then([this](const TextFile& file) {
        change([&](Workspace& next) {
            if (!next.compiles(file.path)) next.linked.push_back(file.path);
        });
        QWidget* shown = m_tabs.currentWidget();
        return m_tabs.open(file.path).map([&](Document*) { m_tabs.setCurrentWidget(shown); });
    });
}

void ProjectSession::usePtx(const TextFile& ptx, bool isPinned) {
    change([&](Workspace& next) { std::tie(next.ptx, next.isPtxPinned) = std::pair(ptx, isPinned); });
}

void ProjectSession::releasePtx() {
    change([](Workspace& next) { next.ptx.reset(); });
}

void ProjectSession::takePtxFromTab(const std::string& path) {
    if (const Document* document = m_tabs.find(path)) usePtx(document->file());
}

void ProjectSession::reload(const std::string& path) {
    if (Document* document = m_tabs.find(path)) return document->reload();
    if (!m_workspace.ptx || m_workspace.isPtxPinned || m_workspace.ptx->path != path) return;
    if (const Result<TextFile> file = readTextFile(path)) usePtx(*file);
}

Workspace ProjectSession::workspaceOf(const Project& project) const {
    Workspace next = m_workspace.openedFrom(project);
    if (const std::string ptx = project.resolve(project.ptx); !project.ptx.empty())
        next.ptx = m_tabs.find(ptx) ? m_tabs.find(ptx)->file() : require(readTextFile(ptx));
    for (const std::string& source : project.sources)
        if (!m_tabs.find(project.resolve(source))) require(openForReading(project.resolve(source)));
    return next;
}

void ProjectSession::adopt(const Project& opened) {
    Workspace next = workspaceOf(opened);
    const bool isReloaded = opened.path == m_draft.project().path;
    for (Document* document : m_tabs.documents())
        if (!isReloaded && !document->hasUnsavedText() && !next.compiles(document->path()))
            m_tabs.requestClose(document);
    const std::size_t launch = isReloaded ? m_draft.current() : 0;
    m_draft = ProjectDraft(opened);
    m_draft.select(launch);
    next.kernel = m_draft.currentKernel();
    m_workspace = next;
    if (!isReloaded) openTabs();
    emit buildInputChanged(false);
    emit workspaceChanged();
    if (isReloaded) return;
    emit projectOpened();
    emit fileUsed(toQt(opened.path));
}

void ProjectSession::adoptSaved(const Project& saved) {
    m_draft.project() = saved;
    m_workspace.options.includeFolders = m_workspace.openedFrom(saved).options.includeFolders;
    m_workspace.isProject = true;
    emit projectChanged();
    emit fileUsed(toQt(saved.path));
}

void ProjectSession::openTabs() {
    const Workspace wanted = m_workspace;
    require(m_tabs.open(wanted.mainFile()));
    for (const std::string& source : wanted.linked) require(m_tabs.open(source));
    m_tabs.setCurrentWidget(m_tabs.find(wanted.mainFile()));
}

void ProjectSession::closeProject() {
    m_draft = ProjectDraft();
    change([&](Workspace& next) {
        next = next.openedFrom({});
        next.isProject = false;
        if (const Document* shown = m_tabs.current()) next.focusOn(shown->path());
    });
    emit projectChanged();
}

std::vector<Project> ProjectSession::editedForms() const {
    std::vector<Project> forms;
    for (const auto& [source, draft] : m_otherDrafts) {
        if (!m_tabs.find(source)) continue;
        Workspace there = m_workspace;
        there.focusOn(source);
        for (const Project& form : draft.editedForms()) forms.push_back(there.applyTo(form));
    }
    if (m_workspace.mainFile().empty()) return forms;
    for (const Project& form : m_draft.editedForms()) forms.push_back(m_workspace.applyTo(form));
    if (!m_draft.isEdited() && (!forms.empty() || m_workspace.hasTypedChoices()))
        forms.push_back(m_workspace.applyTo({.launches = {{m_workspace.kernel}}}));
    return forms;
}

void ProjectSession::restoreForm(const Project& form) {
    Workspace wanted = workspaceOf(form);
    wanted.isProject = false;
    change([&](Workspace& next) { next = wanted; });
    m_draft.restore(form);
    change([&](Workspace& next) { next.kernel = m_draft.currentKernel(); });
    openTabs();
    emit projectChanged();
}

} // namespace wd::ui
