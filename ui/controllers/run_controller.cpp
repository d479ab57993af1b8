#include "ui/controllers/run_controller.h"

#include "workbench/project_run.h"

namespace wd::ui {

RunController::RunController(QObject* parent) : QObject(parent) {
    m_thread.setMaxThreadCount(1);
    m_session.setWaitReport([this](const std::string& notice) { emit waiting(QString::fromStdString(notice)); });
    m_session.keepEarlierResults();
}

RunController::~RunController() {
    stop();
    m_thread.waitForDone();
}

void RunController::listDevices() {
    QtConcurrent::run(&m_thread, [this] {
        return m_session.devices();
    }).then(this, [this](const Result<std::vector<DeviceInfo>>& devices) {
        if (devices)
            emit devicesListed(*devices);
        else
            emit finished({{devices.error()}});
    });
}

void RunController::run(const SharedBuild& build, const Project& project, const DeviceInfo& device,
                        const RunOptions& options) {
    stop();
    m_isRunning = true;
    m_stop = {};
    emit started();
    QtConcurrent::run(&m_thread, [=, this, stop = m_stop.get_token()] {
        // Planned anew, since a data file may have changed.
        Result<RunPlan> plan = planRun(project, moduleOf(*build)).plan;
        if (stop.stop_requested()) plan = fail({Code::Stopped, Severity::Note, "Stopped."});
        if (!plan) return RunReport{.findings = {plan.error()}, .device = device};
        plan->options = options;
        return m_session.run(std::move(*plan), device, stop, [this](double fraction) { emit progressed(fraction); });
    }).then(this, [this, number = ++m_runs](const RunReport& report) {
        if (number != m_runs) return;
        m_isRunning = false;
        m_hasBuffers |= report.plan != nullptr;
        emit finished(report);
    });
}

void RunController::seek(std::size_t stepCount) {
    if (m_isRunning || std::exchange(m_isSeeking, true)) return;
    if (m_stop.stop_requested()) m_stop = {};
    emit seekStarted();
    QtConcurrent::run(&m_thread, [this, stepCount, stop = m_stop.get_token()] {
        const Result<void> outcome = m_session.seek(stepCount, stop);
        return std::pair(m_session.position(), outcome ? QString() : QString::fromStdString(outcome.error().message));
    }).then(this, [this, runs = m_runs](const std::pair<std::size_t, QString>& outcome) {
        m_isSeeking = false;
        if (runs == m_runs) emit sought(static_cast<int>(outcome.first), outcome.second);
    });
}

bool RunController::enqueue(QObject* context, std::function<void(Player&)> work, std::function<void()> done) {
    if (m_isRunning || !m_hasBuffers) return false;
    ++m_inspections;
    // QFuture::then() would call back at once where the work is already done, in the middle of a view's painting.
    m_thread.start([this, work = std::move(work), done = std::move(done), guard = QPointer(context), runs = m_runs] {
        work(m_session);
        QMetaObject::invokeMethod(
            this,
            [=, this] {
                --m_inspections;
                if (guard && runs == m_runs) done();
            },
            Qt::QueuedConnection);
    });
    return true;
}

} // namespace wd::ui
