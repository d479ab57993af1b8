#pragma once

#include "ui/session/build_model.h"
#include "ui/session/device_model.h"

namespace wd::ui {

struct RunRequest {
    enum class Purpose : std::uint8_t {
        Plain,
        Live,         ///< An edit started the run, and the next edit stops it.
        Debug,        ///< The debugger runs the plan instead.
        CompareOnCpu, ///< The first half of a comparison. If it ends well, the second follows.
        CompareOnGpu,
    };

    RunOptions options;
    Purpose purpose = Purpose::Plain;

    bool isLive() const { return purpose == Purpose::Live; }
};

/// Decides what runs, when and on which device, and holds the report of the last run.
class RunModel : public QObject {
    Q_OBJECT
public:
    RunModel(ProjectSession& session, BuildModel& builds, const DeviceModel& devices, RunController& controller,
             QObject* parent);

    /// Runs the project, as soon as the build is that of the text on the screen.
    void run(const RunRequest& request = {});
    /// Whether a run is waiting for its build.
    bool isWaiting() const { return m_waiting.has_value(); }
    /// Has the project run again after every edit.
    void setLive(bool isLive);
    /// Sets the options of every run that neither checks, profiles nor measures by its own request.
    void setPlainOptions(const RunOptions& options) { m_plainOptions = options; }

    /// These are of the last run that has finished.
    const RunRequest& request() const { return m_request; }
    const RunReport& report() const { return m_report; }
    bool hasRunAllSteps() const;

signals:
    /// The build has errors or, in a live run, the launch has.
    void refused(const wd::ui::RunRequest& request, const QString& reason);
    void readyToDebug();
    void finished(const wd::RunReport& report);
    void liveChanged(bool isLive);

private:
    void finish(const RunReport& report);

    ProjectSession& m_session;
    BuildModel& m_builds;
    const DeviceModel& m_devices;
    RunController& m_controller;
    RunOptions m_plainOptions;
    bool m_isLive = false;
    std::optional<RunRequest> m_waiting;
    RunRequest m_running;
    RunRequest m_request;
    RunReport m_report;
};

} // namespace wd::ui
