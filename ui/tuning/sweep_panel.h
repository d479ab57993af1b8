#pragma once

#include "tuning/sweep.h"
#include "ui/session/build_model.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QProgressBar;
class QSplitter;
class QToolButton;

namespace wd::ui {

class ChartView;
class FiguresTable;
class SweepForm;

/// Sets up a sweep, runs it beside the window, and shows its trials as they come.
class SweepPanel : public QWidget {
    Q_OBJECT
public:
    SweepPanel(ProjectSession& session, const BuildModel& builds);

    /// Goes on with an unfinished sweep, where nothing that it depends on has changed.
    void start(SweepJob job);
    const SweepResults& results() const { return m_results; }
    bool isSweeping() const { return m_isSweeping; }
    /// The results of one file must not set the constants of another.
    void setMayApply(bool mayApply);

signals:
    void startRequested();
    void applied();

private:
    void resizeEvent(QResizeEvent* event) override;
    void followProject();
    void count();
    void showStart(SweepResults results);
    void addRow(std::size_t index);
    void showProgress();
    void showChart();
    void setSweeping(bool isSweeping);
    const Trial* chosenTrial() const;
    void apply();
    void save();

    ProjectSession& m_session;
    SweepForm* m_form;
    QComboBox* m_cache;
    QToolButton* m_start;
    QToolButton* m_apply;
    QToolButton* m_save;
    QProgressBar* m_progress;
    QLabel* m_count;
    QLabel* m_status;
    FiguresTable* m_table;
    ChartView* m_chart;
    QSplitter* m_chartAndTable;
    SweepResults m_results;
    bool m_isSweeping = false;
    bool m_mayApply = true;
    QTimer m_refresh; ///< Quick trials are shown a few at a time.
    JobQueue m_counting;
    JobQueue m_sweeping;
};

} // namespace wd::ui
