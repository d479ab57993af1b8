#include "ui/session/job_queue.h"

#include <QTest>
#include <QThreadPool>

#include <latch>
#include <thread>

using namespace wd::ui;

namespace {

/// Work that says when it has begun, and goes on until it is asked to stop.
auto untilStopped(const std::shared_ptr<std::latch>& begun) {
    return [begun](const Job& job) {
        begun->count_down();
        while (!job.stop.stop_requested()) std::this_thread::yield();
        return 1;
    };
}

} // namespace

class TestJobQueue : public QObject {
    Q_OBJECT

private slots:
    void deliversWhatAStoppedJobReturns() {
        JobQueue jobs;
        QList<int> results;
        const auto note = [&](int result) { results << result; };
        jobs.add(untilStopped(std::make_shared<std::latch>(1)), note);
        jobs.stop();
        jobs.add([](const Job& job) { return job.stop.stop_requested() ? -1 : 2; }, note);
        QTRY_VERIFY(!jobs.isBusy());
        QCOMPARE(results, QList({1, 2}));
    }

    void dropsWhatANewerJobReplaces() {
        JobQueue jobs(std::chrono::milliseconds(20));
        QList<int> results;
        const auto note = [&](int result) { results << result; };
        const auto begun = std::make_shared<std::latch>(1);
        std::atomic<bool> hasRun = false;
        jobs.add(untilStopped(begun), note);
        jobs.add([&](const Job&) { return int{hasRun = true}; }, note);
        begun->wait();
        jobs.replace([](const Job&) { return 3; }, note);
        QTRY_VERIFY(!jobs.isBusy());
        QCOMPARE(results, QList({3}));
        QVERIFY(!hasRun);
    }

    void isDestroyedWithoutWaiting() {
        std::latch begun(1);
        std::latch mayEnd(1);
        std::atomic<bool> hasEnded = false;
        bool isHeardOf = false;
        const auto work = [&](const Job& job) {
            begun.count_down();
            mayEnd.wait();
            job.post([&] { isHeardOf = true; });
            return hasEnded = job.stop.stop_requested();
        };
        {
            JobQueue jobs(std::chrono::hours(1));
            jobs.add(work, [&](bool) { isHeardOf = true; });
            begun.wait();
        }
        mayEnd.count_down();
        QTRY_VERIFY(hasEnded && qApp->findChildren<QThreadPool*>().isEmpty());
        QVERIFY(!isHeardOf);
    }
};

QTEST_MAIN(TestJobQueue)
#include "test_job_queue.moc"
