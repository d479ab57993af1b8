#include "ui/session/job_queue.h"

#include <QCoreApplication>
#include <QThreadPool>
#include <QTimer>

#include <atomic>

namespace wd::ui {

struct JobQueue::Ticket {
    std::stop_source stop;
    std::atomic<bool> isCancelled = false;
};

JobQueue::JobQueue(std::chrono::milliseconds gracePeriod)
    : m_gracePeriod(gracePeriod), m_thread(new QThreadPool(qApp)) {
    m_thread->setMaxThreadCount(1);
}

JobQueue::~JobQueue() {
    cancel();
    m_lifetime.request_stop();
    if (m_thread->activeThreadCount() == 0)
        delete m_thread;
    else
        m_thread->start([thread = m_thread] { thread->deleteLater(); });
}

void JobQueue::enqueue(std::function<std::function<void()>(const Job&)> work) {
    const std::shared_ptr<Ticket> ticket = m_pending.emplace_back(std::make_shared<Ticket>());
    const auto post = [ticket, thread = m_thread](std::function<void()> call) {
        const auto unlessCancelled = [ticket, call = std::move(call)] {
            if (!ticket->isCancelled) call();
        };
        QMetaObject::invokeMethod(thread, unlessCancelled, Qt::QueuedConnection);
    };
    m_thread->start([this, ticket, post, work = std::move(work), lifetime = m_lifetime.get_token()] {
        if (ticket->isCancelled) return;
        const std::stop_callback endWithQueue(lifetime, [&ticket] { ticket->stop.request_stop(); });
        post([this, ticket, deliver = work({ticket->stop.get_token(), post})] {
            std::erase(m_pending, ticket);
            deliver();
        });
    });
}

void JobQueue::stop() {
    for (const std::shared_ptr<Ticket>& ticket : m_pending) ticket->stop.request_stop();
}

void JobQueue::cancel() {
    for (const std::shared_ptr<Ticket>& ticket : std::exchange(m_pending, {})) {
        ticket->isCancelled = true;
        if (m_gracePeriod.count() == 0)
            ticket->stop.request_stop();
        else
            QTimer::singleShot(m_gracePeriod, this, [ticket] { ticket->stop.request_stop(); });
    }
}

void JobQueue::wait() {
    m_thread->waitForDone();
}

} // namespace wd::ui
