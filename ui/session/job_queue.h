#pragma once

#include <QObject>

#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>

class QThreadPool;

namespace wd::ui {

/// What a job is given on the background thread.
struct Job {
    std::stop_token stop;
    /// Calls a function on the window's thread, unless the job has been cancelled by then.
    std::function<void(std::function<void()>)> post;
};

/// Runs jobs one after another on a background thread. All background work of the window goes through such a queue.
///
/// Destroying a queue cancels its jobs and does not wait for them. A job must therefore own all that it uses, and touch
/// the queue's owner only in `done` and in what it posts.
class JobQueue : public QObject {
public:
    /// A cancelled job gets `gracePeriod` to end by itself, before it is asked to stop.
    explicit JobQueue(std::chrono::milliseconds gracePeriod = {});
    ~JobQueue() override;

    /// Calls `work(job)` after the earlier jobs, and then `done(result)` on the window's thread.
    template <class Work, class Done> void add(Work work, Done done) {
        enqueue([work = std::move(work), done = std::move(done)](const Job& job) mutable -> std::function<void()> {
            return [done, result = std::make_shared<decltype(work(job))>(work(job))] { done(std::move(*result)); };
        });
    }
    /// Adds a job that makes all earlier ones needless.
    template <class Work, class Done> void replace(Work work, Done done) {
        cancel();
        add(std::move(work), std::move(done));
    }

    /// Asks the present jobs to end early. Their results are still delivered.
    void stop();
    /// Stops the present jobs and drops their results. A job that has not begun never runs.
    void cancel();
    /// Whether a result is still to be delivered.
    bool isBusy() const { return !m_pending.empty(); }
    /// Blocks until every job has ended. Only a short write that must be on disk first is worth that.
    void wait();

private:
    struct Ticket;

    void enqueue(std::function<std::function<void()>(const Job&)> work);

    std::chrono::milliseconds m_gracePeriod;
    QThreadPool* m_thread; ///< It outlives the queue until the last job has ended.
    std::vector<std::shared_ptr<Ticket>> m_pending;
    std::stop_source m_lifetime;
};

} // namespace wd::ui
