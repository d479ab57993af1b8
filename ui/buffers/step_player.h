#pragma once

#include "ui/session/run_controller.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QSlider;
class QToolButton;

namespace wd::ui {

/// Steps or plays through the launches of the last run, by having the worker run up to each.
class StepPlayer : public QWidget {
    Q_OBJECT
public:
    explicit StepPlayer(RunController& runs, QWidget* parent = nullptr);

    /// The player is visible only if the run has several steps.
    void showReport(const RunReport& report);
    void pause();

signals:
    /// The outputs are those of another step.
    void stepped();

private:
    void play();
    void advance();
    void seek();
    void showPosition();

    RunController& m_runs;
    std::shared_ptr<const RunPlan> m_plan;
    QToolButton* m_play;
    QSlider* m_slider;
    QLabel* m_label;
    QTimer m_frames;
    int m_position = 0; ///< The worker has run this many steps.
};

} // namespace wd::ui
