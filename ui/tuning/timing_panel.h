#pragma once

#include "tuning/history.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace wd::ui {

class ChartView;
class FiguresTable;

/// The last run's times and rates, above the history of runs.
class TimingPanel : public QWidget {
    Q_OBJECT
public:
    /// `everyRun` is the switch that has plain runs measured too.
    explicit TimingPanel(QAction* everyRun);

    /// The options of a measured run.
    RunOptions runOptions() const;
    /// Adds a measured run that has finished.
    void addRun(const RunReport& report, std::span<const KernelSignature> kernels);
    const History& history() const { return m_history; }

signals:
    void measureRequested();
    void runOptionsChanged();

private:
    void addRow(std::size_t index);
    void showHistory();
    void showChart();
    void save();
    void open();

    QComboBox* m_cache;
    QLabel* m_latest;
    FiguresTable* m_table;
    ChartView* m_chart;
    History m_history;
};

} // namespace wd::ui
