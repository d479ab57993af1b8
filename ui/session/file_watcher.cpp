#include "ui/session/file_watcher.h"

#include <QFileInfo>

namespace wd::ui {

FileWatcher::FileWatcher(QObject* parent) : QObject(parent) {
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, &FileWatcher::report);
    // A compiler or an editor may replace a file by a new one, which only the folder's watch sees.
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, &FileWatcher::report);
}

void FileWatcher::watch(const std::string& path) {
    const QFileInfo file(QString::fromStdString(path));
    if (!file.isAbsolute()) return;
    m_files.insert(file.filePath());
    for (const QString& watched : {file.filePath(), file.path()})
        if (!m_armed.contains(watched) && QFileInfo::exists(watched) && m_watcher.addPath(watched))
            m_armed.insert(watched);
}

void FileWatcher::report(const QString& fileOrFolder) {
    // Qt forgets a path whose file has been removed or replaced.
    if (!m_watcher.files().contains(fileOrFolder) && !m_watcher.directories().contains(fileOrFolder))
        m_armed.erase(fileOrFolder);
    for (const QString& file : m_files) {
        if (file != fileOrFolder && QFileInfo(file).path() != fileOrFolder) continue;
        watch(file.toStdString());
        emit changed(file.toStdString());
    }
}

} // namespace wd::ui
