// References and the comparison of versions, in the real window.

#include "os/process.h"
#include "support/paths.h"
#include "ui/common/qt_text.h"
#include "ui/support/menus.h"
#include "ui/support/user.h"
#include "ui/tuning/chart_view.h"
#include "ui/tuning/versions_model.h"

#include <QMenuBar>
#include <QMessageBox>
#include <QTreeView>

#include <set>

using namespace wd;
using namespace wd::test;
using namespace wd::ui;

namespace {

std::vector<TextFile> transposes() {
    return {{"versions.cu", require(readTextFile(repositoryFile("tests/projects/versions.cu"))).text}};
}

void awaitComparison(User& user) {
    User::waitFor([&] { return !user.find<VersionsModel>().isBusy(); }, "the comparison");
}

QString columnOf(User& user, const QString& table, const QString& title) {
    const QAbstractItemModel& model = *user.find<QTreeView>(table).model();
    QStringList cells;
    for (int column = 0; column < model.columnCount(); ++column)
        for (int row = 0; row < model.rowCount() && model.headerData(column, Qt::Horizontal) == title; ++row)
            cells << model.index(row, column).data().toString();
    return cells.join(" | ");
}

/// Counts the presses of a mouse button and of keys anywhere in the application.
class InputCounter : public QObject {
public:
    InputCounter() { qApp->installEventFilter(this); }
    std::size_t count() const { return m_presses.size(); }

protected:
    bool eventFilter(QObject*, QEvent* event) override {
        // One press may pass through several widgets.
        if (event->type() == QEvent::MouseButtonPress || event->type() == QEvent::KeyPress)
            m_presses.insert(static_cast<QInputEvent*>(event)->timestamp());
        return false;
    }

private:
    std::set<quint64> m_presses;
};

/// Works the menu bar with the mouse.
void clickInMenu(User& user, const QString& action) {
    QAction* wanted = &user.find<QAction>(action);
    QMenuBar& bar = *user.window().menuBar();
    for (QAction* title : bar.actions()) {
        QMenu* menu = title->menu();
        if (!menu->actions().contains(wanted)) continue;
        QTest::mouseClick(&bar, Qt::LeftButton, {}, bar.actionGeometry(title).center());
        User::waitFor([&] { return menu->isVisible(); }, "the menu");
        return clickEntry(*menu, *wanted);
    }
    throw std::runtime_error("No menu has " + action.toStdString());
}

} // namespace

class TestVersionsWindow : public QObject {
    Q_OBJECT

private slots:
    void twoKernelsReachTheirTableInTwoClicks() {
        User user(transposes(), {"versions.cu"});
        user.waitForBuild();
        {
            const InputCounter inputs;
            clickInMenu(user, "compareVersions");
            awaitComparison(user);
            QCOMPARE(inputs.count(), 2U);
        }
        QVERIFY(user.find<QTreeView>("versionsTable").isVisible());
        QCOMPARE(columnOf(user, "versionsTable", "Version"), "plain (baseline) | tiled");
        QCOMPARE(columnOf(user, "versionsTable", "Result"), "unchecked | same as plain");
        QCOMPARE(columnOf(user, "versionsTable", "Grid × block"), "(16,16) × (16,16) | (8,8) × (32,32)");
        QCOMPARE(columnOf(user, "versionsTable", "Sectors"), "40,960 | 16,384 (×0.4)");
        WD_VERIFY_CONTAINS(user.label("versionsStatus").toStdString(), "the counts stand in for the times");
        const Chart& chart = user.panel("versionSizes").findChild<ChartView*>()->chart();
        QCOMPARE(chart.series.at(1).points, (std::vector<QPointF>{{64, 1024}, {128, 4096}, {256, 16384}}));
        user.photograph("versions");

        user.clickRow("versionsTable", 1);
        user.click("pinVersion");
        QCOMPARE(columnOf(user, "versionsTable", "Sectors"), "40,960 (×2.5) | 16,384");
        user.click("showVersionLines");
        WD_VERIFY_CONTAINS(columnOf(user, "versionLinesTable", "tiled").toStdString(), "__syncthreads();");
        user.trigger("saveVersionsAsMarkdown");
        user.answerFileDialog("table.md");
        WD_VERIFY_CONTAINS(require(readTextFile(user.path("table.md"))).text, "| tiled (baseline) | same as plain |");

        // The comparison, and each version's sizes, outlast a turn to the other kernel.
        user.choose("kernel", "tiled");
        user.trigger("compareVersions");
        awaitComparison(user);
        QCOMPARE(columnOf(user, "versionsTable", "Grid × block"), "(16,16) × (16,16) | (8,8) × (32,32)");
        user.clickRow("versionsTable", 0);
        user.fill("versionBlock", "32, 8");
        awaitComparison(user);
        QCOMPARE(columnOf(user, "versionsTable", "Grid × block"), "(8,32) × (32,8) | (8,8) × (32,32)");
    }

    void earlierBuildIsKeptAcrossWindows() {
        const TemporaryFolder folder;
        const QString source = toQt((folder.path() / "versions.cu").generic_string());
        const std::string settings = (folder.path() / "settings").generic_string();
        require(writeFile(source.toStdString(), transposes().front().text));
        {
            User user({}, {source}, settings);
            user.waitForBuild();
            user.choose("kernel", "tiled");
            user.trigger("keepBuild");
            awaitComparison(user);
        }
        require(writeFile(source.toStdString(), replaced(transposes().front().text, "[32][32]", "[32][33]")));
        User user({}, {source}, settings);
        user.waitForBuild();
        user.trigger("compareVersions");
        awaitComparison(user);
        QCOMPARE(columnOf(user, "versionsTable", "Bank conflicts"), "63,488 | 0");
    }

    void pythonStubIsWrittenAndRunsWithTheInputs() {
        User user(transposes(), {"versions.cu"});
        user.services().programs.setPython("/usr/bin/python3");
        user.waitForBuild();
        user.trigger("writeReference");
        QCOMPARE(user.editor().path(), user.path("versions_reference.py"));
        WD_VERIFY_CONTAINS(user.editor().contents(), "    in_ = inputs[\"in\"]  # f32 256x256\n");
        user.run();
        QCOMPARE(user.problemCodes(), "expectation");

        user.retype("np.zeros_like(out)", "in_.T");
        user.run();
        QCOMPARE(user.problemCodes(), "");
        user.fill("n", "40");
        user.run();
        QCOMPARE(user.problemCodes(), "");
        QCOMPARE(user.services().runs.report().differences.at(0).comparedCount, 1600U);

        // Typing runs the kernel, but never the unsaved function.
        user.trigger("runAsIType");
        user.waitForRun();
        QVERIFY(user.services().runs.request().isLive() && user.services().runs.report().differences.empty());
    }

    void projectWithAReferenceAsksFirst() {
        std::vector<TextFile> files = transposes();
        files.push_back(
            {"p.warpdesk", "format = 1\nsources = ['versions.cu']\n[[expect]]\nbuffer = 'out'\npython = 'r.py:f'\n"});
        User user(files, {"p.warpdesk"});
        WD_VERIFY_CONTAINS(user.find<QMessageBox>().text().toStdString(), "runs as a program on this machine");
        QVERIFY(user.services().session.project().expectations.empty());
    }

    void oneDialogFillsTheBuffers() {
        User user(transposes(), {"versions.cu"});
        user.waitForBuild();
        QVERIFY(runProgram({"/usr/bin/python3", "-c",
                            "import numpy as np, sys; a = np.arange(36, dtype='f4').reshape(6, 6)\n"
                            "np.savez(sys.argv[1], **{'in': a, 'out': a.T})",
                            user.path("case.npz")})
                    .succeeded);
        user.trigger("fillBuffers");
        user.answerFileDialog("case.npz");
        User::waitFor([&] { return !user.services().session.project().expectations.empty(); }, "the arrays");
        user.run();
        QCOMPARE(user.problemCodes(), "");
        QCOMPARE(user.services().runs.report().differences.at(0).comparedCount, 36U);
    }
};

QTEST_MAIN(TestVersionsWindow)
#include "test_versions_window.moc"
