#pragma once

#include "ui/controllers/run_controller.h"
#include "workbench/debug_session.h"

namespace wd::ui {

/// One debugging session at a time, in the background. A run ends it.
class DebugController : public QObject {
    Q_OBJECT
public:
    using Verb = DebugCommand::Verb;

    DebugController(RunController& runs, QObject* parent);

    bool isActive() const { return m_isActive; }
    bool isBusy() const { return m_isBusy; }
    const DebugView& view() const { return m_view; }
    /// Null until the first view.
    const std::shared_ptr<const RunPlan>& plan() const { return m_plan; }
    /// What every command carries: breakpoints, and how to step and show.
    DebugCommand& settings() { return m_settings; }

    void start(DebugRequest request);
    /// These are ignored while it is busy.
    void perform(Verb verb);
    void look(ThreadId focus, std::uint32_t frame = 0);
    void goToLastWrite(BufferByte byte);
    void pause() { m_interruption.request_stop(); }
    void end();

signals:
    /// Of isActive() or isBusy().
    void stateChanged();
    void arrived();
    void failed(const wd::Finding& finding);

private:
    void send(const DebugCommand& command);
    void
    dispatch(const std::function<Result<DebugStart>(Player&, const std::stop_token&, const std::stop_token&)>& work);

    RunController& m_runs;
    std::shared_ptr<BuildClient> m_compiler = std::make_shared<BuildClient>(); ///< Used only on the runs' thread.
    DebugCommand m_settings;
    DebugView m_view;
    std::shared_ptr<const RunPlan> m_plan;
    std::stop_source m_interruption;
    std::uint64_t m_revision = 0;
    bool m_isActive = false;
    bool m_isBusy = false;
};

} // namespace wd::ui
