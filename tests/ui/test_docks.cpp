// The panels around the editor: their tabs, their places and what is remembered of them.
#include "ui/support/user.h"

#include <QSettings>
#include <QSplitter>
#include <QTabBar>

using namespace wd;
using namespace wd::test;

namespace {

QString panelsInSight(User& user) {
    QStringList ids;
    for (const ui::Dock* dock : user.services().docks.docks())
        if (dock->panel()->isVisible()) ids << dock->objectName();
    return ids.join(' ');
}

/// A panel's place, in per cent of the area of all panels.
QRect placeOf(User& user, const QString& id) {
    const QWidget& docks = user.services().docks;
    const QRect place = user.find<ui::Dock>(id).geometry();
    return {100 * place.x() / docks.width(), 100 * place.y() / docks.height(), 100 * place.width() / docks.width(),
            100 * place.height() / docks.height()};
}

bool isNear(int percent, int wanted) {
    return std::abs(percent - wanted) <= 2;
}

std::pair<QTabBar*, int> tabOf(User& user, const QString& name) {
    for (QTabBar* bar : user.services().docks.findChildren<QTabBar*>())
        for (int index = 0; index < bar->count(); ++index)
            if (bar->isVisible() && bar->tabText(index) == name) return {bar, index};
    throw std::runtime_error("No tab is called " + name.toStdString());
}

/// What version 0.1 stored of one of its splitters.
QByteArray splitterState(const QList<int>& sizes) {
    QSplitter splitter;
    for (qsizetype i = 0; i < sizes.size(); ++i) splitter.addWidget(new QWidget);
    splitter.setSizes(sizes);
    return splitter.saveState();
}

} // namespace

class TestDocks : public QObject {
    Q_OBJECT

private slots:
    void showsClosesAndMaximizesPanels() {
        User user;
        QCOMPARE(panelsInSight(user), "signature ptx launch problems");
        const auto [bar, index] = tabOf(user, "Buffers");
        QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
        user.trigger("occupancy");
        QCOMPARE(panelsInSight(user), "ptx buffers problems occupancy");

        user.trigger("show-sass");
        QCOMPARE(tabOf(user, "SASS").second, 2);
        user.services().docks.dismiss(&user.panel("sass"));

        const auto [under, last] = tabOf(user, "Occupancy");
        QTest::mouseClick(under->tabButton(last, QTabBar::RightSide), Qt::LeftButton);
        QCOMPARE(panelsInSight(user), "signature ptx buffers problems");

        for (const auto& [keys, id] : {std::pair("Alt+1", "signature"), std::pair("Alt+4", "launch")}) {
            user.press(keys);
            user.press("Ctrl+M");
            QCOMPARE(panelsInSight(user), id);
            QVERIFY(!user.editor().isVisible() && placeOf(user, id).width() > 97 && placeOf(user, id).height() > 90);
            user.press("Ctrl+M");
            QCOMPARE(panelsInSight(user).count(' '), 3);
            QVERIFY(isNear(placeOf(user, "ptx").width(), 50));
        }
        user.press("F6");
        QCOMPARE(user.services().docks.focused(), &user.panel("problems"));
    }

    void remembersAndResetsTheLayout() {
        const TemporaryFolder settings;
        {
            User user({}, {}, settings.path());
            ui::DockManager& docks = user.services().docks;
            docks.moveTo(&user.panel("output"), ui::Area::UnderEditor);
            const QPoint separator(user.find<ui::Dock>("ptx").x() - 2, 100);
            const QPoint dragged(docks.width() * 7 / 10, 100);
            QTest::mousePress(&docks, Qt::LeftButton, {}, separator);
            QTest::mouseMove(&docks, dragged);
            QTRY_VERIFY(isNear(placeOf(user, "ptx").width(), 30));
            QTest::mouseRelease(&docks, Qt::LeftButton, {}, dragged);
            user.window().close();
        }
        User user({}, {}, settings.path());
        user.window().resize(1900, 1000);
        user.trigger("show-output");
        QTRY_VERIFY(user.services().docks.width() == 1900 && isNear(placeOf(user, "ptx").width(), 30));
        QCOMPARE(placeOf(user, "output").x(), 0);

        user.trigger("resetLayout");
        QVERIFY(isNear(placeOf(user, "output").x(), 50));
    }

    void readsTheLayoutOfTheFirstRelease() {
        const TemporaryFolder settings;
        {
            const User first({}, {}, settings.path());
            QSettings stored;
            stored.setValue("layout/shares", QVariantList{splitterState({900, 600}), splitterState({600, 200}),
                                                          splitterState({160, 320, 320})});
            stored.setValue("layout/areas/launch", 0);
        }
        User user({}, {}, settings.path());
        user.trigger("show-launch");
        QCOMPARE(placeOf(user, "launch").x(), 0);
        QVERIFY(isNear(placeOf(user, "launch").width(), 60));
        QVERIFY(isNear(user.tabs().height() * 100 / user.services().docks.height(), 75));
        QVERIFY(isNear(placeOf(user, "buffers").y(), 20));
        QVERIFY(isNear(placeOf(user, "buffers").height(), 40));
    }
};

QTEST_MAIN(TestDocks)
#include "test_docks.moc"
