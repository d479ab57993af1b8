#pragma once

#include "launch/run_plan.h"
#include "worker/client.h"

namespace wd {

/// Makes a worker hold the inputs of a plan. It sends only those that the worker lacks, and keeps each input's recipe,
/// so that a worker that was killed is replaced unnoticed. Its functions throw a Failure.
class InputUploader {
public:
    explicit InputUploader(worker::Client& client) : m_worker(client) {}

    void setPlan(std::shared_ptr<const RunPlan> plan);
    /// It is empty at first, and after an input could not be made.
    const std::shared_ptr<const RunPlan>& plan() const { return m_plan; }
    /// Starts a worker if none is running, and sends what it lacks.
    void upload(const std::stop_token& stop);
    /// Returns how many inputs have been made or sent, over all plans.
    std::uint64_t suppliedCount() const { return m_suppliedCount; }

private:
    void supply(const PlannedBuffer& buffer, const std::stop_token& stop);
    void send(const PlannedBuffer& buffer, const std::stop_token& stop);

    worker::Client& m_worker;
    std::shared_ptr<const RunPlan> m_plan = std::make_shared<RunPlan>();
    std::uint64_t m_generation = 0; ///< The next two describe the worker of this generation.
    std::map<BufferId, PlannedBuffer> m_held;
    bool m_holdsPlan = false;
    std::uint64_t m_suppliedCount = 0;
};

} // namespace wd
