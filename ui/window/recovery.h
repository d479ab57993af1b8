#pragma once

#include <QDir>
#include <QLockFile>
#include <QThreadPool>
#include <QTimer>

#include <set>
#include <span>

namespace wd::ui {

class Desk;
class EditorTabs;
struct UnsavedWork;

/// Keeps a copy of all unsaved work beside the user's settings, and removes it when the window closes in order.
/// Each window has a file and a lock of its own, so a copy without a live lock is what a crash left.
class Recovery : public QObject {
    Q_OBJECT
public:
    Recovery(Desk& desk, EditorTabs& tabs, QObject* parent);
    ~Recovery() override;

    struct Outcome {
        std::set<std::string> names; ///< Of the files whose work is back.
        bool isMoreLeft = false;     ///< A project or forms that this window has no place for wait for the next.
    };

    /// Opens what crashed windows left, as unsaved edits, in a window that is about to open `files`.
    Outcome recover(std::span<const std::string> files);

private:
    void keep();
    void keepAndWait();
    void putBack(const UnsavedWork& work, std::set<std::string>& names);

    Desk& m_desk;
    EditorTabs& m_tabs;
    QDir m_folder;
    QString m_path;
    QLockFile m_lock;
    QTimer m_pause;
    QThreadPool m_writer;
    bool m_isKept = true; ///< Whether the last write went well. The writer's, unless it is idle.
};

} // namespace wd::ui
