#pragma once

#include "classroom/exercise.h"

#include <QTextBrowser>

namespace wd::ui {

/// The checks of an exercise, each with what was found.
class ChecklistView : public QTextBrowser {
    Q_OBJECT
public:
    explicit ChecklistView(const QString& hint, QWidget* parent = nullptr);

    /// Without a checklist, the view shows its hint. `note` stands after the headline.
    void showChecklist(std::optional<Checklist> checklist, const QString& note = {});
    const std::optional<Checklist>& checklist() const { return m_checklist; }

signals:
    void placeChosen(const wd::Location& place);

private:
    void render();

    std::optional<Checklist> m_checklist;
    QString m_note;
    std::vector<Location> m_places; ///< A link holds an index into this list.
};

} // namespace wd::ui
