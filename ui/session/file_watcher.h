#pragma once

#include <QFileSystemWatcher>

#include <set>
#include <string>

namespace wd::ui {

/// Reports files that may have changed on disk, including those that are replaced, deleted or made again.
class FileWatcher : public QObject {
    Q_OBJECT
public:
    explicit FileWatcher(QObject* parent);

    /// A relative path is the name of a text with no file, and is ignored.
    void watch(const std::string& path);

signals:
    void changed(const std::string& path);

private:
    void report(const QString& fileOrFolder);

    QFileSystemWatcher m_watcher{this};
    std::set<QString> m_files;
    std::set<QString> m_armed; ///< The files and folders that m_watcher has, which it can only list slowly.
};

} // namespace wd::ui
