#include "ui/tuning/sweep_panel.h"

#include "ui/common/empty_state.h"
#include "ui/common/guarded_write.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/when_in_sight.h"
#include "ui/common/widgets.h"
#include "ui/tuning/chart_view.h"
#include "ui/tuning/figures_table.h"
#include "ui/tuning/sweep_form.h"
#include "workbench/project_files.h"

#include <QComboBox>
#include <QProgressBar>
#include <QScrollArea>
#include <QSplitter>

#include <cmath>

namespace wd::ui {
namespace {

using Look = Chart::Series::Look;

constexpr std::chrono::milliseconds kRefreshPause(200);
constexpr std::size_t kMostNamedCurves = 8;

QStandardItem* rateCell(double rate) {
    return FiguresTable::cell(rate > 0 ? fmt::format("{:.0f}", rate) : "", rate);
}

QSplitter* splitterOf(Qt::Orientation orientation, QWidget* first, QWidget* second, int firstPercent) {
    auto* splitter = new QSplitter(orientation);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setSizes({100 * firstPercent, 100 * (100 - firstPercent)});
    return splitter;
}

} // namespace

SweepPanel::SweepPanel(ProjectSession& session, const BuildModel& builds)
    : m_session(session), m_form(new SweepForm), m_cache(new QComboBox),
      m_start(toolButton("startSweep", "run", tr("Start"), tr("Try each variant, and check its output"))),
      m_apply(toolButton("applySweep", "ok", tr("Apply Best"),
                         tr("Give the project's constants these values, and run it"))),
      m_save(toolButton("saveSweep", "save", {}, tr("Save the results as CSV"))), m_progress(new QProgressBar),
      m_count(plainLabel("sweepCount")), m_status(plainLabel("sweepStatus")),
      m_table(new FiguresTable("trials", tr("Variants tried"))), m_chart(new ChartView(tr("Time of each variant"))),
      m_chartAndTable(splitterOf(Qt::Vertical, m_chart, m_table, 45)) {
    m_cache->setAccessibleName(tr("Cache"));
    m_cache->addItems({tr("Warm L2"), tr("L2 flushed")});
    m_progress->setFormat("%v / %m");
    m_progress->setMaximumWidth(140);
    m_count->setWordWrap(true);
    m_status->setWordWrap(true);
    m_table->setSortingEnabled(true);
    showWhenEmpty(
        m_table,
        tr("A constant can stand in a macro (-DTILE), a template argument, the grid, the block or shared memory."));
    auto* scroller = new QScrollArea;
    scroller->setWidget(m_form);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    QVBoxLayout* layout = column(this);
    layout->addLayout(row({m_start, m_cache, m_count, m_progress, m_apply, m_save}, m_count));
    layout->addWidget(splitterOf(Qt::Horizontal, scroller, m_chartAndTable, 30), 1);
    layout->addWidget(m_status);

    m_refresh.setSingleShot(true);
    connect(&m_refresh, &QTimer::timeout, this, &SweepPanel::showProgress);
    connect(&builds, &BuildModel::planned, this, whenInSight(*this, [this] { followProject(); }));
    connect(m_form, &SweepForm::edited, this, &SweepPanel::count);
    connect(m_form, &SweepForm::finishedEditing, this,
            [this] { m_session.editProject([this](Project& project) { storeSweepSpec(project, m_form->spec()); }); });
    connect(m_start, &QToolButton::clicked, this, [this] { m_isSweeping ? m_sweeping.stop() : emit startRequested(); });
    connect(m_apply, &QToolButton::clicked, this, &SweepPanel::apply);
    connect(m_save, &QToolButton::clicked, this, &SweepPanel::save);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        m_apply->setText(m_table->currentNumber() ? tr("Apply Chosen") : tr("Apply Best"));
        m_apply->setEnabled(chosenTrial() != nullptr);
    });
    connect(m_chart, &ChartView::pointChosen, this, [this](int series, int index) {
        if (!m_results.space.across)
            m_table->select(static_cast<std::size_t>(m_chart->chart().series[series].points[index].x()) - 1);
    });
    setSweeping(false);
    followProject();
}

/// A low panel has room for the chart only beside the table.
void SweepPanel::resizeEvent(QResizeEvent* event) {
    constexpr int kLeastStackedHeight = 360;
    m_chartAndTable->setOrientation(height() < kLeastStackedHeight ? Qt::Horizontal : Qt::Vertical);
    QWidget::resizeEvent(event);
}

void SweepPanel::followProject() {
    const Project& project = m_session.draft().project();
    const Result<SweepSpec> spec = readSweepSpec(project);
    m_form->showSpec(project.constants, spec.value_or(SweepSpec()));
    if (spec)
        count();
    else
        m_count->setText(toQt(spec.error().message + " " + spec.error().fix));
}

void SweepPanel::count() {
    const auto work = [project = m_session.project(), spec = m_form->spec()](const Job&) {
        const Result<SweepSpace> space = enumerate(project, spec);
        return space ? space->summary() : space.error().message + " " + space.error().fix;
    };
    m_counting.replace(work, [this](const std::string& text) { m_count->setText(toQt(text)); });
}

void SweepPanel::start(SweepJob job) {
    job.options.flushL2 = m_cache->currentIndex() == 1;
    emit m_form->finishedEditing();
    setSweeping(true);
    const auto work = [this, job = std::move(job), spec = m_form->spec(),
                       earlier = m_results](const Job& background) mutable {
        const auto& post = background.post;
        return attempt([&] {
            SweepResults results = require(prepareSweep(job, spec, background.stop));
            results.resume(earlier);
            if (results.pending().empty()) results.trials.clear();
            post([this, results] { showStart(results); });
            Player session;
            session.setWaitReport(
                [&](const std::string& notice) { post([this, notice] { m_status->setText(toQt(notice)); }); });
            const auto onTrial = [&](const Trial& trial) {
                post([this, trial] {
                    m_results.trials.push_back(trial);
                    addRow(m_results.trials.size() - 1);
                    if (!m_refresh.isActive()) m_refresh.start(kRefreshPause);
                });
            };
            require(runSweep(job, results.space, results.pending(), session, onTrial, background.stop));
        });
    };
    m_sweeping.add(work, [this](const Result<void>& outcome) {
        setSweeping(false);
        if (!outcome)
            m_status->setText(toQt(outcome.error().message + " " + outcome.error().fix).trimmed() + " " +
                              m_status->text());
    });
}

void SweepPanel::showStart(SweepResults results) {
    m_results = std::move(results);
    QStringList titles{"#"};
    for (const std::string& name : m_results.space.names) titles << toQt(name);
    m_table->setColumns(titles << tr("Outcome") << tr("Median") << "GB/s" << "GFLOP/s" << tr("Registers") << tr("Why"));
    const int firstRate =
        static_cast<int>(titles.indexOf("GB/s", static_cast<qsizetype>(m_results.space.names.size())));
    for (int column = firstRate; column < firstRate + 3; ++column) m_table->setColumnHidden(column, !m_results.isGpu);
    for (std::size_t i = 0; i < m_results.trials.size(); ++i) addRow(i);
    showProgress();
}

void SweepPanel::addRow(std::size_t index) {
    const Trial& trial = m_results.trials[index];
    QList<QStandardItem*> cells{FiguresTable::cell(std::to_string(index + 1), index)};
    for (const double value : trial.variant) cells << FiguresTable::cell(valueText(value), value);
    cells << FiguresTable::cell(nameOf(trial.status));
    cells.back()->setIcon(iconOf(trial.status == Trial::Status::Correct ? ParamStatus::Ok
                                 : trial.isUsable()                     ? ParamStatus::Unknown
                                                                        : ParamStatus::Mismatch));
    cells << FiguresTable::cell(trial.medianMs > 0 ? durationText(trial.medianMs) : "",
                                trial.isUsable() ? trial.medianMs : INFINITY)
          << rateCell(trial.gigabytesPerSecond) << rateCell(trial.gigaflops) << rateCell(trial.registers)
          << FiguresTable::cell(trial.detail);
    m_table->addRow(index, cells);
}

void SweepPanel::showProgress() {
    m_refresh.stop();
    m_progress->setRange(0, static_cast<int>(m_results.space.variants.size()));
    m_progress->setValue(static_cast<int>(m_results.trials.size()));
    m_status->setText(m_results.space.variants.empty() ? QString() : toQt(m_results.summary()));
    m_apply->setText(m_table->currentNumber() ? tr("Apply Chosen") : tr("Apply Best"));
    m_apply->setEnabled(chosenTrial() != nullptr);
    m_save->setEnabled(!m_results.trials.empty());
    showChart();
}

void SweepPanel::showChart() {
    const SweepSpace& space = m_results.space;
    Chart chart{.xLabel = tr("variant"), .yLabel = m_results.isGpu ? tr("µs") : tr("µs on the CPU")};
    if (space.across) {
        chart.xLabel = toQt(space.names[*space.across]);
        chart.isLogarithmic =
            std::ranges::all_of(space.variants, [&](const Variant& variant) { return variant[*space.across] > 0; });
        for (const auto& [name, points] : m_results.curves()) {
            const std::size_t number = chart.series.size();
            chart.series.push_back({number < kMostNamedCurves ? toQt(name) : QString(),
                                    number < kMostNamedCurves ? Look::Line : Look::Trace, static_cast<int>(number)});
            for (const auto& [size, ms] : points) chart.series.back().points.emplace_back(size, 1e3 * ms);
        }
    } else {
        chart.series = {{{}, Look::Dots}, {tr("wrong"), Look::Crosses}, {tr("best"), Look::Ring}};
        const Trial* best = m_results.best();
        for (double number = 0; const Trial& trial : m_results.trials) {
            const QPointF point(++number, 1e3 * trial.medianMs);
            if (trial.medianMs > 0) chart.series[trial.isUsable() ? 0 : 1].points.push_back(point);
            if (&trial == best) chart.series[2].points.push_back(point);
        }
    }
    m_chart->setVisible(!m_results.trials.empty());
    m_chart->setChart(std::move(chart));
}

void SweepPanel::setSweeping(bool isSweeping) {
    m_isSweeping = isSweeping;
    m_start->setText(isSweeping                                                ? tr("Stop")
                     : m_results.trials.empty() || m_results.pending().empty() ? tr("Start")
                                                                               : tr("Resume"));
    m_start->setIcon(isSweeping ? icon("stop", theme().bad) : icon("run", theme().good));
    m_form->setEnabled(!isSweeping);
    m_cache->setEnabled(!isSweeping);
    m_progress->setVisible(isSweeping);
    showProgress();
}

void SweepPanel::setMayApply(bool mayApply) {
    m_mayApply = mayApply;
    m_apply->setEnabled(chosenTrial() != nullptr);
}

const Trial* SweepPanel::chosenTrial() const {
    if (!m_mayApply) return nullptr;
    const std::optional<std::size_t> chosen = m_table->currentNumber();
    return chosen ? &m_results.trials.at(*chosen) : m_results.best();
}

void SweepPanel::apply() {
    const Variant variant = chosenTrial()->variant;
    const bool withSize = m_table->currentNumber().has_value();
    m_session.editProject([&](Project& project) { m_results.space.apply(variant, project, withSize); });
    emit applied();
}

void SweepPanel::save() {
    askFileToSave(this, tr("Save the Sweep"), "sweep.csv", tr("CSV (*.csv)"), [this](const QString& path) {
        writeGuarded(this, {filesOf(m_session.project())}, tableOutput(path.toStdString(), m_results.csvHeader()),
                     m_results.toCsv());
    });
}

} // namespace wd::ui
