// bench_inspector [SIDE]: opens, scrolls and zooms a buffer of SIDE x SIDE floats (16384 by default) in the real
// window, beside a small one. A timer that is due every millisecond shows the longest time for which the window did not
// respond.

#include "ui/buffers/image_view.h"
#include "ui/buffers/plot_view.h"
#include "ui/problems/problems_panel.h"
#include "ui/support/user.h"

#include <QComboBox>
#include <QLineEdit>
#include <QScrollBar>
#include <QTableView>

#include <sys/resource.h>

#include <iostream>

using namespace wd;
using namespace wd::test;

namespace {

constexpr const char* kKernel = "__global__ void mark(float *data) { data[blockIdx.x * 1000 + threadIdx.x] = 2; }";

class Session {
public:
    explicit Session(std::uint64_t side)
        : m_user({{"k.cu", kKernel},
                  {"k.warpdesk", fmt::format("format = 1\nsources = ['k.cu']\nconstants.side = {}\n"
                                             "buffers.data = {{ shape = ['side', 'side'], fill = 'random' }}\n"
                                             "[[launch]]\ngrid = 16\nblock = 256\n",
                                             side)}},
                 {"k.warpdesk"}),
          m_runs(m_user.find<ui::RunController>()) {
        m_user.window().resize(1920, 1080);
        m_user.waitForBuild();
        QTest::qWait(200);
        m_ticks.setTimerType(Qt::PreciseTimer);
        QObject::connect(&m_ticks, &QTimer::timeout, [this] {
            m_longestPauseMs = std::max(m_longestPauseMs, static_cast<double>(m_sinceTick.nsecsElapsed()) / 1e6);
            m_sinceTick.start();
        });
        m_ticks.start(1);
    }

    void measureAll() {
        measure("make the input, run, show the picture", [&] { m_user.trigger("run"); });
        const std::uint64_t supplied = suppliedCount();
        measure("run again", [&] { m_user.trigger("run"); });
        std::cout << fmt::format("    inputs made again: {}\n", suppliedCount() - supplied);
        auto& image = m_user.find<ui::ImageView>();
        measure("zoom in to the numbers and out", [&] {
            for (const Qt::Key key : {Qt::Key_Plus, Qt::Key_Minus})
                repeat(24, [&](int) { QTest::keyClick(&image, key); });
        });
        measure("drag the picture across", [&] {
            const auto side = static_cast<double>(image.picture().selection().plane.rows.size);
            repeat(100, [&](int i) { image.setCamera({QPointF(side, side) * i / 100, 1}); });
        });
        measure("histogram", [&] { m_user.choose("form", "Histogram"); });
        measure("scroll the table", [&] { scrollTable(); });
        measure("scroll it as one vector", [&] {
            m_user.find<QLineEdit>("viewShape").setText("-1");
            scrollTable();
        });
        measure("plot that vector", [&] { m_user.choose("form", "Line"); });
        measure("difference from the input, as a picture", [&] {
            m_user.find<QComboBox>("form").setCurrentText("Image");
            m_user.choose("against", "vs input");
        });
        m_user.fill("side", "1000000");
        measure("refuse a buffer of 4 TB", [&] { m_user.trigger("run"); });
        std::cout << fmt::format("    {}\n", textOf(m_user.find<ui::ProblemsPanel>().findings()).substr(0, 120));
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        std::cout << fmt::format("  the window's peak memory: {} MB\n", usage.ru_maxrss * 1024 / 1'000'000);
    }

private:
    /// As fast as a key repeats.
    static void repeat(int count, const std::function<void(int)>& act) {
        for (int i = 0; i < count; ++i) {
            act(i);
            wait(25);
        }
    }

    /// QTest::qWait() sleeps, which would count as a pause.
    static void wait(int milliseconds) {
        QEventLoop loop;
        QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
        loop.exec();
    }

    void scrollTable() {
        m_user.choose("form", "Table");
        for (QScrollBar* bar :
             m_user.find<QTableView>("bufferTable").parent()->findChildren<QScrollBar*>(Qt::FindDirectChildrenOnly))
            repeat(50, [&](int i) { bar->setValue(static_cast<int>(std::int64_t{bar->maximum()} * i / 49)); });
    }

    std::uint64_t suppliedCount() {
        std::optional<std::uint64_t> count;
        m_runs.inspect(
            &m_runs, [](Player& session) { return session.suppliedCount(); },
            [&](std::uint64_t answer) { count = answer; });
        while (!count) wait(1);
        return *count;
    }

    void measure(std::string_view what, const std::function<void()>& act) {
        QElapsedTimer whole;
        whole.start();
        m_sinceTick.start();
        m_longestPauseMs = 0;
        act();
        for (int idle = 0; idle < 3; idle = m_runs.isBusy() ? 0 : idle + 1) wait(5);
        std::cout << fmt::format("  {:<42} longest pause {:5.1f} ms, done after {:5.2f} s\n", what, m_longestPauseMs,
                                 static_cast<double>(whole.elapsed()) / 1000)
                  << std::flush;
    }

    User m_user;
    ui::RunController& m_runs;
    QTimer m_ticks;
    QElapsedTimer m_sinceTick;
    double m_longestPauseMs = 0;
};

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    for (const std::uint64_t side :
         {std::uint64_t{512}, parseNumber<std::uint64_t>(argc > 1 ? argv[1] : "").value_or(16384)}) {
        std::cout << fmt::format("{0} x {0} floats\n", side);
        Session(side).measureAll();
    }
}
