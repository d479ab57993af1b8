#include "ui/session/project_file.h"

#include "project/project_file.h"
#include "ui/code/editor_tabs.h"
#include "ui/common/qt_text.h"
#include "ui/session/file_watcher.h"
#include "workbench/project_run.h"

namespace wd::ui {

ProjectFile::ProjectFile(ProjectSession& session, EditorTabs& tabs, FileWatcher& watcher, QObject* parent)
    : QObject(parent), m_session(session), m_tabs(tabs), m_watcher(watcher) {
    connect(&watcher, &FileWatcher::changed, this, [this](const std::string& file) {
        if (file == path()) reload();
    });
}

bool ProjectFile::isModified() const {
    return m_session.workspace().isProject && (m_isGone || m_session.project() != m_saved);
}

Result<void> ProjectFile::open(const std::string& file, bool isTrusted) {
    return attempt([&] {
        const TextFile read = require(readTextFile(absolutePath(file)));
        const Project opened = require(parseProject(read));
        const bool hasConsent =
            read.path == path() && optionsNeedingConsent(opened) == optionsNeedingConsent(m_session.project());
        if (!isTrusted && !hasConsent) require(checkConsent(opened));
        m_session.adopt(opened);
        markSaved(read.text);
    });
}

Result<void> ProjectFile::recover(const TextFile& basis, const std::string& edited) {
    return attempt([&] {
        // Its options need no consent: the user typed them, or has given it.
        m_session.adopt(require(parseProject({basis.path, edited})));
        markSaved(basis.text);
        m_saved = ProjectDraft(parseProject(basis).value_or(Project{})).project();
        emit stateChanged();
        reload();
    });
}

void ProjectFile::markSaved(const std::string& text) {
    m_saved = m_session.project();
    m_basis = m_lastSeen = text;
    m_isGone = false;
    m_watcher.watch(path());
    emit stateChanged();
}

void ProjectFile::reload() {
    const Result<TextFile> file = readTextFile(path());
    if (std::exchange(m_isGone, !file) != !file) emit stateChanged();
    if (!file || file->text == std::exchange(m_lastSeen, file->text)) return;
    if (isModified() && file->text != toToml(m_session.project()))
        emit conflicted();
    else if (const Result<void> opened = open(file->path); !opened)
        emit reloadFailed(opened.error());
}

Result<void> ProjectFile::save(const std::string& file) {
    return attempt([&] {
        for (const Document* document : m_tabs.documents())
            if (m_session.workspace().compiles(document->path()) && !document->isOnDisk())
                raise(Code::FileUnwritable, fmt::format("{} is not a file yet.", document->path()), "Save it first.");
        if (file == path() && readTextFile(file).value_or(TextFile{file, m_lastSeen}).text != m_lastSeen)
            raise(Code::FileUnwritable, fmt::format("{} has just changed on disk, and was not replaced.", file),
                  "Choose which version to keep, then save again.");
        const Project saved = file == path() ? m_session.project() : m_session.project().movedTo(absolutePath(file));
        emit aboutToSave();
        require(writeProject(saved));
        const std::string text = toToml(saved);
        m_session.adoptSaved(require(parseProject({saved.path, text})));
        markSaved(text);
    });
}

} // namespace wd::ui
