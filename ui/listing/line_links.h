#pragma once

#include "listing/line_table.h"

#include <QObject>

#include <set>

namespace wd::ui {

class CodeEditor;
class EditorTabs;
class ListingView;

/// Ties the lines of the sources to those of the listings: by colour, and by what is selected in any of them.
class LineLinks : public QObject {
    Q_OBJECT
public:
    LineLinks(EditorTabs& tabs, std::vector<ListingView*> listings, QObject* parent);

    /// The listings hold code that was made from the sources as they are now.
    void setTable(LineTable table);
    /// The sources have moved on. The colours stay, so that typing does not make them flicker.
    void suspend();
    void setShowsBands(bool showsBands);
    /// Colours the lines again, after a listing has been given new text.
    void paint();

private:
    using Origins = std::set<LineTable::Origin>;

    void follow(CodeEditor* editor);
    std::vector<CodeEditor*> editors() const;
    /// Maps the lines of an editor to the source lines that they are, or came from.
    std::map<int, LineTable::Origin> originsIn(const CodeEditor& editor) const;
    void showSelection(CodeEditor& selected);

    EditorTabs& m_tabs;
    std::vector<ListingView*> m_listings;
    LineTable m_table;
    bool m_isSuspended = false;
    bool m_showsBands = true;
};

} // namespace wd::ui
