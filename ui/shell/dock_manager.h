#pragma once

#include "ui/shell/dock.h"

#include <QMainWindow>

#include <set>

namespace wd::ui {

/// The editor and the docks around it. Features name a panel by its widget, and never see a dock.
class DockManager : public QMainWindow {
    Q_OBJECT
public:
    explicit DockManager(QWidget* editor);

    void add(QWidget* panel, const QString& id, const QString& name, Area area, Presence presence = Presence::Always);
    /// Brings a panel to the front, and leaves the keyboard where it is.
    void reveal(QWidget* panel);
    /// Does the same, unless the panel would cover one of another area, as it does when presenting or maximized.
    void suggest(QWidget* panel);
    /// Takes away the tab of a panel that appears when used.
    void dismiss(QWidget* panel);
    void setTitle(QWidget* panel, const QString& title);
    void setNotice(QWidget* panel, const QString& text) { dockOf(panel)->setNotice(text); }
    bool isOpen(const QWidget* panel) const { return m_open.contains(dockOf(panel)); }
    /// Whether revealing a panel would cover the one that has the keyboard.
    bool wouldCoverKeyboard(const QWidget* panel) const;

    const std::vector<Dock*>& docks() const { return m_docks; }
    /// The panel that has the keyboard, or else the editor.
    QWidget* focused() const;
    /// Reveals a panel, or the editor, and gives it the keyboard.
    void focusOn(QWidget* panel);
    /// Goes to the next panel in sight, or with -1 to the previous.
    void focusNext(int step);

    /// Lets a panel, or the editor, fill the window, or brings back the others. Revealing one of them does that too.
    void toggleMaximized(QWidget* panel);
    /// Shows only the editor and the panel last revealed. Those revealed earlier wait in tabs behind it.
    void setPresenting(bool isPresenting);
    void saveAsPng(QWidget* panel);

    const DockLayout& dockLayout() const { return m_layout; }
    void setDockLayout(const DockLayout& layout);
    void moveTo(QWidget* panel, Area area);

signals:
    void dismissed(QWidget* panel);
    /// The user has asked for a panel, so whatever covers them all should go.
    void wanted();

protected:
    bool event(QEvent* event) override;

private:
    Dock* dockOf(const QWidget* panel) const;
    Area areaOf(const Dock* dock) const;
    bool hasTab(Dock* dock) const;
    /// The dock whose tab is chosen in an area. It is null where the area has no tab.
    Dock* frontOf(Area area) const;
    void bringToFront(Dock* dock);
    void arrange();
    void placeDocks();
    void applyShares();
    void measureShares();
    void prepare(QTabBar& bar);
    void addCloseButtons(QTabBar& bar);
    void showMenu(Dock& dock, const QPoint& globalPoint);

    std::vector<Dock*> m_docks;
    DockLayout m_layout;
    DockLayout m_presentedLayout{.rightWidth = 0.42, .heights = {0.55, 0, 1, 0}};
    std::map<Dock*, Area> m_placed; ///< Where QMainWindow has each dock now.
    std::set<Dock*> m_open;
    std::vector<Dock*> m_raised; ///< The docks that have been brought to the front, the latest last.
    std::set<Dock*> m_revealed;
    Dock* m_lastRevealed = nullptr;
    QWidget* m_maximized = nullptr;
    bool m_isPresenting = false;
    bool m_isArranging = false;
};

} // namespace wd::ui
