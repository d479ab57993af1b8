#pragma once

#include "os/files.h"
#include "ui/code/code_editor.h"

namespace wd::ui {

/// An editor with a file behind it, or with only a name until it is saved.
class Document : public CodeEditor {
    Q_OBJECT
public:
    Document(const TextFile& file, bool isOnDisk);

    const std::string& path() const { return m_path; }
    bool isOnDisk() const { return m_isOnDisk; }
    TextFile file() const { return {m_path, contents()}; }
    /// Returns whether the text has been edited, or its file is gone.
    bool hasUnsavedText() const { return isModified() || m_isFileGone; }
    /// The file's bytes when it was last read or written.
    const std::string& savedBytes() const { return m_savedBytes; }

    Result<void> saveAs(const std::string& path);
    /// Follows the file on disk. Where the text here has been edited too, it only emits conflicted().
    void reload();
    /// Whether the file has changed since this text was made from it.
    bool isBehindDisk() const;
    /// Either of these settles a conflict. Undo brings back the text that takeFromDisk() replaces.
    void takeFromDisk();
    void keepOverDisk();
    /// Puts back unsaved text, which was made from the bytes `basis`.
    void recover(const std::string& basis, const std::string& text);

    /// Comments the selected lines out, or back in.
    void toggleComments();

signals:
    void conflicted();
    void aboutToSave();
    /// The answer of hasUnsavedText() has changed.
    void stateChanged();

private:
    void load(const std::string& bytes);
    void indentAfterKey(int letter);

    std::string m_path;
    bool m_isOnDisk;
    bool m_isFileGone = false;
    std::string m_savedBytes;
    std::string m_byteOrderMark;
};

} // namespace wd::ui
