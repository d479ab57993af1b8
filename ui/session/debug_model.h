#pragma once

#include "ui/session/run_model.h"
#include "workbench/debug_session.h"

namespace wd::ui {

/// Holds one debugging session at a time, and steers it in the background. A run ends the session.
class DebugModel : public QObject {
    Q_OBJECT
public:
    using Verb = DebugCommand::Verb;

    DebugModel(const BuildModel& builds, RunController& runs, QObject* parent);

    bool isActive() const { return m_isActive; }
    bool isBusy() const { return m_isBusy; }
    const DebugView& view() const { return m_view; }
    /// It is null until the first view has arrived.
    const std::shared_ptr<const RunPlan>& plan() const { return m_plan; }
    /// Every command carries these settings: the breakpoints, and how to step and show.
    DebugCommand& settings() { return m_settings; }

    /// Takes a step of a plan of the present build to where the command asks.
    void start(const RunPlan& plan, std::size_t step, const DebugCommand& command);
    /// These are ignored while it is busy.
    void perform(Verb verb);
    void look(ThreadId focus, std::uint32_t frame = 0);
    void goToLastWrite(BufferByte byte);
    void pause() { m_interruption.request_stop(); }
    void end();

signals:
    /// The answer of isActive() or isBusy() has changed.
    void stateChanged();
    /// The session has loaded its plan into the worker, and its first view follows.
    void planLoaded(const std::shared_ptr<const wd::RunPlan>& plan);
    void arrived();
    void started();
    void ended();
    void failed(const wd::Finding& finding);

private:
    void send(const DebugCommand& command);
    void
    dispatch(const std::function<Result<DebugStart>(Player&, const std::stop_token&, const std::stop_token&)>& work);

    const BuildModel& m_builds;
    RunController& m_runs;
    std::shared_ptr<BuildClient> m_compiler = std::make_shared<BuildClient>(); ///< Only the runs' jobs use it.
    DebugCommand m_settings;
    DebugView m_view;
    std::shared_ptr<const RunPlan> m_plan;
    std::stop_source m_interruption;
    std::uint64_t m_revision = 0;
    bool m_isActive = false;
    bool m_isBusy = false;
};

} // namespace wd::ui
