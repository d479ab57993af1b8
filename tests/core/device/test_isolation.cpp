// No PTX may reach the memory of the process that runs it. The device runs in this program, which a failure kills.

#include "support/checks.h"
#undef slots // Qt defines this, and Program has a member of that name.

#include "differential/probe.h"
#include "fuzz/targets.h"
#include "os/files.h"
#include "support/paths.h"

#include <random>

using namespace wd;

namespace {

Findings findingsOf(const std::string& text) {
    const Result<LaunchResult> result =
        fuzz::runLastKernel(text, 1 << 20, 0, {.hostThreads = 1, .timeoutSeconds = 0.2});
    if (!result) return {result.error()};
    if (std::ranges::count(result->findings, fuzz::kEscapeMessage, &Finding::message) > 0)
        qFatal("This PTX wrote past its buffer:\n%s", text.c_str());
    return result->findings;
}

} // namespace

class TestIsolation : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void badCalls_data() {
        QTest::addColumn<QString>("functions");
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("code");
        QTest::newRow("a kernel as callee")
            << ".entry f(.param .b8 x[4000]) { ret; }" << ".param .b8 x[4000]; call f, (x);" << "out-of-bounds";
        QTest::newRow("a parameter outside the frame")
            << ".func f(.shared .b8 x[4000]) { ret; }" << ".param .b8 x[4000]; call f, (x);" << "ptx-syntax";
        QTest::newRow("arguments of another size")
            << ".func f(.param .b8 x[8]) { ret; }" << ".param .b8 x[4000]; call f, (x);" << "out-of-bounds";
        QTest::newRow("endless recursion") << ".func f() { call f; }" << "call f;" << "limit";
        QTest::newRow("a frame past the stack")
            << ".func f(.reg .b32 x) { ret; }" << ".local .b8 all[524288]; call f, (1);" << "limit";
        QTest::newRow("a forged frame") << "" << ".local .b32 x; mov.b64 r, x; st.local.b32 [r+0xfff00000000], 1;"
                                        << "out-of-bounds";
        QTest::newRow("alloca past the stack")
            << "" << "alloca.u64 r, 1000000; st.local.b32 [r+999996], 1;" << "out-of-bounds";
    }
    void badCalls() {
        QFETCH(QString, functions);
        QFETCH(QString, body);
        QFETCH(QString, code);
        WD_COMPARE_CODES(findingsOf(fmt::format(
                             ".version 8.0\n.target sm_90\n.address_size 64\n{}\n.entry k() {{ .reg .b64 r; {} }}",
                             functions.toStdString(), body.toStdString())),
                         code.toStdString());
    }

    /// WARPDESK_SEED chooses other mistakes.
    void mistypedPtxIsRunOrRefused() {
        std::mt19937 random(qEnvironmentVariableIntValue("WARPDESK_SEED"));
        std::map<std::string, differential::Probe> probes; // One of each name.
        std::vector<differential::Probe> all = differential::allProbes();
        std::ranges::shuffle(all, random);
        for (const differential::Probe& probe : all) probes.emplace(probe.name.substr(0, probe.name.find('.')), probe);

        std::map<Code, int> outcomes;
        int finished = 0;
        const auto tryMistakes = [&](const std::string& text, std::size_t first, int count) {
            while (count-- > 0) {
                const Findings findings =
                    findingsOf(text.substr(0, first) + fuzz::mistyped(text.substr(first), random));
                ++(findings.empty() ? finished : outcomes[findings[0].code]);
            }
        };
        for (const auto& [name, probe] : probes) {
            const std::string text = differential::moduleOf({&probe, 1});
            tryMistakes(text, text.find("{ .reg"), 60);
        }
        tryMistakes(require(readTextFile(test::repositoryFile("tests/kernels/written_by_hand.ptx"))).text, 0, 3000);
        QVERIFY(finished > 100 && outcomes[Code::OutOfBounds] > 0 && outcomes[Code::PtxSyntax] > 100);
    }
};

QTEST_GUILESS_MAIN(TestIsolation)
#include "test_isolation.moc"
