#pragma once

#include <QMenu>
#include <QMouseEvent>
#include <QTest>

namespace wd::test {

/// Clicks an entry of an open menu. A newer Qt ignores such a click unless the pointer has first moved over the menu.
inline void clickEntry(QMenu& menu, QAction& action) {
    constexpr int kMoves = 8;
    const QPoint place = menu.actionGeometry(&action).center();
    for (int left = kMoves; left-- > 0;) {
        const QPoint point = place - QPoint(left, 0);
        QMouseEvent move(QEvent::MouseMove, point, menu.mapToGlobal(point), Qt::NoButton, {}, {});
        QCoreApplication::sendEvent(&menu, &move);
    }
    QTest::mouseClick(&menu, Qt::LeftButton, {}, place);
}

} // namespace wd::test
