#pragma once

#include "workbench/project_draft.h"
#include "workbench/workspace.h"

#include <QByteArray>

namespace wd::ui {

/// What the user has set up for one source: its launch forms, and the choices that Workspace::takeChoicesOf() copies.
struct SourceSetup {
    Workspace workspace;
    ProjectDraft draft;

    /// The edited forms, each as a project with the workspace's files and options.
    std::vector<Project> editedForms() const;

    QByteArray toJson() const;
    /// It gives nothing for bytes that are no JSON object. A later release reads what an earlier one wrote.
    static std::optional<SourceSetup> fromJson(const QByteArray& bytes);
};

} // namespace wd::ui
