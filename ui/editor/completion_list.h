#pragma once

#include "source/assist.h"

#include <QFrame>

class QLabel;
class QTreeWidget;

namespace wd::ui {

/// The names that may complete a word. It floats over the window, and the keyboard stays with the editor.
class CompletionList : public QFrame {
    Q_OBJECT
public:
    explicit CompletionList(QWidget* window);

    /// Shows the list below `word`, or above it where there is no room. With no completions the list hides.
    void offer(std::span<const Completion> completions, const QRect& word);
    void moveBy(int rows);
    std::string chosen() const;

signals:
    void clicked();

private:
    QTreeWidget* m_list;
    QLabel* m_about;
};

} // namespace wd::ui
