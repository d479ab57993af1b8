#pragma once

#include "ui/shell/services.h"

#include <QDir>
#include <QLockFile>
#include <QTimer>

#include <set>
#include <span>

namespace wd::ui {

struct UnsavedForm;
struct UnsavedWork;

/// Keeps a copy of all unsaved work beside the user's settings, and removes it when the window closes in order.
/// Each window has a file and a lock of its own, so a copy without a live lock is what a crash left.
class Recovery : public QObject {
    Q_OBJECT
public:
    explicit Recovery(Services& services);
    ~Recovery() override;

    struct Outcome {
        std::set<std::string> names; ///< The names of the files whose work is back.
        bool isMoreLeft = false;     ///< A project or forms that this window has no place for wait for the next.
    };

    /// Opens what crashed windows left, as unsaved edits, in a window that is about to open `files`.
    Outcome recover(std::span<const std::string> files);

private:
    std::vector<UnsavedForm> unsavedForms() const;
    Result<void> recover(const UnsavedForm& form);
    void keep();
    void keepAndWait();
    void putBack(const UnsavedWork& work, std::set<std::string>& names);

    ProjectSession& m_session;
    ProjectFile& m_projectFile;
    EditorTabs& m_tabs;
    QDir m_folder;
    QString m_path;
    QLockFile m_lock;
    QTimer m_pause;
    JobQueue m_writes;
    bool m_isKept = true; ///< Whether the last write went well. Only jobs touch it while any is under way.
};

} // namespace wd::ui
