// The part of Desk that keeps the project: its draft, its plan and its file.

#include "project/constants.h"
#include "project/project_file.h"
#include "ui/common/qt_text.h"
#include "ui/editor/editor_tabs.h"
#include "ui/window/desk.h"
#include "workbench/project_run.h"

#include <QFileInfo>
#include <QtConcurrentRun>

namespace wd::ui {
namespace {

std::string absolutePath(const std::string& path) {
    return QFileInfo(toQt(path)).absoluteFilePath().toStdString();
}

/// All of a project that a build depends on, beside the workspace.
auto buildInputsOf(const Project& project) {
    std::vector<std::string> instances = kernelNames(project).value_or(std::vector<std::string>());
    std::erase_if(instances, [](const std::string& name) { return !contains(name, "<"); });
    return std::pair(resolveOptions(project).value_or(CompileOptions{}).defines, instances);
}

} // namespace

Project Desk::project() const {
    return m_workspace.applyTo(m_draft.project());
}

bool Desk::isProjectModified() const {
    return m_workspace.isProject && (m_isProjectFileGone || project() != m_savedProject);
}

void Desk::editProject(const std::function<void(Project&)>& edit) {
    editDraft([&](ProjectDraft& draft) { edit(draft.project()); });
}

void Desk::editDraft(const std::function<void(ProjectDraft&)>& edit) {
    const Project before = project();
    const std::size_t launch = m_draft.current();
    const std::string kernel = m_draft.currentKernel();
    edit(m_draft);
    if (project() == before && m_draft.current() == launch) return;
    m_draft.markEdited();
    if (const std::string next = m_draft.currentKernel(); next != kernel && !next.empty())
        change([&](Workspace& workspace) { workspace.kernel = next; });
    if (buildInputsOf(project()) != buildInputsOf(before)) buildSoon();
    emit projectChanged();
    plan();
}

void Desk::followChoices(const Workspace& before) {
    if (m_workspace.isProject != before.isProject) return;
    if (m_workspace.source != before.source && !m_workspace.isProject) {
        m_otherDrafts.insert_or_assign(before.source, m_draft);
        if (const auto known = m_otherDrafts.extract(m_workspace.source))
            m_draft = known.mapped();
        else if (!before.source.empty() && m_tabs.find(before.source))
            m_draft = ProjectDraft();
        else if (m_workspace.source.empty() && !m_workspace.ptx)
            m_draft = ProjectDraft();
        if (m_draft.project().launches.size() > 1) m_workspace.kernel = m_draft.currentKernel();
    } else if (m_workspace.kernel != before.kernel) {
        m_draft.chooseKernel(m_workspace.kernel, *m_build);
    }
}

void Desk::followBuild() {
    m_draft.follow(*m_build);
    emit projectChanged();
    plan();
}

void Desk::plan() {
    ++m_planRevision;
    if (std::exchange(m_isPlanning, true)) return;
    QtConcurrent::run([build = m_build, edited = project()] {
        return std::make_shared<const Planning>(planRun(edited, moduleOf(*build)));
    }).then(this, [this, revision = m_planRevision](const std::shared_ptr<const Planning>& planning) {
        m_isPlanning = false;
        if (revision != m_planRevision) return plan();
        m_planning = planning;
        emit planned();
    });
}

Result<void> Desk::openProject(const std::string& path, bool isTrusted) {
    return attempt([&] {
        const TextFile file = require(readTextFile(absolutePath(path)));
        const Project opened = require(parseProject(file));
        const bool isReloaded = file.path == m_draft.project().path;
        if (!isTrusted && !(isReloaded && optionsNeedingConsent(opened) == optionsNeedingConsent(project())))
            require(checkConsent(opened));
        adopt(opened, file.text);
    });
}

Workspace Desk::workspaceOf(const Project& project) const {
    Workspace next = m_workspace.openedFrom(project);
    if (const std::string ptx = project.resolve(project.ptx); !project.ptx.empty())
        next.ptx = m_tabs.find(ptx) ? m_tabs.find(ptx)->file() : require(readTextFile(ptx));
    for (const std::string& source : project.sources)
        if (!m_tabs.find(project.resolve(source))) require(openForReading(project.resolve(source)));
    return next;
}

void Desk::adopt(const Project& opened, const std::string& savedText) {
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
    m_savedProject = project();
    m_projectText = m_projectBasis = savedText;
    m_isProjectFileGone = false;
    if (!isReloaded) openTabs();
    watch(opened.path);
    buildNow();
    emit workspaceChanged();
    if (isReloaded) return;
    emit projectOpened();
    emit fileUsed(toQt(opened.path));
}

void Desk::openTabs() {
    const Workspace wanted = m_workspace;
    require(m_tabs.open(wanted.mainFile()));
    for (const std::string& source : wanted.linked) require(m_tabs.open(source));
    m_tabs.setCurrentWidget(m_tabs.find(wanted.mainFile()));
}

void Desk::reloadProject() {
    const Result<TextFile> file = readTextFile(m_draft.project().path);
    if (std::exchange(m_isProjectFileGone, !file) != !file) emit projectChanged();
    if (!file || file->text == std::exchange(m_projectText, file->text)) return;
    if (isProjectModified() && file->text != toToml(project()))
        emit projectChangedOnDisk();
    else if (const Result<void> opened = openProject(file->path); !opened)
        emit failed(opened.error());
}

Result<void> Desk::saveProject(const std::string& path) {
    return attempt([&] {
        for (const Document* document : m_tabs.documents())
            if (m_workspace.compiles(document->path()) && !document->isOnDisk())
                raise(Code::FileUnwritable, fmt::format("{} is not a file yet.", document->path()), "Save it first.");
        if (path == m_draft.project().path &&
            readTextFile(path).value_or(TextFile{path, m_projectText}).text != m_projectText)
            raise(Code::FileUnwritable, fmt::format("{} has just changed on disk, and was not replaced.", path),
                  "Choose which version to keep, then save again.");
        const Project saved = path == m_draft.project().path ? project() : project().movedTo(absolutePath(path));
        emit aboutToSaveProject();
        require(writeProject(saved));
        m_isProjectFileGone = false;
        m_projectText = m_projectBasis = toToml(saved);
        m_draft.project() = require(parseProject({saved.path, m_projectText}));
        m_workspace.options.includeFolders = m_workspace.openedFrom(saved).options.includeFolders;
        m_workspace.isProject = true;
        m_savedProject = project();
        watch(saved.path);
        emit projectChanged();
        emit fileUsed(toQt(saved.path));
    });
}

void Desk::closeProject() {
    m_draft = ProjectDraft();
    change([&](Workspace& next) {
        next = next.openedFrom({});
        next.isProject = false;
        if (const Document* shown = m_tabs.current()) next.focusOn(shown->path());
    });
    emit projectChanged();
}

} // namespace wd::ui
