#include "player/player.h"

#include "launch/computed_buffer.h"
#include "worker/remote_settings.h"

namespace wd {
namespace {

constexpr std::uint32_t kSamplesOfLaterSteps = 3;

void checkMemory(std::span<const PlannedBuffer> buffers, const DeviceInfo& device) {
    // The worker keeps each buffer twice in the host's memory, whichever device runs.
    std::uint64_t freeBytes =
        std::min(device.limits.memoryBytes, device.remote.empty() ? physicalMemoryBytes() / 2 : UINT64_MAX);
    for (const PlannedBuffer& buffer : buffers) {
        if (buffer.info.sizeBytes() > freeBytes)
            throw Failure(
                {Code::Limit,
                 Severity::Error,
                 fmt::format("{} ({}) needs {} MiB, but only {} MiB are left for {}.", buffer.label,
                             toText(buffer.info), buffer.info.sizeBytes() >> 20, freeBytes >> 20, device.name),
                 "Use smaller buffers.",
                 {},
                 buffer.param});
        freeBytes -= buffer.info.sizeBytes();
    }
}

/// Earlier results take up to twice the memory again.
bool hasRoomForEarlier(std::span<const PlannedBuffer> buffers) {
    std::uint64_t totalBytes = 0;
    for (const PlannedBuffer& buffer : buffers) totalBytes += buffer.info.sizeBytes();
    return totalBytes <= physicalMemoryBytes() / 8;
}

} // namespace

void Player::connect(const std::stop_token& stop) {
    if (!require(m_worker.connect(stop))) return;
    m_held.clear();
    m_holdsPlan = false;
    m_position = 0;
}

void Player::moveTo(const std::string& remoteName) {
    m_worker.moveTo(remoteName.empty() ? std::nullopt : std::optional(require(remote::findRemote(remoteName))));
}

void Player::checkRemoteIsThere() {
    if (const std::string name = m_worker.remoteName(); !name.empty() && !m_worker.isConnected())
        raise(Code::DeviceError, fmt::format("The connection to {} has ended, and the buffers were there.", name),
              "Run again: Warpdesk connects anew and sends the inputs again.");
}

Result<std::vector<DeviceInfo>> Player::devices(bool withGpus) {
    return attempt([&] {
        moveTo({});
        connect();
        return require(m_worker.ask(worker::ListDevices{withGpus}));
    });
}

Result<DeviceInfo> Player::findDevice(const std::string& address, const std::stop_token& stop) {
    return attempt([&] {
        const bool isLocal = address.empty() || address == kCpuDeviceId || address.starts_with("cuda:");
        const std::string machine = isLocal ? "" : address.substr(0, address.find('/'));
        const std::string id = isLocal ? address : address.substr(std::min(machine.size() + 1, address.size()));
        moveTo(machine);
        connect(stop);
        std::vector<DeviceInfo> all = require(m_worker.ask(worker::ListDevices{id != kCpuDeviceId}, stop));
        for (DeviceInfo& device : all) device.remote = machine;
        const auto found = id.empty() ? all.begin() : std::ranges::find(all, id, &DeviceInfo::id);
        if (found != all.end()) return *found;
        raise(Code::DeviceError,
              fmt::format("There is no device {}{}.", address,
                          all.size() > 1 ? ""
                          : isLocal      ? ": no NVIDIA driver offers a GPU here"
                                         : ": no NVIDIA driver offers a GPU there"),
              fmt::format("Choose one of: {}.", join(all, ", ", &DeviceInfo::address)));
    });
}

RunReport Player::run(const Build& build, const LaunchRequest& request, const DeviceInfo& device,
                      const std::stop_token& stop, const ProgressReport& onProgress) {
    const KernelSignature* kernel = build.chosenKernel();
    Result<RunPlan> plan =
        kernel ? packLaunch(request, build.ptx, *kernel, build.symbols)
               : fail(Code::NoEntries, "There is no kernel to run.", "Correct the errors in the source first.");
    if (!plan) return {.findings = {plan.error()}, .device = device, .geometry = request.geometry};
    return run(std::move(*plan), device, stop, onProgress);
}

RunReport Player::run(RunPlan plan, const DeviceInfo& device, const std::stop_token& stop,
                      const ProgressReport& onProgress) {
    RunReport report{.device = device,
                     .geometry = plan.steps.empty() ? Geometry{} : plan.steps.front().geometry,
                     .plan = std::make_shared<const RunPlan>(std::move(plan))};
    report.launches.resize(report.plan->launches.size());
    report.findings = report.plan->findings;
    const Result<void> outcome = attempt([&] {
        adopt(report.plan, device, stop);
        report.buffers = m_plan->buffers;
        runSteps(report, stop, onProgress);
        if (hasErrors(report.findings)) return;
        report.hasOutputs = true;
        for (const auto& [buffer, expected, tolerance, where] : m_plan->expectations)
            report.add(require(m_worker.ask(worker::Compare{{{buffer}, {expected}, tolerance}}, stop)));
    });
    if (!outcome) {
        report.findings.push_back(outcome.error());
        report.hasOutputs = false;
    }
    report.finish();
    return report;
}

void Player::runSteps(RunReport& report, const std::stop_token& stop, const ProgressReport& onProgress) {
    const std::size_t count = m_plan->steps.size();
    const double allowedSeconds = m_plan->options.timeoutSeconds;
    const auto start = std::chrono::steady_clock::now();
    while (report.stepsDone < count && !hasErrors(report.findings)) {
        if (allowedSeconds > 0 && report.stepsDone > 0 && !m_plan->options.measure &&
            std::chrono::steady_clock::now() - start >
                std::chrono::duration<double>(allowedSeconds * m_plan->options.repeat))
            throw Failure(timeoutFinding(allowedSeconds));
        const auto overAll = [&, done = static_cast<double>(report.stepsDone)](double fraction) {
            if (onProgress) onProgress((done + fraction) / static_cast<double>(count));
        };
        if (report.stepsDone > 0 && report.stepsDone % ceilDivide(count, 100) == 0) overAll(0);
        Result<RunResult> result = attempt([&] { return runNextStep(m_plan->options, stop, overAll); });
        if (!result && count > 1 && result.error().code != Code::Stopped)
            result.error().message =
                fmt::format("In {}: {}", m_plan->describeStep(report.stepsDone), result.error().message);
        report.add(require(std::move(result)));
    }
}

RunResult Player::runNextStep(const RunOptions& options, const std::stop_token& stop,
                              const ProgressReport& onProgress) {
    Launch launch = m_plan->launchAt(m_position);
    launch.options = options;
    // The steps of a repeated launch are samples of one another.
    if (options.measure && options.repeat == 1 && m_device.isGpu() && m_plan->steps[m_position].repetition > 0)
        launch.options.repeat = kSamplesOfLaterSteps;
    RunResult result = require(m_worker.ask(worker::Run{m_device.id, std::move(launch)}, stop, onProgress));
    const PlannedLaunch& planned = m_plan->launches[m_plan->steps[m_position++].launch];
    if (result.needsNewWorker) m_worker.disconnect();
    if (!result.needsNewWorker && !hasErrors(result.findings))
        for (const auto& [one, other] : planned.swaps) require(m_worker.ask(worker::SwapBuffers{one, other}, stop));
    return result;
}

Result<void> Player::load(RunPlan plan, const DeviceInfo& device, const std::stop_token& stop) {
    return attempt([&] { adopt(std::make_shared<const RunPlan>(std::move(plan)), device, stop); });
}

Result<void> Player::seek(std::size_t stepCount, const std::stop_token& stop) {
    return attempt([&] {
        supplyInputs(stop);
        if (stepCount < m_position) {
            require(m_worker.ask(worker::Rewind{m_device.id, worker::Rewind::Earlier::Keep}, stop));
            m_position = 0;
        }
        const RunOptions plain{.hostThreads = m_plan->options.hostThreads,
                               .timeoutSeconds = m_plan->options.timeoutSeconds};
        while (m_position < std::min(stepCount, m_plan->steps.size()))
            for (const Finding& finding : runNextStep(plain, stop, {}).findings)
                if (finding.severity == Severity::Error) throw Failure(finding);
    });
}

void Player::adopt(std::shared_ptr<const RunPlan> plan, const DeviceInfo& device, const std::stop_token& stop) {
    using Earlier = worker::Rewind::Earlier;
    checkMemory(plan->buffers, device);
    moveTo(device.remote);
    m_plan = std::move(plan);
    m_device = device;
    m_holdsPlan = false;
    supplyInputs(stop);
    const bool keepsEarlier = m_keepsEarlier && hasRoomForEarlier(m_plan->buffers);
    require(m_worker.ask(worker::Rewind{device.id, keepsEarlier ? Earlier::Renew : Earlier::Drop}, stop));
    m_position = 0;
}

void Player::supplyInputs(const std::stop_token& stop) {
    connect(stop);
    if (m_holdsPlan) return;
    const Result<void> outcome = attempt([&] {
        const std::vector<PlannedBuffer>& buffers = m_plan->buffers;
        // One that only gets other contents keeps its earlier results. The others make room first.
        std::erase_if(m_held, [&](const auto& held) {
            return held.first >= buffers.size() || held.second.info != buffers[held.first].info;
        });
        worker::KeepBuffers keep;
        for (const auto& [id, held] : m_held) keep.ids.push_back(id);
        require(m_worker.ask(keep, stop));
        for (const PlannedBuffer& buffer : buffers) supply(buffer, stop);
    });
    // An input that was not made whole would be made again at the next look, where nobody could stop it.
    if (!outcome) m_plan = std::make_shared<RunPlan>();
    m_holdsPlan = true;
    require(outcome);
}

void Player::supply(const PlannedBuffer& buffer, const std::stop_token& stop) {
    PlannedBuffer contents = buffer;
    contents.param.reset();
    if (const auto held = m_held.find(buffer.id); held != m_held.end() && held->second == contents) return;
    for (const PlannedBuffer& source : buffer.sources) supply(source, stop);
    m_held.erase(buffer.id);
    send(buffer, stop);
    m_held[buffer.id] = std::move(contents);
    ++m_suppliedCount;
}

void Player::send(const PlannedBuffer& buffer, const std::stop_token& stop) {
    const auto* generated = std::get_if<GeneratedBuffer>(&buffer.recipe);
    require(m_worker.ask(worker::CreateBuffer{buffer.id, buffer.label, buffer.info,
                                              generated ? generated->fill : Fill::Zeros, buffer.seed,
                                              generated ? generated->cell : Bytes(), buffer.pointers, buffer.variable},
                         stop));
    const auto write = [&](std::uint64_t offsetBytes, Bytes bytes) {
        require(m_worker.ask(worker::WriteInput{buffer.id, offsetBytes, std::move(bytes)}, stop));
    };
    std::unique_ptr<DataReader> reader;
    if (const auto* file = std::get_if<FileBuffer>(&buffer.recipe)) {
        reader = require(openDataFile(file->path, file->wanted, file->options));
        if (reader->info() != file->info)
            raise(Code::BadData, fmt::format("{} has changed.", file->path), "Run the kernel again.", {file->path});
    } else if (std::holds_alternative<ComputedBuffer>(buffer.recipe)) {
        reader = require(computeBuffer(buffer, [&](BufferId id, std::uint64_t offsetBytes, std::uint64_t sizeBytes) {
            return m_worker.ask(worker::ReadBytes{id, Stage::Input, offsetBytes, sizeBytes}, stop);
        }));
    } else if (const auto* literal = std::get_if<LiteralBuffer>(&buffer.recipe)) {
        write(0, literal->bytes);
    }
    if (reader) {
        const std::uint64_t sizeBytes = reader->info().sizeBytes();
        const std::uint64_t chunkBytes = alignUp(kChunkBytes, reader->info().cellBytes());
        for (std::uint64_t offset = 0; offset < sizeBytes; offset += chunkBytes)
            write(offset, require(reader->read(std::min(chunkBytes, sizeBytes - offset))));
    }
    for (const auto& [offsetBytes, bytes] : buffer.patches) write(offsetBytes, bytes);
}

Result<Bytes> Player::read(BufferId id, Stage stage, std::uint64_t offsetBytes, std::uint64_t sizeBytes) {
    return inspect(worker::ReadBytes{id, stage, offsetBytes, sizeBytes});
}

Result<Statistics> Player::summarize(BufferId id, Stage stage) {
    return inspect(worker::Summarize{{id, stage}});
}

Result<Findings> Player::save(const PlannedBuffer& buffer, Stage stage, const std::filesystem::path& path,
                              MatVersion version) {
    return writeDataFile(
        path, buffer.info,
        [&](std::uint64_t offsetBytes, std::uint64_t sizeBytes) {
            return read(buffer.id, stage, offsetBytes, sizeBytes);
        },
        version);
}

} // namespace wd
