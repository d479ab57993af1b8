#include "os/file_system.h"
#include "os/files.h"
#include "support/checks.h"
#include "support/roles.h"

using namespace wd;
using namespace wd::test;
namespace fs = std::filesystem;

namespace {

/// Each ends as a killed process does, with no destructor run.
const Roles kRoles{
    {"leave a folder",
     [](const CommandLine& words) {
         const TemporaryFolder left(words.at(0));
         require(writeFile(left.path() / "big.pch", "x"));
         std::_Exit(EXIT_SUCCESS);
     }},
    {"begin to write",
     [](const CommandLine& words) {
         require(writeFile(words.at(0), [](std::ostream& stream) {
             stream << "new" << std::flush;
             std::_Exit(EXIT_SUCCESS);
         }));
     }},
};

} // namespace

class TestScratch : public QObject {
    Q_OBJECT

private slots:
    void removesOnlyWhatNobodyHolds() {
        const TemporaryFolder top;
        const TemporaryFolder live(top.path());
        fs::create_directory(top.path() / "warpdesk-notes.tmp");
        QVERIFY(runProgram(inRole("leave a folder", {top.path().generic_string()})).succeeded);
        QCOMPARE(listFolder(top.path()).size(), 3U);
        removeLeftovers(top.path());
        QCOMPARE(listFolder(top.path()), (std::vector{live.path(), top.path() / "warpdesk-notes.tmp"}));
    }

    void aKilledWriteLeavesTheOldFile() {
        const TemporaryFolder top;
        const fs::path path = top.path() / "k.cu";
        require(writeFile(path, "old"));
        QVERIFY(runProgram(inRole("begin to write", {path.generic_string()})).succeeded);
        QCOMPARE(require(readTextFile(path)).text, "old");
        removeLeftovers(top.path()); // Only a file system without unnamed files needs this.
        QCOMPARE(listFolder(top.path()), std::vector{path});
    }

    void copiesOnlyWhatIsMissing() {
        const TemporaryFolder from;
        const TemporaryFolder to;
        fs::create_directory(from.path() / "sub");
        for (const fs::path& file : {from.path() / "a", from.path() / "sub/b"}) require(writeFile(file, "new"));
        require(writeFile(to.path() / "a", "kept"));
        std::error_code failure;
        copyMissingFiles(from.path(), to.path(), failure);
        QVERIFY(!failure);
        QCOMPARE(require(readTextFile(to.path() / "a")).text + require(readTextFile(to.path() / "sub/b")).text,
                 "keptnew");
        copyFile(from.path() / "a", to.path() / "a", failure);
        QCOMPARE(require(readTextFile(to.path() / "a")).text, "new");
    }

    void makesAFileOfAnyName() {
        const TemporaryFolder top;
        for (const char* name : {"aux.npy", "why?.cu", "a/b", "C:", "end.", "tab\t", "COM1"})
            require(writeFile(top.path() / usableFileName(name), "x"));
        QCOMPARE(listFolder(top.path()).size(), 7U);
        QCOMPARE(pathKey("Ядро.cu") == pathKey("ядро.CU"), kOnWindows);
    }

    void writesAtALongPathInAnyScript() {
        const TemporaryFolder top;
        fs::path folder = top.path();
        for (int depth = 0; depth < 30; ++depth) folder /= "Жанна 数据 ü";
        fs::create_directories(folder);
        require(writeFile(folder / "ядро.cu", "old"));
        const std::int64_t stamp = changeStamp(folder / "ядро.cu");
        QTest::qSleep(50);
        require(writeFile(folder / "ядро.cu", "a\r\n\x1a\n"));
        QCOMPARE(require(readTextFile(folder / "ядро.cu")).text, "a\r\n\x1a\n");
        QCOMPARE(listFolder(folder), std::vector{folder / "ядро.cu"});
        QVERIFY(changeStamp(folder / "ядро.cu") != stamp);
        QCOMPARE(filesBelow(top.path(), 100, [](const FolderEntry&) { return false; }),
                 std::vector{folder / "ядро.cu"});
    }

    void removesLongPathsAndReadOnlyFiles() {
        std::optional<TemporaryFolder> top(std::in_place);
        const fs::path path = top->path();
        fs::path folder = path;
        for (int depth = 0; depth < 30; ++depth) folder /= "a long name";
        fs::create_directories(folder);
        for (const fs::path& file : {folder / "deep", path / "read-only"}) require(writeFile(file, ""));
        fs::permissions(path / "read-only", fs::perms::owner_read);
        top.reset();
        QVERIFY(!fs::exists(path));
        QVERIFY(removeAll(path));
    }

    void searchesATreeLevelByLevel() {
        const TemporaryFolder top;
        for (const fs::path& file : {top.path() / "a/b/deep", top.path() / "skipped/file", top.path() / "shallow"}) {
            fs::create_directories(file.parent_path());
            require(writeFile(file, ""));
        }
        if constexpr (!kOnWindows) fs::create_directory_symlink(top.path(), top.path() / "a/loop");
        const auto skips = [](const FolderEntry& entry) { return fileNameOf(entry.path) == "skipped"; };
        QCOMPARE(filesBelow(top.path(), 100, skips), (std::vector{top.path() / "shallow", top.path() / "a/b/deep"}));
        QCOMPARE(filesBelow(top.path(), 3, skips), std::vector{top.path() / "shallow"});
    }
};

int main(int count, char** words) {
    return playRoleOrTest<TestScratch>(count, words, kRoles);
}

#include "test_scratch.moc"
