#pragma once

#include "player/player.h"
#include "project/project.h"
#include "ui/controllers/build_controller.h"

#include <QPointer>
#include <QtConcurrentRun>

namespace wd::ui {

/// Runs kernels and reads buffers in the background, in the order asked.
class RunController : public QObject {
    Q_OBJECT
public:
    explicit RunController(QObject* parent = nullptr);
    ~RunController() override;

    void listDevices();
    /// Plans and runs. A run that is under way is stopped, and not reported.
    void run(const SharedBuild& build, const Project& project, const DeviceInfo& device,
             const RunOptions& options = {});
    void stop() { m_stop.request_stop(); }
    bool isRunning() const { return m_isRunning; }

    /// Whether anything is under way, be it only a look at a buffer.
    bool isBusy() const { return m_isRunning || m_isSeeking || m_inspections > 0; }
    /// Puts the outputs as they are after so many steps of the last run. It is ignored until the last has ended.
    void seek(std::size_t stepCount);
    /// Refuses every look at the buffers until the next run has ended.
    void forgetBuffers() { m_hasBuffers = false; }

    /// Calls `work(session)` in the background, and then `done(result)` here, unless `context` is gone or a run has
    /// started meanwhile. False where it is refused.
    template <class Work, class Done> bool inspect(QObject* context, const Work& work, const Done& done) {
        using Answer = std::invoke_result_t<Work, Player&>;
        const auto answer = std::make_shared<std::optional<Answer>>();
        return enqueue(
            context, [answer, work](Player& session) { answer->emplace(work(session)); },
            [answer, done] { done(**answer); });
    }

    /// The same for `work(session, stop)` that runs kernels again. stop() ends it, and so does the next run.
    template <class Work, class Done> bool replay(QObject* context, const Work& work, const Done& done) {
        if (m_isRunning) return false;
        if (m_stop.stop_requested()) m_stop = {};
        m_hasBuffers = true;
        return inspect(
            context, [work, stop = m_stop.get_token()](Player& session) { return work(session, stop); }, done);
    }

    /// The same for one request to the worker.
    template <class Message, class Done> void ask(QObject* context, const Message& message, const Done& done) {
        inspect(context, [message](Player& session) { return session.inspect(message); }, done);
    }

signals:
    void devicesListed(const std::vector<wd::DeviceInfo>& devices);
    void started();
    /// Of the grid's blocks, where the device can tell.
    void progressed(double fraction);
    /// For a remote device.
    void waiting(const QString& notice);
    void seekStarted();
    /// `problem` is empty where it got there.
    void sought(int stepCount, const QString& problem);
    void finished(const wd::RunReport& report);

private:
    bool enqueue(QObject* context, std::function<void(Player&)> work, std::function<void()> done);

    Player m_session; ///< Used only on m_thread.
    QThreadPool m_thread;
    std::stop_source m_stop;
    bool m_isRunning = false;
    bool m_isSeeking = false;
    bool m_hasBuffers = true;
    int m_inspections = 0;
    std::uint64_t m_runs = 0;
};

} // namespace wd::ui
