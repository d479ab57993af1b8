#include "ui/debugger/debug_controller.h"

namespace wd::ui {

DebugController::DebugController(RunController& runs, QObject* parent) : QObject(parent), m_runs(runs) {
    connect(&runs, &RunController::started, this, &DebugController::end);
    connect(&runs, &RunController::seekStarted, this, &DebugController::end);
}

void DebugController::start(DebugRequest request) {
    if (m_runs.isRunning()) return;
    end();
    m_isActive = true;
    request.command.breakpoints = m_settings.breakpoints;
    request.command.byInstruction = m_settings.byInstruction;
    request.command.showsRegisters = m_settings.showsRegisters;
    dispatch([request, compiler = m_compiler](Player& session, const std::stop_token& interruption,
                                              const std::stop_token& stop) {
        return startDebugging(request, *compiler, session, interruption, stop);
    });
}

void DebugController::perform(Verb verb) {
    DebugCommand command = m_settings;
    command.verb = verb;
    command.focus = verb == Verb::Start ? ThreadId{} : m_view.focus;
    send(command);
}

void DebugController::look(ThreadId focus, std::uint32_t frame) {
    DebugCommand command = m_settings;
    command.focus = focus;
    command.frame = frame;
    send(command);
}

void DebugController::goToLastWrite(BufferByte byte) {
    DebugCommand command = m_settings;
    command.verb = Verb::ToLastWrite;
    command.focus = m_view.focus;
    command.byte = byte;
    send(command);
}

void DebugController::send(const DebugCommand& command) {
    if (!m_isActive || m_isBusy) return;
    dispatch(
        [command, plan = m_plan](Player& session, const std::stop_token& interruption, const std::stop_token& stop) {
            return session.debug(command, interruption, stop).map([&](const DebugView& view) {
                return DebugStart{plan, view};
            });
        });
}

void DebugController::dispatch(
    const std::function<Result<DebugStart>(Player&, const std::stop_token&, const std::stop_token&)>& work) {
    m_isBusy = true;
    m_interruption = {};
    m_runs.replay(
        this,
        [work, interruption = m_interruption.get_token()](Player& session, const std::stop_token& stop) {
            return work(session, interruption, stop);
        },
        [this, revision = ++m_revision](const Result<DebugStart>& outcome) {
            if (revision != m_revision) return;
            m_isBusy = false;
            if (!outcome) {
                end();
                emit failed(outcome.error());
                return;
            }
            m_plan = outcome->plan;
            m_view = outcome->view;
            emit arrived();
            emit stateChanged();
        });
    emit stateChanged();
}

void DebugController::end() {
    if (!m_isActive) return;
    // Before the first view, earlier steps may be running, which only a stop ends.
    if (m_isBusy && !m_plan && !m_runs.isRunning()) m_runs.stop();
    pause();
    ++m_revision;
    m_isActive = m_isBusy = false;
    m_view = {};
    m_plan.reset();
    emit stateChanged();
}

} // namespace wd::ui
