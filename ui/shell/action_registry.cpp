#include "ui/shell/action_registry.h"

#include <cassert>

namespace wd::ui {

void ActionRegistry::addGroups(QMenu& menu, std::initializer_list<const char*> groups) {
    for (const char* group : groups) m_groupEnds[group] = menu.addSeparator();
}

QMenu* ActionRegistry::addMenu(const char* group, const char* id, const QString& title) {
    auto* menu = new QMenu(title, &m_window);
    menu->setObjectName(id);
    place(group, menu->menuAction());
    addGroups(*menu, {id});
    return menu;
}

void ActionRegistry::place(const char* group, QAction* action) {
    assert(m_groupEnds.contains(group));
    QAction* end = m_groupEnds.at(group);
    static_cast<QMenu*>(end->parent())->insertAction(end, action);
}

QAction* ActionRegistry::add(const ActionSpec& spec, const std::function<void()>& act) {
    QAction* added = adopt(spec, new QAction(spec.text));
    QObject::connect(added, &QAction::triggered, added, act);
    return added;
}

QAction* ActionRegistry::addToggle(const ActionSpec& spec, const std::function<void(bool)>& act) {
    QAction* added = adopt(spec, new QAction(spec.text));
    added->setCheckable(true);
    QObject::connect(added, &QAction::toggled, added, act);
    return added;
}

QAction* ActionRegistry::adopt(const ActionSpec& spec, QAction* action) {
    const bool isNew = m_actions.emplace(spec.id, action).second;
    assert(isNew);
    action->setParent(&m_window);
    action->setObjectName(spec.id);
    action->setIcon(spec.icon);
    action->setIconText(spec.caption);
    action->setToolTip(spec.tip);
    if (!spec.keys.isEmpty()) {
        action->setShortcuts(QKeySequence::listFromString(spec.keys));
        action->setToolTip(QString("%1 (%2)").arg(action->toolTip(), action->shortcut().toString()));
        m_window.addAction(action); // The keys then work while the menu bar is hidden.
    }
    if (*spec.group) place(spec.group, action);
    return action;
}

QAction* ActionRegistry::action(const QString& id) const {
    assert(m_actions.contains(id));
    return m_actions.at(id);
}

QList<QAction*> ActionRegistry::actions(const QStringList& ids) const {
    QList<QAction*> found;
    for (const QString& id : ids) {
        found << (id == "-" ? new QAction(&m_window) : action(id));
        found.back()->setSeparator(id == "-");
    }
    return found;
}

} // namespace wd::ui
