#include "os/files.h"
#include "support/checks.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

using namespace wd;
namespace fs = std::filesystem;

namespace {

/// Runs `work` in a child process, and returns whether that was killed.
bool isKilledIn(const std::function<void()>& work) {
    const pid_t child = fork();
    if (child == 0) {
        work();
        _exit(0);
    }
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFSIGNALED(status);
}

} // namespace

class TestScratch : public QObject {
    Q_OBJECT

private slots:
    void removesOnlyWhatNobodyHolds() {
        const TemporaryFolder top;
        const TemporaryFolder live(top.path());
        fs::create_directory(top.path() / "warpdesk-notes.tmp");
        QVERIFY(isKilledIn([&] {
            const TemporaryFolder left(top.path());
            require(writeFile(left.path() / "big.pch", "x"));
            kill(getpid(), SIGKILL);
        }));
        QCOMPARE(listFolder(top.path()).size(), 3U);
        removeLeftovers(top.path());
        QCOMPARE(listFolder(top.path()), (std::vector{live.path(), top.path() / "warpdesk-notes.tmp"}));
    }

    void aKilledWriteLeavesTheOldFile() {
        const TemporaryFolder top;
        const fs::path path = top.path() / "k.cu";
        require(writeFile(path, "old"));
        QVERIFY(isKilledIn([&] {
            require(writeFile(path, [](std::ostream& stream) {
                stream << "new" << std::flush;
                kill(getpid(), SIGKILL);
            }));
        }));
        QCOMPARE(require(readTextFile(path)).text, "old");
        removeLeftovers(top.path()); // Only a file system without unnamed files needs this.
        QCOMPARE(listFolder(top.path()), std::vector{path});
    }
};

QTEST_GUILESS_MAIN(TestScratch)
#include "test_scratch.moc"
