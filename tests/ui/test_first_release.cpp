// The files in tests/first_release were written by Warpdesk 0.1.0, commit e8006d5, and are never edited. Its window was
// made dark, zoomed in twice and given a wider editor. It saved scale.warpdesk, where `a` is 2.5. It was then killed
// with 4.25 in the form and " * 2" in the source, both unsaved. The tables are of tests/projects/tuned.warpdesk.

#include "support/command_line.h"
#include "support/paths.h"
#include "tuning/history.h"
#include "ui/common/appearance.h"
#include "ui/common/qt_text.h"
#include "ui/shell/file_commands.h"
#include "ui/support/user.h"

namespace fs = std::filesystem;
using namespace wd;
using namespace wd::test;

class TestFirstRelease : public QObject {
    Q_OBJECT

    std::optional<TemporaryFolder> m_temporary;
    fs::path m_folder;

    /// The files name the folder in which they were written. Another of the same length leaves their records whole.
    static std::string originalFolder() { return fmt::format("/tmp/{:x<115}", "folder-of-the-first-release-"); }

    std::string restore(const std::string& name, const std::string& place) const {
        const std::string bytes = require(readTextFile(repositoryFile("tests/first_release") / name)).text;
        fs::create_directories((m_folder / place).parent_path());
        require(writeFile(m_folder / place, replaced(bytes, originalFolder(), m_folder.string())));
        return m_folder / place;
    }

private slots:
    void init() {
        m_folder = fmt::format("{:x<{}}", (m_temporary.emplace().path() / "x").string(), originalFolder().size());
        QCOMPARE(m_folder.string().size(), originalFolder().size());
        for (const char* name : {"scale.cu", "scale.warpdesk"}) restore(name, name);
    }

    void opensItsProject() {
        User user({}, {ui::toQt((m_folder / "scale.warpdesk").string())});
        user.run();
        QCOMPARE(user.cell(0, 0), "2.5");
    }

    void keepsItsSettings() {
        restore("warpdesk.conf", "settings/warpdesk-tests/test_first_release.conf");
        User user({}, {}, m_folder / "settings");
        QCOMPARE(ui::appearance().scheme(), ui::Appearance::Scheme::Dark);
        QCOMPARE(ui::appearance().codeZoom(), 2);
        QVERIFY(ui::FileCommands::recentFiles().contains(ui::toQt((m_folder / "scale.warpdesk").string())));
        QTRY_VERIFY(std::abs(100 * user.find<ui::Dock>("buffers").width() / user.services().docks.width() - 40) <= 2);
    }

    void bringsBackItsUnsavedWork() {
        restore("killed.texts", "settings/warpdesk-tests/unsaved/killed.texts");
        User user({}, {}, m_folder / "settings");
        user.waitForBuild();
        user.run();
        QCOMPARE(user.cell(0, 0), "8.5");
        const ui::Document& source = *user.tabs().find(m_folder / "scale.cu");
        QVERIFY(source.isModified() && source.contents().starts_with("// Café\n"));
    }

    void readsItsHistory() {
        const History history = require(History::fromCsv(require(readTextFile(restore("history.csv", "history.csv")))));
        QCOMPARE(history.entries().size(), 2U);
        QCOMPARE(history.entries().back().kernel, "fill<1>");
        QCOMPARE(history.entries().back().medianMs, 1.07148);
        QCOMPARE(history.verdictOn(0).text, "baseline");
    }

    void resumesItsSweep() {
        const std::string table = restore("sweep.csv", "sweep.csv");
        const QJsonValue report = askCli(
            {"sweep", repositoryFile("tests/projects/tuned.warpdesk"), "--timeout", "1", "--csv", table, "--resume"});
        QVERIFY2(report["ok"].toBool(), findingsIn(report).c_str());
        WD_VERIFY_CONTAINS(require(readTextFile(table)).text, "1,2000,64,correct,7.01476,");
    }
};

QTEST_MAIN(TestFirstRelease)
#include "test_first_release.moc"
