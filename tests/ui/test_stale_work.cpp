// Nothing old passes as new: files that change outside the window, and results of other code.
#include "ui/problems/problems_panel.h"
#include "ui/support/user.h"

#include <QMessageBox>
#include <QPlainTextEdit>

using namespace wd;
using namespace wd::test;

namespace {

constexpr const char* kSource = "#include \"value.h\"\n__global__ void k(float *x, float a) {\n*x = a + VALUE;\n}\n";
constexpr const char* kProject = "format = 1\nsources = ['k.cu']\n[constants]\na = 1\n[buffers]\nx = [0]\n"
                                 "[launch]\ngrid = 1\nblock = 1\n";

class Author : public User {
public:
    Author()
        : User({{"k.cu", kSource}, {"value.h", "#define VALUE 10\n"}, {"k.warpdesk", kProject}, {"other.cu", kAxpy}},
               {"k.warpdesk"}) {}

    void write(const std::string& name, const std::string& text) { require(writeFile(path(name), text)); }
    std::string onDisk(const std::string& name) { return require(readTextFile(path(name))).text; }
    /// Behaves as a file system that sends no notice of changes.
    void silenceTheWatcher() { find<QFileSystemWatcher>().blockSignals(true); }
    QString result() {
        run();
        return cell(0, 0);
    }
    void answer(QMessageBox::StandardButton button) {
        find<QMessageBox>().button(button)->click();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
    QString notice(const QString& panel) { return label(panel + "Notice").remove("⚠ "); }
};

} // namespace

class TestStaleWork : public QObject {
    Q_OBJECT

private slots:
    void reportsAndKeepsAnOutsideEditWithATypo() {
        Author user;
        const std::string edited = replaced(kProject, "a = 1", "a = 7\nb = ");
        user.write("k.warpdesk", edited);
        User::waitFor([&] { return !user.problemCodes().empty(); }, "the problem");
        const Location where = user.find<ui::ProblemsPanel>().findings().at(0).where;
        QCOMPARE(where.file, user.path("k.warpdesk"));
        QCOMPARE(where.line, 5);
        user.run();
        QVERIFY(!user.services().runs.report().plan);

        user.fill("a", "3");
        user.trigger("save");
        user.answer(QMessageBox::No);
        QCOMPARE(user.onDisk("k.warpdesk"), edited);
        QVERIFY(!user.services().projectFile.save(user.path("k.warpdesk")));

        user.write("k.warpdesk", replaced(kProject, "a = 1", "a = 7"));
        user.answer(QMessageBox::Yes);
        QCOMPARE(user.result(), "17");
        QCOMPARE(user.problemCodes(), "");
    }

    void replacesAnOutsideEditOnlyWhenToldTo() {
        Author user;
        user.silenceTheWatcher();
        user.fill("a", "3");
        user.write("k.warpdesk", "format = ");
        user.trigger("saveProject");
        QCOMPARE(user.onDisk("k.warpdesk"), "format = ");
        user.answer(QMessageBox::Yes);
        WD_VERIFY_CONTAINS(user.onDisk("k.warpdesk"), "a = 3");
    }

    void buildsAgainWhenAHeaderChangesOrAppears() {
        Author user;
        QCOMPARE(user.result(), "11");
        const ui::SharedBuild first = user.services().builds.build();
        user.run();
        QCOMPARE(user.services().builds.build(), first);

        user.write("value.h", "#include \"inner.h\"\n");
        User::waitFor([&] { return user.problemCodes() != ""; }, "the missing header");
        user.write("inner.h", "#define VALUE 20\n");
        User::waitFor([&] { return user.problemCodes() == ""; }, "the new header");
        QCOMPARE(user.notice("buffers"), "These buffers are from an older build.");
        QCOMPARE(user.result(), "21");
        QCOMPARE(user.notice("buffers"), "");
    }

    void looksAtTheFilesItself_data() {
        QTest::addColumn<QString>("action");
        for (const char* action : {"run", "checkForBugs", "profile", "measure", "debug"})
            QTest::newRow(action) << action;
    }
    void looksAtTheFilesItself() {
        QFETCH(const QString, action);
        Author user;
        user.silenceTheWatcher();
        const auto perform = [&] {
            user.trigger(action);
            user.waitForRun();
            for (const char* step : {"continue", ""}) {
                User::waitFor([&] { return !user.services().debugger.isBusy(); }, "the debugger");
                if (action == "debug" && *step) user.trigger(step);
            }
            return user.cell(0, 0);
        };
        user.write("value.h", "#define VALUE 20\n");
        QCOMPARE(perform(), "21");
        user.write("k.cu", replaced(kSource, "a + ", "a + 100 + "));
        QCOMPARE(perform(), "121");
        user.write("k.warpdesk", replaced(kProject, "a = 1", "a = 2"));
        QCOMPARE(perform(), "122");
    }

    void runsWithOptionsThatAreStillBeingTyped() {
        Author user;
        user.retype("VALUE", "VALUE + MORE");
        QTest::keyClicks(&user.find<QLineEdit>("options"), "-DMORE=5");
        QCOMPARE(user.result(), "16");
    }

    void saysWhatEachResultIsFrom() {
        Author user;
        for (const char* action : {"measure", "profile"}) {
            user.trigger(action);
            user.waitForRun();
        }
        const auto expect = [&](const QString& ending) {
            user.waitForBuild();
            for (const char* panel : {"buffers", "output", "profile", "accesses", "timing"})
                QCOMPARE(user.notice(panel).section(" from ", 1), ending);
        };
        expect("");
        user.fill("a", "2");
        expect("before the launch was changed.");
        user.fill("a", "1");
        expect("");
        user.retype("a + ", "a - ");
        expect("an older build.");
        user.photograph("stale");
        user.trigger("closeProject");
        user.window().openFile(user.path("other.cu").c_str());
        expect("another file, k.cu.");
    }

    void keepsTheFindingsOfOtherCodeOutOfTheText() {
        Author user;
        user.retype("*x = a + VALUE;", "x[1 << 20] = a;");
        user.run();
        QCOMPARE(user.problemCodes(), "out-of-bounds");
        QVERIFY(user.editor().isUnderlinedAt({{}, 3, 1}));
        user.fill("a", "2");
        QCOMPARE(user.notice("problems"), "The findings of the run are from before the launch was changed.");

        // The report of that run arrives only after the text has changed, as that of a long run does.
        const RunReport late = user.services().runs.report();
        user.retype("1 << 20", "0");
        emit user.services().controller.finished(late);
        QCOMPARE(user.notice("problems"), "The findings of the run are from an older build.");
        QVERIFY(!user.editor().isUnderlinedAt({{}, 3, 1}));
        QCOMPARE(user.services().findings.followUpOf(late.findings.at(0)), FollowUp::None);
    }
};

QTEST_MAIN(TestStaleWork)
#include "test_stale_work.moc"
