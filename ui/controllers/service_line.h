#pragma once

#include "compiler/service/build_service.h"

#include <QFuture>
#include <QThreadPool>
#include <QTimer>
#include <QtConcurrentRun>

namespace wd::ui {

/// A build service of its own, asked in the background. Only the answer to the newest request is reported.
class ServiceLine : public QObject {
public:
    explicit ServiceLine(QObject* parent = nullptr);
    ~ServiceLine() override;

    /// Calls `done(Result<Request::Reply>)` on this thread, unless another request has come meanwhile.
    template <class Request, class Done> void ask(Request request, const Done& done) {
        using Answer = std::shared_ptr<Result<typename Request::Reply>>;
        enqueue([this, request = std::move(request), done] {
            QtConcurrent::run(&m_thread, [this, request, stop = m_stop.get_token()] {
                return std::make_shared<Result<typename Request::Reply>>(m_client.ask(request, stop));
            }).then(this, [this, done](const Answer& answer) {
                if (finish()) done(std::move(*answer));
            });
        });
    }
    /// Drops the answer that is on its way.
    void cancel();
    bool isBusy() const { return m_isRunning; }

private:
    void enqueue(std::function<void()> start);
    /// Starts the next request, and returns whether the answer just received is still wanted.
    bool finish();

    BuildClient m_client; ///< Used only on m_thread.
    QThreadPool m_thread;
    std::stop_source m_stop;
    QTimer m_patience;
    bool m_isRunning = false;
    bool m_isWanted = false;
    std::function<void()> m_next;
};

} // namespace wd::ui
