#pragma once

#include "tuning/history.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace wd::ui {

class ChartView;
class FiguresTable;
class SourceStore;

/// The last run's times and rates, above the history of runs. Each source's runs are kept, and come back with it.
class TimingPanel : public QWidget {
    Q_OBJECT
public:
    /// `everyRun` is the switch that has plain runs measured too.
    TimingPanel(QAction* everyRun, SourceStore& store);

    /// The options of a measured run.
    RunOptions runOptions() const;
    /// Adds a measured run that has finished.
    void addRun(const RunReport& report, std::span<const KernelSignature> kernels, const std::string& source = {});
    /// Adds the runs that are kept for a source, unless they are listed.
    void recall(const std::string& source);
    const History& history() const { return m_history; }

signals:
    void measureRequested();
    void runOptionsChanged();

private:
    void addRow(std::size_t index);
    void showHistory();
    void showChart();
    void keep();
    void save();
    void open();

    SourceStore& m_store;
    QComboBox* m_cache;
    QLabel* m_latest;
    FiguresTable* m_table;
    ChartView* m_chart;
    History m_history;
    std::vector<std::string> m_sources; ///< The source of each run. A run from a saved history has none.
};

} // namespace wd::ui
