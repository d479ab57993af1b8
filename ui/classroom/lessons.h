#pragma once

// Lessons as folders: those compiled into the program, and those that a teacher adds.

#include "base/result.h"

#include <QString>
#include <QStringList>

namespace wd::ui {

struct Lesson {
    QString folder;
    QString project; ///< The name of its .warpdesk file.
    QString title;   ///< The first heading of lesson.md.
    QString summary; ///< Its first paragraph.
    QString text;
};

/// Returns nothing unless the folder holds a lesson.md and a project.
std::optional<Lesson> readLesson(const QString& folder);
/// Lists the teacher's lessons first, and those of each folder in the order of their names.
std::vector<Lesson> findLessons();
/// Remembers a lesson's folder, or a folder of lessons.
Result<void> addLessonFolder(const QString& folder);

/// The project file of the user's newest copy of the lesson, which is made where there is none or `isFresh`.
Result<QString> workingCopyOf(const Lesson& lesson, bool isFresh = false);

} // namespace wd::ui
