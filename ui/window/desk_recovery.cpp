// The part of Desk that hands its unsaved forms to Recovery, and takes them back after a crash.

#include "project/project_file.h"
#include "ui/editor/editor_tabs.h"
#include "ui/window/desk.h"

namespace wd::ui {

std::vector<UnsavedForm> Desk::unsavedForms() const {
    if (m_workspace.isProject) {
        // Unsaved text comes back in its project.
        if (!isProjectModified() && !m_tabs.hasUnsavedText()) return {};
        return {{{m_draft.project().path, m_projectBasis}, toToml(project())}};
    }
    std::vector<UnsavedForm> forms;
    for (const auto& [source, draft] : m_otherDrafts) {
        if (!m_tabs.find(source)) continue;
        Workspace there = m_workspace;
        there.focusOn(source);
        for (const Project& form : draft.editedForms()) forms.push_back({.text = toToml(there.applyTo(form))});
    }
    if (m_workspace.mainFile().empty()) return forms;
    std::vector<Project> own = m_draft.editedForms();
    if (!m_draft.isEdited() && (!own.empty() || !forms.empty() || m_workspace.hasTypedChoices()))
        own.push_back({.launches = {{m_workspace.kernel}}});
    for (const Project& form : own) forms.push_back({.text = toToml(m_workspace.applyTo(form))});
    return forms;
}

Result<void> Desk::recover(const UnsavedForm& form) {
    return attempt([&] {
        // Its options need no consent: the user typed them, or has given it.
        const Project kept = require(parseProject({form.saved.path, form.text}));
        if (kept.path.empty()) return recoverBare(kept);
        adopt(kept, form.saved.text);
        m_savedProject = ProjectDraft(parseProject(form.saved).value_or(Project{})).project();
        emit projectChanged();
        reloadProject();
    });
}

void Desk::recoverBare(const Project& form) {
    Workspace wanted = workspaceOf(form);
    wanted.isProject = false;
    change([&](Workspace& next) { next = wanted; });
    m_draft.restore(form);
    change([&](Workspace& next) { next.kernel = m_draft.currentKernel(); });
    openTabs();
    emit projectChanged();
}

} // namespace wd::ui
