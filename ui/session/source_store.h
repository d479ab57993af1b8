#pragma once

#include "ui/session/job_queue.h"

#include <QDir>

#include <map>

namespace wd::ui {

/// Keeps what the user has set up for each source or project, beside the user's settings. It has a file for each part
/// of that, such as "forms", and writes it as soon as it changes, so that neither quitting nor a crash loses it.
class SourceStore : public QObject {
    Q_OBJECT
public:
    explicit SourceStore(QObject* parent);
    ~SourceStore() override { m_writes.wait(); }

    /// It is empty where nothing is kept.
    QByteArray read(const std::string& source, const char* part) const;
    /// Writes in the background, and returns whether the bytes differ from those kept. Empty bytes remove the part.
    bool write(const std::string& source, const char* part, const QByteArray& bytes);

signals:
    void writeFailed(const QString& path);

private:
    QString pathOf(const std::string& source, const char* part) const;

    QDir m_folder;
    std::map<QString, QByteArray> m_unwritten;
    JobQueue m_writes;
};

/// A folder beside the user's settings, which only the user can read. It is made if need be.
QDir privateFolder(const QString& name);
/// Replaces a file in one step, or removes it where there are no bytes.
bool replaceFile(const QString& path, const QByteArray& bytes);

} // namespace wd::ui
