#pragma once

#include "os/process.h"
#include "worker/protocol.h"
#include "worker/remote.h"

#include <stop_token>

namespace wd::worker {

/// Returns the command for the warpdesk-worker beside this program.
CommandLine localWorker();

/// Is told once, in a sentence, what a connection is waiting for.
using WaitReport = std::function<void(const std::string& notice)>;

/// One worker process, here or on another machine. Its calls block, and belong to one thread at a time.
class Client {
public:
    explicit Client(CommandLine command) : m_local(command.front()), m_near(std::move(command)) {}

    /// Makes later connections go to another machine or, with none, to this one.
    void moveTo(std::optional<remote::Remote> destination);
    /// Does the same for a saved remote machine. An empty name is this machine's.
    Result<void> moveTo(const std::string& remoteName);
    /// The name is empty for this machine.
    std::string remoteName() const { return m_remote ? m_remote->name : ""; }
    void setWaitReport(WaitReport report) { m_onWait = std::move(report); }

    /// Starts a worker unless one is running.
    Result<void> connect(const std::stop_token& stop = {});
    /// This changes whenever a new worker is started, which holds nothing of what the last one was given.
    std::uint64_t generation() const { return m_generation; }
    /// Connects to the machine that a DeviceInfo::address() names, and returns the device. An empty address, or a
    /// remote machine's name alone, means the first GPU there, or else the CPU device.
    Result<DeviceInfo> findDevice(const std::string& address, const std::stop_token& stop = {});
    /// A stop request kills the worker, which is the only way to stop a GPU.
    template <class Message>
    Result<typename Message::Reply> ask(Message message, const std::stop_token& stop = {},
                                        const ProgressReport& onProgress = {});
    /// Gives up the worker if it holds a node of a cluster, and says whether it did.
    bool releaseSlurmJob();
    bool isConnected() { return process().isRunning(); }
    void disconnect() { process().kill(); }

private:
    ServerProcess& process() { return m_remote ? m_far : m_near; }
    void startRemote(const remote::Remote& destination, const std::stop_token& stop);
    Finding explainLoss(const std::stop_token& stop, bool hadStarted);

    std::string m_local; ///< The program of this machine's worker.
    ServerProcess m_near;
    ServerProcess m_far{{}};
    std::optional<remote::Remote> m_remote;
    WaitReport m_onWait;
    std::uint64_t m_generation = 0;
};

} // namespace wd::worker
