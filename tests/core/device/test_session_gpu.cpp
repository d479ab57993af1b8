#include "support/checks.h"
#include "support/session_cases.h"

using namespace wd::test;

class TestSessionOnGpu : public QObject {
    Q_OBJECT
    Bench m_bench;

private slots:
    void initTestCase() {
        if (!m_bench.useGpu()) QSKIP("There is no NVIDIA GPU.");
    }
    void keepsToLaunchLimits() { checkLaunchLimits(m_bench); }
    void repeatsFromTheInputs() { checkRepeatsStartFromTheInputs(m_bench); }
    void recovers() { checkRecoveryFromFaultsAndTimeouts(m_bench); }
    void runsALinkedModule() { checkLinkedModuleRuns(m_bench); }
    void keepsStateBetweenLaunches() { checkStateLasts(m_bench); }
    void startsEachRunAfresh() { checkRunsStartAfresh(m_bench); }
    void playsLongSequences() { checkLongSequences(m_bench); }
    void namesTheStepOfAFault() { checkFaultsNameTheirStep(m_bench); }
    void timesOutInASequence() { checkTimeoutInASequence(m_bench); }
    void findsTheLastWriteOfAnyStep() { checkLastWriteInASequence(m_bench); }
};

QTEST_APPLESS_MAIN(TestSessionOnGpu)
#include "test_session_gpu.moc"
