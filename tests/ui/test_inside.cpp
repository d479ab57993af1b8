// Checking, debugging and profiling, through the real window.

#include "support/debugged.h"
#include "ui/buffers/buffers_panel.h"
#include "ui/debugger/breakpoints_panel.h"
#include "ui/debugger/lane_model.h"
#include "ui/debugger/thread_map.h"
#include "ui/problems/problems_panel.h"
#include "ui/profile/profile_model.h"
#include "ui/session/debug_model.h"
#include "ui/support/user.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QListWidget>
#include <QMenu>

using namespace wd;
using test::lineOf;
using ui::LaneModel;

namespace {

/// A user with tests/kernels/debugged.cu open, in a project that launches one of its kernels.
class Programmer : public test::User {
public:
    Programmer(const std::string& kernel, const std::string& arguments, int count = 128)
        : User({{"debugged.cu", test::debuggedSource()},
                {"p.warpdesk",
                 fmt::format("format = 1\nsources = [\"debugged.cu\"]\n[buffers.out]\ntype = \"f32\"\nshape = {}\n"
                             "[[launch]]\nkernel = \"{}\"\ngrid = 2\nblock = 64\nargs = {}\n",
                             count, kernel, arguments)}},
               {"p.warpdesk"}) {
        waitForBuild();
    }

    void settle() {
        waitFor([&] { return find<ui::DebugModel>().isActive() && !find<ui::DebugModel>().isBusy(); }, "the debugger");
    }
    void act(const QString& action) {
        trigger(action);
        settle();
    }
    int line() { return editor().marks().currentLine(); }
    int rowOf(const QString& name) {
        const auto& lanes = find<LaneModel>();
        for (int row = 0; row < lanes.rowCount(); ++row)
            if (lanes.headerData(row, Qt::Vertical, LaneModel::NameRole) == name) return row;
        throw std::invalid_argument(name.toStdString());
    }
    QVariant lane(const QString& name, int index, int role = Qt::DisplayRole) {
        return find<LaneModel>().index(rowOf(name), index).data(role);
    }
    void chooseFromCellMenu(std::uint64_t cell, const QString& action) {
        QMenu menu;
        emit find<ui::BuffersPanel>().menuOpening(menu, services().builds.planning().plan -> buffers.at(0), 4 * cell);
        menu.findChild<QAction*>(action)->trigger();
    }
};

} // namespace

class TestInside : public QObject {
    Q_OBJECT

private slots:
    void goesFromARaceIntoTheDebugger() {
        Programmer user("racy", R"({ out = "out" })");
        const QAbstractItemModelTester tester(&user.find<LaneModel>());
        user.trigger("checkForBugs");
        user.waitForRun();
        QCOMPARE(user.problemCodes(), "race");
        user.clickRow("problems", 0);
        QCOMPARE(user.editor().caretLine(), lineOf("racy read"));
        user.photograph("race");

        user.click("followUp");
        user.settle();
        QCOMPARE(user.line(), lineOf("racy read"));
        WD_VERIFY_CONTAINS(user.label("debugStatus").toStdString(), "reads tile[63]");
        WD_VERIFY_CONTAINS(user.find<QComboBox>("buffer").currentText().toStdString(), "tile (shared)");
        for (int lane = 0; lane < 32; ++lane) QCOMPARE(user.lane("mirror", lane), QString::number(63 - lane));
        user.act("stepBack");
        user.act("stepBack");
        QCOMPARE(user.line(), lineOf("racy write"));
        user.act("stepOver");
        QCOMPARE(user.line(), lineOf("racy read"));
        user.trigger("endDebugging");
        QCOMPARE(user.line(), 0);
    }

    void stopsAtAConditionAndShowsDivergence() {
        Programmer user("tour", R"({ out = "out", n = 3 })");
        const QAbstractItemModelTester tester(&user.find<LaneModel>());
        user.pointAt("sum += factorial");
        user.trigger("breakpointCondition");
        user.type("blockIdx.x == 1 && t > 4\n");
        user.waitFor([&] { return !user.find<ui::BreakpointsPanel>().breakpoints().at(0).condition.empty(); },
                     "the condition");
        user.act("debug");
        QCOMPARE(user.line(), lineOf("call"));
        QCOMPARE(user.find<ui::DebugModel>().view().focus, (ThreadId{1, 5}));
        QCOMPARE(user.lane("i", 5), "69");
        QCOMPARE(user.lane("i", 5, LaneModel::IsActiveRole), true);
        QCOMPARE(user.lane("i", 4, LaneModel::IsActiveRole), false);
        user.find<LaneModel>().toggle(user.rowOf("pair"));
        QCOMPARE(user.lane("pair.weight", 5), "2.5");
        user.photograph("debugger");

        user.act("stepInto");
        QCOMPARE(user.find<QListWidget>("callStack").count(), 2);
        user.act("stepOut");
        user.act("stepOver");
        QCOMPARE(user.lane("sum", 5, LaneModel::IsChangedRole), true);
        auto& map = user.find<ui::ThreadMap>();
        QTest::mouseClick(&map, Qt::LeftButton, {}, map.squareOf(40).center().toPoint());
        user.settle();
        QCOMPARE(user.lane("t", 8), "40");

        user.act("toBarrier");
        user.choose("buffer", "tile");
        QCOMPARE(user.cell(1, 1), "204");
        user.retype("int t", "int  t");
        QVERIFY(!user.find<ui::DebugModel>().isActive());
    }

    void pausesAnEndlessKernelAndThenRuns() {
        Programmer user("endless", R"({ out = "out" })");
        user.act("debug");
        user.trigger("continue");
        user.act("pause");
        QCOMPARE(user.line(), lineOf("endless"));
        user.trigger("continue");
        user.retype("== 0) {}", "== 1) {}");
        user.run();
        QCOMPARE(user.problemCodes(), "");
    }

    void saysWhoWroteACellAndGoesThere() {
        Programmer user("tour", R"({ out = "out", n = 3 })");
        user.run();
        user.chooseFromCellMenu(65, "whoWrote");
        user.waitFor([&] { return !user.find<ui::ProblemsPanel>().findings().empty(); }, "the answer");
        QCOMPARE(user.find<ui::ProblemsPanel>().findings()[0].message,
                 "Thread (1,0,0) of block (1,0,0) wrote 204 to out[65].");
        user.click("followUp");
        user.settle();
        QCOMPARE(user.line(), lineOf("result"));
        QCOMPARE(user.lane("i", 1), "65");
    }

    void profilesLinesAndDrawsAnAccess() {
        Programmer user("traffic", R"({ out = "out", stride = 8 })", 1156);
        const QAbstractItemModelTester tester(&user.find<ui::ProfileModel>());
        user.trigger("profile");
        user.waitForRun();
        WD_VERIFY_CONTAINS(user.label("profileSummary").toStdString(), "use 4 of every 32 bytes");
        WD_VERIFY_CONTAINS(user.label("accessSentence").toStdString(), "16 sectors, where 2 would do");
        user.photograph("sectors");
        user.find<QTableView>("profileLines").sortByColumn(ui::ProfileModel::Conflicts, Qt::DescendingOrder);
        QCOMPARE(user.editor().marks().countAt(lineOf("coalesced")), "28");
        user.clickRow("profileLines", 0);
        QCOMPARE(user.editor().caretLine(), lineOf("coalesced"));
        WD_VERIFY_CONTAINS(user.label("accessSentence").toStdString(), "8 wavefronts, where 1 would do");

        user.chooseFromCellMenu(0, "touchMap2");
        user.waitFor([&] { return !user.find<ui::RunController>().isBusy(); }, "the map");
        user.photograph("profiler");
        user.choose("buffer", "out (reads)");
        user.run();
        QCOMPARE(user.editor().marks().countAt(lineOf("coalesced")), "");
    }
};

QTEST_MAIN(TestInside)
#include "test_inside.moc"
