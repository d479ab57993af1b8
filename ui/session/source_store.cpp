#include "ui/session/source_store.h"

#include <QCryptographicHash>
#include <QSaveFile>
#include <QSettings>

namespace wd::ui {

QDir privateFolder(const QString& name) {
    QDir folder(QFileInfo(QSettings().fileName()).dir().filePath(name));
    folder.mkpath(".");
    QFile::setPermissions(folder.path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return folder;
}

bool replaceFile(const QString& path, const QByteArray& bytes) {
    if (bytes.isEmpty()) return QFile::remove(path) || !QFile::exists(path);
    QSaveFile file(path);
    return file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() && file.commit();
}

SourceStore::SourceStore(QObject* parent) : QObject(parent), m_folder(privateFolder("sources")) {}

QString SourceStore::pathOf(const std::string& source, const char* part) const {
    // A source with no file, such as the example, goes by its name.
    const QFileInfo file(QString::fromStdString(source));
    const QString name = file.isAbsolute() && file.exists() ? file.canonicalFilePath() : file.filePath();
    return m_folder.filePath(QCryptographicHash::hash(name.toUtf8(), QCryptographicHash::Sha1).toHex() + '.' + part);
}

QByteArray SourceStore::read(const std::string& source, const char* part) const {
    QFile file(pathOf(source, part));
    if (const auto unwritten = m_unwritten.find(file.fileName()); unwritten != m_unwritten.end())
        return unwritten->second;
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

bool SourceStore::write(const std::string& source, const char* part, const QByteArray& bytes) {
    if (source.empty() || bytes == read(source, part)) return false;
    const QString path = pathOf(source, part);
    m_unwritten[path] = bytes;
    m_writes.add([path, bytes](const Job&) { return replaceFile(path, bytes); },
                 [this, path, bytes](bool isWritten) {
                     if (!isWritten) return emit writeFailed(path);
                     if (const auto unwritten = m_unwritten.find(path);
                         unwritten != m_unwritten.end() && unwritten->second == bytes)
                         m_unwritten.erase(unwritten);
                 });
    return true;
}

} // namespace wd::ui
