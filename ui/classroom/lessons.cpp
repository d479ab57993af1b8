#include "ui/classroom/lessons.h"

#include "base/text.h"
#include "compiler/machine.h"
#include "ui/common/qt_text.h"

#include <QDirIterator>
#include <QSettings>
#include <QStandardPaths>
#include <QTemporaryDir>

namespace wd::ui {
namespace {

constexpr const char* kFoldersKey = "lessons/folders";

std::vector<Lesson> lessonsIn(const QString& folder) {
    if (const std::optional<Lesson> only = readLesson(folder)) return {*only};
    std::vector<Lesson> lessons;
    for (const QFileInfo& inner : QDir(folder).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name))
        if (std::optional<Lesson> lesson = readLesson(inner.filePath())) lessons.push_back(std::move(*lesson));
    return lessons;
}

/// The folder appears only once it is whole.
bool copyFolder(const QString& from, const QString& to) {
    const QTemporaryDir part(to + ".part");
    if (!part.isValid()) return false;
    for (QDirIterator files(from, QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        const QString target = part.filePath(QDir(from).relativeFilePath(files.next()));
        // A copy starts as read-only as its original is.
        if (!QDir().mkpath(QFileInfo(target).path()) || !QFile::copy(files.filePath(), target) ||
            !QFile::setPermissions(target, QFile::permissions(target) | QFile::WriteOwner))
            return false;
    }
    return QDir().rename(part.path(), to);
}

} // namespace

std::optional<Lesson> readLesson(const QString& folder) {
    const QStringList projects = QDir(folder).entryList({"*.warpdesk"}, QDir::Files, QDir::Name);
    QFile file(folder + "/lesson.md");
    if (projects.isEmpty() || !file.open(QIODevice::ReadOnly | QIODevice::Text)) return std::nullopt;
    Lesson lesson{folder, projects.front(), {}, {}, QTextStream(&file).readAll()};
    for (const QString& line : lesson.text.split('\n')) {
        const QString words = line.trimmed();
        if (words.startsWith('#') && lesson.title.isEmpty())
            lesson.title = words.section(' ', 1).trimmed();
        else if (!words.isEmpty() && !words.startsWith('#'))
            lesson.summary = (lesson.summary + ' ' + words).trimmed();
        else if (!lesson.summary.isEmpty())
            break;
    }
    if (lesson.title.isEmpty()) lesson.title = QDir(folder).dirName();
    return lesson;
}

std::vector<Lesson> findLessons() {
    QStringList folders = qEnvironmentVariable("WARPDESK_LESSONS").split(QDir::listSeparator(), Qt::SkipEmptyParts);
    folders << QSettings().value(kFoldersKey).toStringList() << toQt((Machine().dataFolder() / "lessons").string())
            << ":/lessons";
    folders.removeDuplicates();
    std::vector<Lesson> lessons;
    for (const QString& folder : folders) std::ranges::move(lessonsIn(folder), std::back_inserter(lessons));
    return lessons;
}

Result<void> addLessonFolder(const QString& folder) {
    if (lessonsIn(folder).empty())
        return fail(Code::FileMissing, fmt::format("There is no lesson in {}.", folder.toStdString()),
                    "A lesson is a folder with a lesson.md and a .warpdesk project.");
    QSettings settings;
    if (const QStringList known = settings.value(kFoldersKey).toStringList(); !known.contains(folder))
        settings.setValue(kFoldersKey, known + QStringList{folder});
    return {};
}

Result<QString> workingCopyOf(const Lesson& lesson, bool isFresh) {
    const QString documents = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation);
    const QDir copies(QSettings().value("lessons/copies", documents + "/Warpdesk").toString());
    const QString first = copies.filePath(QDir(lesson.folder).dirName());
    QString newest;
    QString free = first;
    for (int number = 2; QFileInfo::exists(free); free = first + '-' + QString::number(number++))
        if (const std::optional<Lesson> copy = readLesson(free); copy && copy->title == lesson.title) newest = free;
    if (!isFresh && !newest.isEmpty()) return newest + '/' + lesson.project;
    if (!copies.mkpath(".") || !copyFolder(lesson.folder, free))
        return fail(Code::FileUnwritable, fmt::format("The lesson cannot be copied to {}.", free.toStdString()),
                    "Check that the folder can be written, and that the disk has room.");
    return free + '/' + lesson.project;
}

} // namespace wd::ui
