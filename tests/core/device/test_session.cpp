#include "support/checks.h"
#include "support/session_cases.h"

using namespace wd;
using namespace wd::test;

class TestSession : public QObject {
    Q_OBJECT
    Bench m_bench;

private slots:
    void keepsToLaunchLimits() { checkLaunchLimits(m_bench); }
    void repeatsFromTheInputs() { checkRepeatsStartFromTheInputs(m_bench); }
    void recovers() { checkRecoveryFromFaultsAndTimeouts(m_bench); }
    void runsALinkedModule() { checkLinkedModuleRuns(m_bench); }

    void replacesAWorkerThatDies() {
        // The first worker is killed for its use of the processor; those after it are not.
        const TemporaryFolder folder;
        Player session({"sh", "-c", "mkdir \"$1/once\" 2>/dev/null && ulimit -c 0 && ulimit -t 1; exec \"$0\"",
                        worker::localWorker().front(), folder.path().string()});
        const Build build =
            m_bench.build("__global__ void k(volatile int *x, int spin) { while (spin) ++x[0]; x[1] *= 3; }");
        const auto run = [&](const char* spin) {
            return session.run(build, {.arguments = {require(parseValue("iota:i32:2")), require(parseValue(spin))}},
                               m_bench.device);
        };
        WD_COMPARE_CODES(run("1").findings, "device-error");
        WD_COMPARE_CODES(run("0").findings, "");
        QCOMPARE(require(session.summarize(0, Stage::Output)).maximum, 3.0);
    }

    void endsAWorkerThatGetsADamagedMessage() {
        ServerProcess worker(worker::localWorker());
        require(worker.start());
        QVERIFY(worker.channel().send("\2"));
        QVERIFY(!worker.channel().receive());
    }

    void explainsAMissingWorkerOrDevice() {
        WD_VERIFY_CONTAINS(Player({"/no/such/worker"}).devices().error().message, "cannot be started");
        WD_VERIFY_CONTAINS(m_bench.session.findDevice("cuda:99").error().fix, "cpu");
    }

    void restartsAStoppedCompiler() {
        std::stop_source stop;
        stop.request_stop();
        WD_COMPARE_CODES(
            m_bench.compiler.build({.sources = {{{"k.cu", "__global__ void k() {}"}}}}, stop.get_token()).findings,
            "stopped");
        QCOMPARE(m_bench.build("__global__ void k() {}").kernels.size(), 1U);
    }
};

QTEST_APPLESS_MAIN(TestSession)
#include "test_session.moc"
