#pragma once

#include "compiler/service/build.h"
#include "launch/packing.h"
#include "player/run_report.h"
#include "worker/client.h"

namespace wd {

using worker::BufferRef;
using worker::Stage;

struct LastWrite {
    LastWriter author;
    std::size_t step = 0;
    BufferByte byte;  ///< As that step knew it, which may be by the name of a buffer that it was swapped with.
    std::string cell; ///< "y[2, 17]"
    std::string value;

    /// "Thread (3,0,0) of block (4,0,0) wrote 2.5 to y[1027]."
    std::string sentence() const;
    /// That, as a note at its line.
    Finding finding() const;
};

/// Runs kernels in a worker, and reads its buffers. It keeps each input's recipe, so that a worker that was killed
/// is replaced unnoticed. Its calls block, and belong to one thread at a time.
class Player {
public:
    explicit Player(CommandLine workerCommand = worker::localWorker()) : m_worker(std::move(workerCommand)) {}

    /// This machine's.
    Result<std::vector<DeviceInfo>> devices(bool withGpus = true);
    /// By DeviceInfo::address(). An empty one, or a remote machine's name alone, means the first GPU there, or else
    /// the CPU device.
    Result<DeviceInfo> findDevice(const std::string& address, const std::stop_token& stop = {});
    /// Gives up the worker, and its buffers, where it holds a node of a cluster. False where it does not.
    bool releaseSlurmJob() { return m_worker.releaseSlurmJob(); }
    void setWaitReport(worker::WaitReport report) { m_worker.setWaitReport(std::move(report)); }

    /// Runs every step from the inputs, and checks the expectations. `onProgress` is called on this thread.
    RunReport run(RunPlan plan, const DeviceInfo& device, const std::stop_token& stop = {},
                  const ProgressReport& onProgress = {});
    /// Runs the build's chosen kernel.
    RunReport run(const Build& build, const LaunchRequest& request, const DeviceInfo& device,
                  const std::stop_token& stop = {}, const ProgressReport& onProgress = {});
    /// Makes the plan's inputs, and runs nothing.
    Result<void> load(RunPlan plan, const DeviceInfo& device, const std::stop_token& stop = {});
    /// Puts the outputs as they are after the first `stepCount` steps of the last plan. To go back, it runs them again.
    Result<void> seek(std::size_t stepCount, const std::stop_token& stop = {});
    /// How many steps the outputs have been through.
    std::size_t position() const { return m_position; }
    /// Has later runs keep Stage::Previous and Stage::OtherDevice, where there is room for them.
    void keepEarlierResults() { m_keepsEarlier = true; }

    // For the buffers of the last plan.
    /// Any request that reads them.
    template <class Message> Result<typename Message::Reply> inspect(Message message) {
        return attempt([&] {
            checkRemoteIsThere();
            supplyInputs({});
            return require(m_worker.ask(std::move(message)));
        });
    }
    Result<Bytes> read(BufferId id, Stage stage, std::uint64_t offsetBytes, std::uint64_t sizeBytes);
    Result<Statistics> summarize(BufferId id, Stage stage);
    Result<Findings> save(const PlannedBuffer& buffer, Stage stage, const std::filesystem::path& path,
                          MatVersion version = MatVersion::V5);

    // These run steps of the last plan again on the CPU device. They are defined in run_session_replays.cpp.
    /// Holds a step before its first instruction. With `checks`, the steps before it note what they write, as the
    /// checker needs to find a read of unwritten memory again.
    Result<void> startDebugging(std::size_t step, bool checks, std::vector<MemoryArea> sharedShapes = {},
                                const std::stop_token& stop = {});
    /// Waits until the debugger has arrived. `interruption` pauses it, and `stop` ends it.
    Result<DebugView> debug(const DebugCommand& command, const std::stop_token& interruption = {},
                            const std::stop_token& stop = {});
    /// Who last wrote a byte, in the steps that the outputs have been through; nothing where none did.
    Result<std::optional<LastWrite>> findLastWrite(BufferByte byte, const std::stop_token& stop = {});
    /// Makes a buffer for each TouchMap of a buffer over those steps. They last until the next run or debugging.
    Result<std::vector<PlannedBuffer>> mapTouches(BufferId id, const std::stop_token& stop = {});

    /// How many inputs have been made or sent, over all runs.
    std::uint64_t suppliedCount() const { return m_suppliedCount; }

private:
    void connect(const std::stop_token& stop = {});
    /// An empty name is this machine's.
    void moveTo(const std::string& remoteName);
    /// A look at a buffer must not start a connection, which could wait in a queue with nobody to stop it.
    void checkRemoteIsThere();
    void adopt(std::shared_ptr<const RunPlan> plan, const DeviceInfo& device, const std::stop_token& stop);
    /// Makes the worker hold the planned inputs, and sends only those that it lacks.
    void supplyInputs(const std::stop_token& stop);
    void supply(const PlannedBuffer& buffer, const std::stop_token& stop);
    void send(const PlannedBuffer& buffer, const std::stop_token& stop);
    RunResult runNextStep(const RunOptions& options, const std::stop_token& stop, const ProgressReport& onProgress);
    void runSteps(RunReport& report, const std::stop_token& stop, const ProgressReport& onProgress);

    std::optional<LastWrite> trace(BufferByte byte, std::optional<BufferId> firstMap, const std::stop_token& stop);

    worker::Client m_worker;
    std::shared_ptr<const RunPlan> m_plan = std::make_shared<RunPlan>();
    DeviceInfo m_device;
    std::map<BufferId, PlannedBuffer> m_held;
    bool m_holdsPlan = true;
    std::size_t m_position = 0; ///< The steps that the outputs have been through.
    bool m_keepsEarlier = false;
    std::uint64_t m_suppliedCount = 0;
};

} // namespace wd
