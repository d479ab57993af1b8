// A folder in the window: finding one's way in it, what comes back, and what the window says of its work.
#include "ui/common/qt_text.h"
#include "ui/support/menus.h"
#include "ui/support/user.h"
#include "workbench/manual.h"
#include "workbench/source_scan.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QKeySequenceEdit>
#include <QMenuBar>
#include <QProgressBar>
#include <QShortcut>
#include <QTabBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTreeWidget>

#include <thread>

using namespace wd;
using namespace wd::test;
using ui::toQt;

namespace {

constexpr const char* kReverse = R"(// The header has no meaning without SIZE.
__global__ void reverse(float *data)
{
    __shared__ float tile[SIZE];
    tile[threadIdx.x % SIZE] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = tile[SIZE - 1 - threadIdx.x % SIZE];
}
)";

constexpr const char* kScale = R"(__device__ inline float twice(float x) { return 2 * x; }
__global__ void scale(float *data, int n)
{
    int i = threadIdx.x; // twice
    if (i < n) data[i] = twice(data[i]);
    { int twice = n; data[0] = twice; }
}
)";

std::vector<TextFile> repository() {
    return {
        {"repo/src/runner.cu", "#define SIZE 256\n#include \"kernels/scale.cuh\"\n#include \"kernels/reverse.cuh\"\n"},
        {"repo/src/kernels/reverse.cuh", kReverse},
        {"repo/src/kernels/scale.cuh", kScale},
        {"repo/axpy.cu", std::string("\xEF\xBB\xBF// caf\xE9 twice\r\nfloat twice(float);\r\n") + kAxpy},
        {"repo/README.md", "Run it twice.\n"},
        {"repo/build/CMakeCache.txt", "twice\n"}};
}

QStringList rowsOf(QTreeWidget& tree) {
    QStringList rows;
    for (QTreeWidgetItemIterator item(&tree, QTreeWidgetItemIterator::NotHidden); *item; ++item)
        rows << (*item)->text(0).simplified();
    return rows;
}

void clickItem(QTreeView& view, const QModelIndex& index) {
    view.scrollTo(index);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(index).center());
}

void clickEntry(QTreeView& view, const QString& text) {
    QModelIndexList found;
    User::waitFor(
        [&] {
            const QModelIndex first = view.model()->index(0, 0, view.rootIndex());
            found = view.model()->match(first, Qt::DisplayRole, text, 1, Qt::MatchExactly | Qt::MatchRecursive);
            return !found.isEmpty();
        },
        text);
    clickItem(view, found.front());
}

void pick(User& user, const QString& keys, const QString& typed) {
    User::waitFor([&] { return !user.services().folder.isIndexing(); }, "the folder's index");
    user.press(keys);
    user.type(typed + '\n');
}

void awaitKernel(User& user, const std::string& name) {
    User::waitFor(
        [&] {
            const KernelSignature* kernel = user.build().chosenKernel();
            return user.services().builds.isCurrent() && kernel && kernel->name == name;
        },
        toQt(name));
}

void awaitSummary(User& user, const QString& text) {
    User::waitFor([&] { return user.label("searchSummary") == text; }, text);
}

/// Counts the compiles that are started while it lives.
struct CompileCounter : QObject {
    CompileCounter() {
        connect(&ui::jobMonitor(), &ui::JobMonitor::jobAdded, this, [this] {
            for (const ui::JobQueue* queue : ui::jobMonitor().busyQueues())
                count += queue->status().title.startsWith("Compiling");
        });
    }

    int count = 0;
};

/// Returns each key that the main window gives two meanings, with both.
QStringList ambiguousKeys(const QMainWindow& window) {
    std::map<QKeySequence, QStringList> uses;
    std::set<QKeySequence> localKeys;
    for (const QAction* action : window.findChildren<QAction*>())
        for (const QKeySequence& keys : action->shortcuts())
            // Widgets may share a key that works only while they have the keyboard.
            if (action->shortcutContext() == Qt::WindowShortcut || localKeys.insert(keys).second)
                uses[keys] << action->text();
    for (const QShortcut* shortcut : window.findChildren<QShortcut*>()) uses[shortcut->key()] << "a QShortcut";
    for (const QAction* menu : window.menuBar()->actions()) uses[QKeySequence::mnemonic(menu->text())] << menu->text();
    for (const QLabel* label : window.findChildren<QLabel*>())
        if (label->buddy()) uses[QKeySequence::mnemonic(label->text())] << label->text();
    for (const QAbstractButton* button : window.findChildren<QAbstractButton*>())
        uses[button->shortcut()] << button->text();
    QStringList ambiguous;
    for (const auto& [keys, names] : uses)
        if (!keys.isEmpty() && names.size() > 1) ambiguous << keys.toString() + ": " + names.join(", ");
    return ambiguous;
}

} // namespace

class TestWorkspace : public QObject {
    Q_OBJECT

private slots:
    void findsARaceInAFolderAndComesBack() {
        TemporaryFolder settings;
        User first(repository(), {"repo"}, settings.path());
        QCOMPARE(first.window().windowTitle(), "repo – Warpdesk");
        pick(first, "Ctrl+P", "revers");
        awaitKernel(first, "reverse");
        QCOMPARE(first.window().windowTitle(), "runner.cu – repo – Warpdesk");
        QCOMPARE(first.label("statusCaret"), "Line 2, column 17");
        QCOMPARE(first.label("statusDevice"), "CPU (built in)");
        QVERIFY(first.label("statusCompiler").endsWith(", sm_90"));
        first.fill("block", "256");
        first.fill("grid", "1");
        first.fill("dataShape", "300");
        first.retype("__syncthreads();", "");
        pick(first, "Ctrl+Shift+P", "check bugs");
        first.waitForRun();
        WD_VERIFY_CONTAINS(first.problemCodes(), "race");

        first.services().docks.focusOn(&first.panel("problems"));
        first.press("F1");
        auto& page = first.find<QTextBrowser>("manualPage");
        QCOMPARE(page.document()->begin().text(), "Finding bugs");
        QCOMPARE(page.textCursor().block().text(), "Races");
        page.window()->close();

        first.trigger("save");
        first.pointAt("__shared__");
        QVERIFY(first.window().close());
        User::waitFor([] { return ui::jobMonitor().busyQueues().empty(); }, "the state to be written");
        User second({}, {}, settings.path());
        second.window().welcome();
        awaitKernel(second, "reverse");
        QCOMPARE(second.window().windowTitle(), "runner.cu – repo – Warpdesk");
        QCOMPARE(second.tabs().count(), 1);
        QCOMPARE(second.label("statusCaret"), "Line 4, column 5");
        QCOMPARE(second.find<QLineEdit>("dataShape").text(), "300");
    }

    void buildsAHeaderInItsSourceAndChoosesWithoutCompiling() {
        User user(repository(), {"repo"});
        auto& files = user.find<QTreeView>("fileTree");
        clickEntry(files, "README.md");
        QCOMPARE(user.services().session.subject(), "");
        clickEntry(files, "axpy.cu");
        awaitKernel(user, "axpy");

        // Between the two files there is a build without any kernel.
        QStringList shown;
        connect(&user.services().builds, &ui::BuildModel::built, this,
                [&] { shown << user.find<QComboBox>("kernel").currentText(); });
        for (const char* name : {"src", "kernels", "reverse.cuh"}) clickEntry(files, name);
        awaitKernel(user, "reverse");
        QCOMPARE(shown.front(), "");
        QCOMPARE(user.services().session.subject(), user.path("repo/src/runner.cu"));

        const CompileCounter compiles;
        user.press("Ctrl+Shift+K");
        user.type("scl");
        QCOMPARE(rowsOf(user.find<QTreeWidget>("pickerList")), QStringList("scale"));
        user.type("\n");
        awaitKernel(user, "scale");
        QCOMPARE(user.editor().path(), user.path("repo/src/kernels/scale.cuh"));
        QCOMPARE(user.editor().caretLine(), 2);

        auto& outline = user.find<QTreeWidget>("outlineTree");
        user.services().docks.reveal(&outline);
        QTRY_COMPARE(rowsOf(outline).join(", "),
                     "In this file, twice, scale, Kernels in the folder, axpy, reverse, scale");
        user.services().session.editDraft(&ProjectDraft::addLaunch);
        clickEntry(outline, "reverse");
        awaitKernel(user, "reverse");
        QCOMPARE(user.services().session.project().launches.size(), 2u);
        QCOMPARE(compiles.count, 0);
        user.retype("SIZE - 1", "SIZE - 2");
        QVERIFY(compiles.count > 0);

        user.trigger("open");
        QCOMPARE(user.find<QFileDialog>().directory().path(), toQt(user.path("repo/src/kernels")));
    }

    void showsTheTabsOfFilesNamedAtTheStart() {
        User user({{"a.cu", kAxpy}, {"b.cu", kAxpy}}, {"a.cu", "b.cu"});
        QTRY_VERIFY(user.tabs().findChild<QTabBar*>()->height() > user.tabs().fontMetrics().height());
    }

    void savesSourcesWithAProjectOnlyOnceItIsNamed() {
        User user({{"k.cu", std::string("#include \"k.h\"\n") + kAxpy}, {"k.h", "// old\n"}}, {"k.cu"});
        const auto onDisk = [&](const std::string& name) { return require(readTextFile(user.path(name))).text; };
        user.retype("a * x[i]", "a / x[i]");
        require(user.tabs().open(user.path("k.h")))->setContents("// new\n");
        user.waitForBuild();
        user.trigger("saveProjectAs");
        user.find<QFileDialog>().reject();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        QVERIFY(!contains(onDisk("k.cu"), "a / x[i]"));
        user.trigger("saveProjectAs");
        user.answerFileDialog("k.warpdesk");
        WD_VERIFY_CONTAINS(onDisk("k.cu"), "a / x[i]");
        QCOMPARE(onDisk("k.h"), "// new\n");
    }

    void keepsWatchesWithTheirSource() {
        User user({{"a.cu", kAxpy}, {"b.cu", kAxpy}}, {"a.cu"});
        const auto watchesIn = [&](const std::string& name) {
            user.window().openFile(toQt(user.path(name)));
            user.waitForBuild();
            return join(user.services().debugger.settings().watches, ";");
        };
        user.fill("newWatch", "x[i] > 0");
        QCOMPARE(watchesIn("b.cu"), "");
        QCOMPARE(watchesIn("a.cu"), "x[i] > 0");
    }

    void bringsBackASplitEditor() {
        TemporaryFolder settings;
        User first(repository(), {"repo"}, settings.path());
        pick(first, "Ctrl+P", "readme");
        first.trigger("splitDown");
        first.tabs().goToOtherPane();
        pick(first, "Ctrl+P", "axpy.cu");
        awaitKernel(first, "axpy");
        QVERIFY(first.window().close());
        User::waitFor([] { return ui::jobMonitor().busyQueues().empty(); }, "the state to be written");

        User second({}, {}, settings.path());
        second.window().welcome();
        awaitKernel(second, "axpy");
        const auto nameOf = [](const ui::Document* document) { return fileNameOf(document->path()); };
        QCOMPARE(join(second.tabs().shownDocuments(), " ", nameOf), "README.md axpy.cu");
        QCOMPARE(second.tabs().splitDirection(), Qt::Vertical);
        QCOMPARE(nameOf(second.tabs().current()), "axpy.cu");
    }

    void movesATypedPrototypeAndMatlabsRulesWithoutCompiling() {
        User user({{"two.cu", "struct S { int a; };\n"
                              "__global__ void plain(float *x) { *x = 1; }\n"
                              "__global__ void packed(float *x, S s) { *x = s.a; }\n"}},
                  {"two.cu"});
        ui::ProjectSession& session = user.services().session;
        const auto choose = [&](const std::string& name) {
            session.change([&](Workspace& next) { next.kernel = name; });
            awaitKernel(user, name);
            return test::codesOf(user.build().findings);
        };
        session.change([](Workspace& next) { next.matlab = ""; });
        QCOMPARE(choose("plain"), "");
        {
            const CompileCounter compiles;
            QCOMPARE(choose("packed"), "matlab-type");
            QCOMPARE(choose("plain"), "");
            QCOMPARE(compiles.count, 0);
        }
        session.change([](Workspace& next) { next.prototype = "float *"; });
        QCOMPARE(choose("plain"), "");
        const CompileCounter compiles;
        QCOMPARE(choose("packed"), "param-count");
        QCOMPARE(choose("plain"), "");
        QCOMPARE(user.build().kernels[1 - user.build().chosen].prototype->params.size(), 2u);
        QCOMPARE(compiles.count, 0);
    }

    void findsAndReplacesInFiles() {
        User user(repository(), {"repo", "repo/src/kernels/scale.cuh"});
        const auto onDisk = [&](const char* name) { return require(readTextFile(user.path(name))).text; };
        const std::string before = onDisk("repo/axpy.cu");
        user.press("Ctrl+Shift+H");
        user.click("searchPattern");
        user.type("tw(\n");
        WD_VERIFY_CONTAINS(user.label("searchSummary").toStdString(), "The pattern is wrong");
        user.type("i)ce\n");
        awaitSummary(user, "8 matches in 3 files.");
        auto& results = user.find<QTreeWidget>("searchResults");
        results.topLevelItem(0)->setCheckState(0, Qt::Unchecked);
        user.fill("searchReplacement", "thr\\1ce");
        user.click("searchReplace");
        awaitSummary(user, "Replaced 7 matches in 2 files.");
        QCOMPARE(onDisk("repo/axpy.cu"), replaced(before, "twice", "thrice"));
        QCOMPARE(onDisk("repo/README.md"), "Run it twice.\n");
        QCOMPARE(onDisk("repo/src/kernels/scale.cuh"), kScale);
        QCOMPARE(user.editor().contents(), replaced(kScale, "twice", "thrice"));
        user.click("searchUndo");
        awaitSummary(user, "The replacing is undone.");
        QCOMPARE(onDisk("repo/axpy.cu"), before);
        QCOMPARE(user.editor().contents(), kScale);

        user.fill("searchText", "Run it");
        awaitSummary(user, "1 match in 1 file.");
        require(writeFile(user.path("repo/README.md"), "Newer work. Run it.\n"));
        user.click("searchReplace");
        awaitSummary(user, "0 files changed, and 1 not: README.md has changed meanwhile.");
        QCOMPARE(onDisk("repo/README.md"), "Newer work. Run it.\n");
    }

    void offersReferencesAndDefinitionsInTheContextMenu() {
        User user(repository(), {"repo", "repo/src/kernels/scale.cuh"});
        const auto chooseFromMenu = [&](const std::string& text, const QString& action) {
            const long position = static_cast<long>(user.editor().contents().find(text)) + 1;
            emit user.editor().customContextMenuRequested(user.editor().pointOf(position) + QPoint(1, 2));
            clickEntry(user.find<QMenu>("editorMenu"), user.find<QAction>(action));
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        };
        chooseFromMenu("twice(data", "goToDefinition");
        QTRY_COMPARE_WITH_TIMEOUT(user.editor().caretLine(), 1, 60'000);
        // Neither the comments nor the local variable of the same name count.
        chooseFromMenu("twice(data", "findReferences");
        awaitSummary(user, "References to twice: 3 matches in 2 files.");
        chooseFromMenu("twice = n", "findReferences");
        awaitSummary(user, "References to twice: 2 matches in 1 file.");
        auto& results = user.find<QTreeWidget>("searchResults");
        clickItem(results, results.model()->index(1, 0, results.model()->index(0, 0)));
        QCOMPARE(user.editor().selectedText(), "twice");
        QCOMPARE(user.editor().caretLine(), 6);
    }

    void showsAndCancelsASlowJob() {
        User user;
        user.waitForBuild();
        ui::JobQueue jobs;
        const auto wait = [](const ui::Job& job) {
            while (!job.stop.stop_requested()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
            return true;
        };
        jobs.add("Counting", wait, [](bool) {});
        jobs.setProgress(0.25);
        auto& title = user.find<QLabel>("jobTitle");
        QTRY_VERIFY(title.isVisible() && title.text().startsWith("Counting…"));
        QCOMPARE(user.find<QProgressBar>("jobProgress").value(), 25);
        user.press("Ctrl+Alt+C");
        QTRY_VERIFY(!jobs.isBusy() && !title.isVisible());

        // Each macro doubles the one before, so this compile does not end by itself.
        std::string endless = "#define M0 1\n";
        for (int i = 1; i <= 40; ++i) endless += fmt::format("#define M{0} M{1} + M{1}\n", i, i - 1);
        user.editor().setContents(endless + "__global__ void k(int *p) { *p = M40; }\n");
        user.trigger("run");
        QTRY_VERIFY(title.isVisible() && title.text().startsWith("Compiling ripple.cu"));
        user.trigger("cancelJob");
        user.waitForBuild();
        QCOMPARE(user.problemCodes(), "stopped");
        QVERIFY(!user.services().runs.isWaiting() && !user.services().controller.isRunning());
    }

    void doesNoWorkForHiddenPanels() {
        User user({{"axpy.cu", kAxpy}}, {"axpy.cu"});
        QStringList jobs;
        connect(&ui::jobMonitor(), &ui::JobMonitor::jobAdded, &user.window(), [&] {
            for (const ui::JobQueue* queue : ui::jobMonitor().busyQueues()) jobs << queue->status().title;
        });
        user.retype("a * x[i]", "a / x[i]");
        user.services().docks.reveal(&user.panel("outline"));
        jobs.removeIf([](const QString& title) {
            return title.isEmpty() || title.startsWith("Compiling") || title.endsWith("ptxas");
        });
        QCOMPARE(jobs.join(", "), "");
        auto& ptx = user.find<ui::CodeEditor>("ptx");
        QVERIFY(!ptx.isVisible() && !contains(ptx.contents(), "div."));
        user.services().docks.reveal(&user.panel("ptx"));
        QTRY_VERIFY(contains(ptx.contents(), "div."));

        QWidget& form = user.panel("launch");
        user.services().docks.closePanel(&form);
        user.retype("int n)", "int n, int extra)");
        QVERIFY(!form.findChild<QLineEdit*>("extra"));
        user.services().docks.reveal(&form);
        QTRY_VERIFY(form.findChild<QLineEdit*>("extra"));
    }

    void hasNoAmbiguousShortcut() {
        User user;
        for (const ui::Dock* dock : user.services().docks.docks()) user.services().docks.reveal(dock->panel());
        user.trigger("findAndReplace");
        user.waitForBuild();
        QCOMPARE(ambiguousKeys(user.window()).join("; "), "");
        user.window().addAction("Second", QKeySequence("Ctrl+P"));
        QCOMPARE(ambiguousKeys(user.window()).size(), 1);
    }

    void changesShortcutsInThePreferences() {
        TemporaryFolder settings;
        const auto keysOf = [](User& user, const char* id) {
            return QKeySequence::listToString(user.find<QAction>(id).shortcuts());
        };
        {
            User user({}, {}, settings.path());
            user.trigger("showShortcuts");
            const auto assign = [&](const QString& command, const QString& keys) {
                user.find<QLineEdit>("shortcutFilter").setText(command);
                QTest::keySequence(&user.find<QKeySequenceEdit>("newKeys"), QKeySequence(keys));
                const QString note = user.label("shortcutNote");
                user.click("assignKeys");
                return note;
            };
            QCOMPARE(assign("Toggle Comment", "Ctrl+O"), "File: Open… has these keys now, and would lose them.");
            for (const char* needed : {"A", "Ctrl+C", "Alt+F"}) {
                assign("Toggle Comment", needed);
                WD_VERIFY_CONTAINS(user.label("shortcutNote").toStdString(), "is needed for");
            }
            assign("Command Palette", "Ctrl+D"); // The editor has a use of its own for these keys.
            user.find<QCheckBox>("reopenLastStateBox").click();
        }
        User user({}, {}, settings.path());
        QCOMPARE(keysOf(user, "toggleComment"), "Ctrl+O");
        QCOMPARE(keysOf(user, "open"), "");
        QVERIFY(!user.find<QAction>("reopenLastState").isChecked());
        QCOMPARE(ambiguousKeys(user.window()).join("; "), "");
        user.editor().setFocus();
        user.press("Ctrl+D");
        QCOMPARE(user.find<QLineEdit>("pickerField").text(), ">");
        user.trigger("showShortcuts");
        user.click("resetKeys");
        QCOMPARE(keysOf(user, "open"), "Ctrl+O");
    }

    void welcomesWithOpenAndPaste() {
        User user;
        user.window().welcome();
        auto& start = user.find<QAbstractItemView>("startList");
        QVERIFY(start.isVisible());
        const auto topOf = [&](const QWidget& widget) { return widget.mapTo(&user.window(), QPoint()).y(); };
        QTRY_VERIFY(topOf(start) + start.height() <= topOf(user.find<QWidget>("gallery")));
        const auto choose = [&](int row) {
            QTest::mouseClick(start.viewport(), Qt::LeftButton, {},
                              start.visualRect(start.model()->index(row, 0)).center());
        };
        choose(2);
        user.find<QWidget>("pasted").window()->close();
        std::filesystem::create_directory(user.path("course"));
        choose(0);
        user.answerFileDialog("course");
        QVERIFY(!start.isVisible());
        QCOMPARE(user.window().windowTitle(), "course – Warpdesk");
        user.trigger("welcome");
        QCOMPARE(user.find<QAbstractItemView>("recentList").model()->index(0, 0).data().toString(), "course/");
    }

    void hasAPageForEveryFinding() {
        for (int code = 0; code <= static_cast<int>(Code::Unwritten); ++code) {
            const std::vector<std::string_view> link = split(manualLinkFor(static_cast<Code>(code)), '#');
            const std::string page = require(readTextFile(manualFolder() / link.front())).text;
            const auto isItsHeading = [&](std::string_view line) {
                return line.starts_with('#') && anchorOf(line.substr(line.find(' ') + 1)) == link.back();
            };
            QVERIFY2(link.size() == 1 || std::ranges::any_of(splitLines(page), isItsHeading), join(link, "#").c_str());
        }
    }

    void scansFunctionsWithoutACompiler() {
        const std::string text = R"src(/* __global__ void commented() {} */
#define MAKE(name) \
    __global__ void name() {}
const char *script = R"(__global__ void quoted() {})";
namespace a { extern "C" {
template <int N = (1 > 0), class T = Pair<int>> __global__ void __launch_bounds__(1'024) BOUNDS(2)
first(T x) { if (x == '}') {
#if A
  } for (;;) {
#else
  } while (1) {
#endif
} }
} }
struct __align__(8) Pair { __device__ int sum() const { return 0; } bool operator<(Pair) { if (x) {} } };
int table[] = {f(1), 2};
__global__ void declared(int);
template <> __global__ void first<2, int>(int) {}
__global__ void FFT() {}
int main() { first<<<1, 1>>>(0); })src";
        const auto spell = [](const ScannedFunction& function) {
            return fmt::format("{} {}:{}", function.name, "KDH"[static_cast<int>(function.kind)], function.where.line);
        };
        for (const std::string& variant : {text, replaced(text, "\n", "\r\n")})
            QCOMPARE(join(scanFunctions("a.cu", variant), ", ", spell),
                     "first K:7, sum D:15, first K:18, FFT K:19, main H:20");
    }
};

QTEST_MAIN(TestWorkspace)
#include "test_workspace.moc"
