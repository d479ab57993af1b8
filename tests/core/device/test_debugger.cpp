// The debugger, the profiler and the tracing of writes, through a real worker.

#include "player/access_trace.h"
#include "support/bench.h"
#include "support/checks.h"
#include "support/debugged.h"
#include "workbench/debug_session.h"

#include <cmath>

using namespace wd;
using test::lineOf;
using Verb = DebugCommand::Verb;

class TestDebugger : public QObject {
    Q_OBJECT

    test::Bench m_bench;
    DebugCommand m_command;
    DebugView m_view;

    RunReport run(const char* kernel, std::vector<std::string> arguments, RunOptions options = {}) {
        const Build build = m_bench.build(test::debuggedSource(), kernel);
        return m_bench.run(build, {{2}, {64}, std::move(arguments), 0, {}, options});
    }
    /// Runs the optimised kernel, and then debugs it.
    void debug(const char* kernel, std::vector<std::string> arguments, const DebugCommand& first = {}) {
        const RunReport report = run(kernel, std::move(arguments), {.timeoutSeconds = 0.05});
        const BuildRequest build{.goal = BuildRequest::Goal::Browse, .sources = {{{"k.cu", test::debuggedSource()}}}};
        m_view = require(startDebugging({*report.plan, build, 0, first}, m_bench.compiler, m_bench.session)).view;
        m_command = {.focus = m_view.focus};
    }
    void holdTour() { debug("tour", {"zeros:f32:128", "3"}); }
    void go(Verb verb, const std::stop_token& interruption = {}) {
        m_command.verb = verb;
        m_view = require(m_bench.session.debug(m_command, interruption));
        m_command.focus = m_view.focus;
    }
    void runTo(const char* mark, const char* condition = "") {
        m_command.breakpoints = {{{"k.cu", lineOf(mark)}, condition}};
        go(Verb::Continue);
        m_command.breakpoints.clear();
    }
    int line() const { return m_view.stack.empty() ? 0 : m_view.stack.front().where.line; }
    const LaneRow& row(std::string_view name) const {
        const auto found = std::ranges::find(m_view.rows, name, &LaneRow::name);
        if (found == m_view.rows.end()) throw std::invalid_argument(std::string(name));
        return *found;
    }
    template <class T> T valueIn(BufferId id, std::uint64_t index) {
        return loadAs<T>(
            require(m_bench.session.buffers().read(id, Stage::Output, index * sizeof(T), sizeof(T))).data());
    }

private slots:
    void stepsByLineAndBack() {
        holdTour();
        go(Verb::Start);
        QCOMPARE(line(), lineOf("first"));
        go(Verb::StepOver);
        QCOMPARE(line(), lineOf("index"));
        QCOMPARE(row("t").values[7], "7");
        QCOMPARE(row("t").changedLanes, 0xfffffffe);
        QCOMPARE(row("n").changedLanes, 0);
        const std::uint64_t instructionCount = m_view.instructionCount;
        go(Verb::StepOver);
        QCOMPARE(line(), lineOf("pair"));
        go(Verb::StepBack);
        QCOMPARE(m_view.instructionCount, instructionCount);
    }

    void stepsByInstruction() {
        holdTour();
        runTo("index");
        const DebugView before = m_view;
        m_command.byInstruction = m_command.showsRegisters = true;
        go(Verb::StepInto);
        QCOMPARE(m_view.instructionCount, before.instructionCount + 1);
        QVERIFY(m_view.ptxLine > before.ptxLine);
        QCOMPARE(row("%rd1").values[0], "&out[0]");
        go(Verb::StepBack);
        QCOMPARE(m_view.ptxLine, before.ptxLine);
    }

    void showsStructsArraysAndPointers() {
        holdTour();
        runTo("branch", "blockIdx.x == 1 && threadIdx.x / 32 == 1");
        QCOMPARE(m_view.focus, (ThreadId{1, 32}));
        QCOMPARE(row("out").values[0], "&out[0]");
        QCOMPARE(row("weight").values[1], "16.5");
        QCOMPARE(row("steps").values[1], "{97, 3}");
        QCOMPARE(row("local").values[2], "{1, 2, 17}");
        QCOMPARE(row("side").values[3], "Right");
        QCOMPARE(row("sum").values[0], "256");
    }

    void entersAndLeavesInlinedCode() {
        holdTour();
        runTo("square", "i == 1");
        go(Verb::StepInto);
        QCOMPARE(line(), lineOf("inlined"));
        QCOMPARE(m_view.stack.size(), 2);
        QCOMPARE(m_view.stack[0].function, "square");
        QCOMPARE(m_view.stack[1].where.line, lineOf("square"));
        QCOMPARE(row("v").values[1], "2");
        go(Verb::StepOut);
        QCOMPARE(m_view.stack.size(), 1);
    }

    void showsEachFrameOfARecursion() {
        holdTour();
        runTo("base");
        QCOMPARE(m_view.stack.size(), 4);
        QCOMPARE(m_view.stack[3].where.line, lineOf("call"));
        QCOMPARE(row("n").values[1], "1");
        QCOMPARE(row("n").values[0], "");
        m_command.frame = 2;
        go(Verb::Look);
        QCOMPARE(row("n").values[1], "3");
    }

    void stepsOverACallAndShowsDivergence() {
        holdTour();
        runTo("call");
        QCOMPARE(m_view.focus.thread, 1);
        QCOMPARE(m_view.threads[1].activity, ThreadState::Activity::Active);
        QCOMPARE(m_view.threads[2].activity, ThreadState::Activity::Ready);
        QCOMPARE(m_view.places.at(m_view.threads[1].place).line, lineOf("call"));
        QCOMPARE(m_view.places.size(), 2);
        go(Verb::StepOver);
        QCOMPARE(m_view.stack.size(), 1);
        QVERIFY(line() != lineOf("call"));
    }

    void goesBackToAnEarlierTurnOfALoop() {
        holdTour();
        runTo("loop", "k == 2");
        QCOMPARE(row("k").values[0], "2");
        m_command.breakpoints = {{{"k.cu", lineOf("loop")}}};
        go(Verb::ContinueBack);
        QCOMPARE(row("k").values[0], "1");
    }

    void offersSharedAndLocalMemoryAtABarrier() {
        holdTour();
        go(Verb::ToBarrier);
        QCOMPARE(line(), lineOf("barrier"));
        QCOMPARE(m_view.areas.size(), 2);
        const MemoryArea tile = m_view.areas[0];
        QCOMPARE(tile.shape, (std::vector<std::uint64_t>{2, 32}));
        QCOMPARE(valueIn<float>(tile.id, 33), 1 + 6 + 33 + 3 + 33);
        QCOMPARE(m_view.areas[1].shape, (std::vector<std::uint64_t>{32, 3}));
        QCOMPARE(valueIn<float>(m_view.areas[1].id, 5 * 3 + 2), 2.5);

        m_command.byte = {tile.id, 33 * 4};
        go(Verb::ToLastWrite);
        QCOMPARE(line(), lineOf("fill"));
        QCOMPARE(m_view.focus.thread, 33);
    }

    void buffersFollowTheLaunch() {
        holdTour();
        m_command.focus = {1, 0};
        go(Verb::Look);
        QCOMPARE(m_view.focus.block, 1);
        QCOMPARE(valueIn<float>(0, 1), 76);
        QCOMPARE(valueIn<float>(0, 65), 0);
        go(Verb::Continue);
        QCOMPARE(m_view.state, DebugView::State::Finished);
        QVERIFY(valueIn<float>(0, 65) > 0);
    }

    void aBadConditionStopsAndSaysSo() {
        holdTour();
        runTo("pair", "threadIdx.x = = 3");
        QCOMPARE(line(), lineOf("pair"));
        WD_COMPARE_CODES(m_view.findings, "usage");
        runTo("fill", "nobody > 2");
        WD_VERIFY_CONTAINS(m_view.findings.at(0).message, "nobody has no value");
    }

    void runsToTheFirstNan() {
        debug("roots", {"zeros:f32:128"});
        go(Verb::ToNan);
        QCOMPARE(line(), lineOf("root"));
        QCOMPARE(m_view.focus, (ThreadId{1, 7}));
        QCOMPARE(row("x").values[7], "-1");
    }

    void stopsBeforeAFault() {
        debug("roots", {"zeros:f32:100"});
        go(Verb::Continue);
        QCOMPARE(m_view.focus, (ThreadId{1, 36}));
        WD_VERIFY_CONTAINS(m_view.reason, "writes out[100]");
    }

    void findsAFindingOfTheOptimisedBuildAgain() {
        const Findings findings = run("racy", {"zeros:f32:128"}, {.sanitize = true}).findings;
        WD_COMPARE_CODES(findings, "race");
        debug("racy", {"zeros:f32:128"}, {.verb = Verb::ToFinding, .finding = findings[0]});
        QCOMPARE(line(), lineOf("racy read"));
        QCOMPARE(row("mirror").values[0], "63");
        QCOMPARE(m_view.areas.at(0).type, ScalarType::F32);
    }

    void anEndlessRunCanBePaused() {
        debug("endless", {"zeros:f32:1"});
        std::stop_source interruption;
        interruption.request_stop();
        go(Verb::Continue, interruption.get_token());
        QCOMPARE(line(), lineOf("endless"));
    }

    void saysWhoWroteACell() {
        run("tour", {"zeros:f32:129", "3"});
        const LastWrite last = require(findLastWrite(m_bench.session, {0, 65 * 4})).value();
        QCOMPARE(last.sentence(), "Thread (1,0,0) of block (1,0,0) wrote 204 to out[65].");
        QCOMPARE(last.author.where.line, lineOf("result"));
        QVERIFY(!require(findLastWrite(m_bench.session, {0, 128 * 4})));
    }

    void mapsWhoTouchedWhat() {
        run("traffic", {"zeros:f32:2048", "1"});
        const std::vector<PlannedBuffer> maps = require(mapTouches(m_bench.session, 0));
        const auto idOf = [&](TouchMap map) { return maps.at(static_cast<std::size_t>(map)).id; };
        QCOMPARE(valueIn<std::uint32_t>(idOf(TouchMap::Reads), 70), 1);
        QCOMPARE(valueIn<std::uint32_t>(idOf(TouchMap::Writes), 70), 0);
        QCOMPARE(valueIn<float>(idOf(TouchMap::Block), 70), 1);
        QCOMPARE(valueIn<float>(idOf(TouchMap::Thread), 128 + 8 * 67), 3);
        QVERIFY(std::isnan(valueIn<float>(idOf(TouchMap::Thread), 129)));
    }

    void profilesEachLine() {
        const Profile profile = run("traffic", {"zeros:f32:2048", "8"}, {.profile = true}).profile.value();
        const auto at = [&](const char* mark) {
            return *std::ranges::find(profile.lines, lineOf(mark),
                                      [](const LineProfile& line) { return line.where.line; });
        };
        QCOMPARE(at("coalesced").counts.sectorsPerRequest(), 4);
        QCOMPARE(at("coalesced").counts.bankConflicts(), 4 * 7);
        QCOMPARE(at("split").counts.divergentBranches, 4);
        QCOMPARE(at("scattered").counts.meanActiveLanes(), 16);
        QCOMPARE(adviceFor(at("scattered").counts).sentence, "These stores use 4 of every 32 bytes moved.");
        QCOMPARE(profile.worstLine()->where.line, lineOf("scattered"));
        QCOMPARE(describe(at("scattered").samples.at(0)),
                 "Warp 0 of block (0,0,0) stores 16 × 4 bytes of out: 16 sectors, where 2 would do.");
    }

    void wideAccessesConflictByPartsOfAWarp() {
        const auto conflicts = [](std::uint32_t sizeBytes, std::uint64_t strideBytes, std::uint32_t sharers = 1) {
            WarpRequest request{TrafficKind::SharedLoad, sizeBytes, UINT32_MAX};
            for (std::uint32_t lane = 0; lane < kWarpSize; ++lane)
                request.addresses[lane] = lane / sharers * strideBytes;
            return request.traffic().excess();
        };
        QCOMPARE(conflicts(1, 1), 0);
        QCOMPARE(conflicts(4, 0), 0);
        QCOMPARE(conflicts(4, 128), 31);
        QCOMPARE(conflicts(8, 8), 0);
        QCOMPARE(conflicts(8, 16), 2);
        QCOMPARE(conflicts(16, 32), 4);
        // Nsight Compute's counts on an H200, where neighbours read the same.
        QCOMPARE(conflicts(8, 32, 2), 3);
        QCOMPARE(conflicts(8, 128, 16), 1);
        QCOMPARE(conflicts(16, 64, 2), 6);
        QCOMPARE(conflicts(16, 128, 8), 2);
    }
};

QTEST_GUILESS_MAIN(TestDebugger)
#include "test_debugger.moc"
