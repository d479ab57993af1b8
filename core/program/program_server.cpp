#include "program/program_server.h"

#include "compiler/judgement.h"
#include "compiler/program_paths.h"
#include "device/cuda_errors.h"
#include "os/messages.h"
#include "ptx/linker.h"
#include "ptx/texture_references.h"

namespace wd {
namespace {

double millisecondsSince(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// Returns the error that a GPU gives the program for what ended a kernel.
int errorFor(const Finding& fault) {
    const auto nameOfError = [&] {
        switch (fault.code) {
        case Code::OutOfBounds:
        case Code::HostPointer: return "cudaErrorIllegalAddress";
        case Code::Misaligned: return "cudaErrorMisalignedAddress";
        case Code::Assert:
            return fault.message.find("trap") == std::string::npos ? "cudaErrorAssert" : "cudaErrorLaunchFailure";
        default: return "cudaErrorLaunchFailure";
        }
    };
    return findCudaError(nameOfError())->number;
}

} // namespace

ProgramServer::ProgramServer(const ProgramRequest& request, worker::Client& worker, ProgramListener& listener,
                             std::stop_token stop)
    : m_request(request), m_worker(worker), m_listener(listener), m_stop(std::move(stop)), m_sites(request.sources),
      m_findings(m_sites, m_memory, [&listener](const Finding& finding) { listener.onFinding(finding); }) {}

void ProgramServer::serve(const Channel& channel) {
    const auto respond = [&]<class Message>(Message& message) {
        auto outcome = attempt([&] { return handle(message); });
        if constexpr (requires { typename Message::Reply; }) {
            if (m_hasGivenUp) return;
            sendMessage(channel, outcome ? Answer<Message>(std::move(*outcome)) : Answer<Message>(outcome.error()));
        } else if (!outcome) {
            giveUp(std::move(outcome.error()));
        }
    };
    while (!m_hasGivenUp && !m_stop.stop_requested()) {
        std::optional<program::Message> message = receiveMessage<program::Message>(channel);
        if (!message) return;
        std::visit(respond, *message);
    }
}

void ProgramServer::giveUp(Finding cause) {
    if (!std::exchange(m_hasGivenUp, true) && !m_stop.stop_requested()) m_findings.add(std::move(cause));
}

template <class Request> typename Request::Reply ProgramServer::ask(Request request, const ProgressReport& onProgress) {
    Result<typename Request::Reply> reply = m_worker.ask(std::move(request), m_stop, onProgress);
    if (!reply && !m_worker.isConnected()) giveUp(reply.error());
    return require(std::move(reply));
}

program::Attach::Reply ProgramServer::handle(const program::Attach& message) {
    const Result<void> outcome = attempt([&] {
        if (message.version != program::kProtocolVersion)
            raise(Code::DeviceError, "The program uses the runtime library of another release of Warpdesk.",
                  "Build it again.");
        ask(worker::OpenContext{m_request.device.id});
    });
    if (!outcome) giveUp(outcome.error());
    m_findings.finish(std::nullopt);
    m_sites.clear();
    m_memory = {};
    m_state = {};
    return {m_request.device, m_request.options.sanitize};
}

Event ProgramServer::eventOf(decltype(Event::action) action, program::Origin origin) const {
    const CallSite& site = m_sites[origin.site];
    return {std::move(action), origin.stream, site.call == program::kChevronLaunch ? "<<< >>>" : site.call,
            site.where()};
}

std::optional<LaunchResult> ProgramServer::execute(const Event& event, bool tracksFootprint) {
    const auto& command = std::get<Command>(event.action);
    const bool isLaunch = std::holds_alternative<Launch>(command);
    m_listener.beforeEvent(event, m_worker);
    RunOptions options = m_request.options;
    options.tracksFootprint = tracksFootprint;
    // The device knows the line at which an endless kernel is, so its timeout comes first.
    constexpr double kLeastSeconds = 0.01;
    if (options.timeoutSeconds > 0)
        options.timeoutSeconds = std::max(options.timeoutSeconds - millisecondsSince(m_start) / 1e3, kLeastSeconds);
    const auto start = std::chrono::steady_clock::now();
    std::vector<LaunchResult> results =
        ask(worker::Execute{{{command}}, options}, [&](double fraction) { m_listener.onProgress(event, fraction); });
    if (!isLaunch && !results.empty()) return std::move(results.front());
    if (!isLaunch) {
        if (!std::holds_alternative<Allocate>(command) && !std::holds_alternative<Free>(command))
            m_state.busyMs += millisecondsSince(start);
        m_listener.afterEvent(event, nullptr, m_worker);
        return std::nullopt;
    }
    return results.empty() ? LaunchResult() : std::move(results.front());
}

worker::Done ProgramServer::handle(const program::AllocateMemory& message) {
    const CallSite& site = m_sites[message.origin.site];
    const MemoryLabel label =
        m_memory.add({message.range, message.kind, {.name = m_sites.nameAllocatedAt(site)}, false, site.where()}).label;
    const std::optional<LaunchResult> failure =
        execute(eventOf(Allocate{message.range, message.kind, label}, message.origin));
    if (!failure) return {};
    m_memory.markFreed(message.range.start, site.where());
    throw Failure(failure->findings.at(0));
}

void ProgramServer::handle(const program::NameMemory& message) {
    const MemoryMap::Entry* entry = m_memory.find(message.range.start);
    if (entry && entry->range == message.range)
        m_memory.rename(message.range.start, message.name);
    else
        entry = &m_memory.add({.range = message.range, .label = {.name = message.name}, .isVariable = true});
    if (m_state.fault == 0) execute({Rename{message.range.start, entry->label}});
}

worker::LoadModule::Reply ProgramServer::handle(program::LoadCode& message) {
    if (message.parts.empty()) raise(Code::NotPtx, "The program loads a module that has no code.", "Add its PTX.");
    if constexpr (kOnWindows)
        for (TextFile& part : message.parts) part.text = withPlainFileDirectives(std::move(part.text));
    TextFile ptx = message.parts.size() == 1 ? std::move(message.parts.front())
                                             : TextFile{message.parts.front().path, require(ptx::link(message.parts))};
    ptx.text = ptx::withReferencesAsObjects(std::move(ptx.text));
    std::map<std::string, KernelDemands> demands = judge(ptx);
    worker::LoadModule::Reply loaded = ask(worker::LoadModule{ptx});
    m_demands[loaded.module] = std::move(demands);
    m_listener.afterEvent(eventOf(ModuleLoad{loaded.module, std::move(ptx), loaded.variables}, {0, message.site}),
                          nullptr, m_worker);
    return loaded;
}

std::map<std::string, KernelDemands> ProgramServer::judge(const TextFile& ptx) {
    if (m_request.device.isGpu()) return {};
    Judgement judgement = judgePtx({ptx, {.deviceCapability = m_request.device.computeCapability}});
    for (const Finding& finding : judgement.findings) m_findings.add(finding);
    for (const Finding& finding : judgement.findings)
        if (finding.severity == Severity::Error) throw Failure(finding);
    return std::move(judgement.kernels);
}

KernelAttributes ProgramServer::handle(const worker::DescribeKernel& message) {
    KernelAttributes attributes = ask(message);
    if (const KernelDemands& demands = m_demands[message.module][message.entry]; demands.mostThreads != 0) {
        attributes.registers = static_cast<std::uint32_t>(demands.registers);
        attributes.mostThreads = std::min(attributes.mostThreads, static_cast<std::uint32_t>(demands.mostThreads));
    }
    return attributes;
}

void ProgramServer::handle(program::Enqueue& message) {
    if (m_state.fault != 0) return; // A GPU does nothing more after a fault.
    if (auto* launch = std::get_if<Launch>(&message.command))
        launch->limits.frameBytes = m_demands[launch->module][launch->entry].frameBytes;
    const Event event = eventOf(std::move(message.command), message.origin);
    const auto& command = std::get<Command>(event.action);
    if (const auto* free = std::get_if<Free>(&command)) m_memory.markFreed(free->start, event.where);
    std::visit(
        [&](const auto& each) {
            if constexpr (requires { each.to.widthBytes; }) m_findings.checkSize(each.to, message.origin.site);
        },
        command);
    std::optional<LaunchResult> result = execute(event, message.tracksFootprint);
    if (std::holds_alternative<Launch>(command)) return takeLaunchResult(event, std::move(*result));
    if (!result) return;
    result->findings.at(0).where = event.where;
    giveUp(std::move(result->findings.front()));
}

void ProgramServer::takeLaunchResult(const Event& event, LaunchResult result) {
    const auto& launch = std::get<Launch>(std::get<Command>(event.action));
    // A program may fill a buffer in several launches.
    std::erase_if(result.findings, [](const Finding& finding) { return finding.code == Code::Unwritten; });
    for (Finding& finding : result.findings) {
        if (finding.where.line == 0) finding.where = event.where;
        m_memory.explain(finding, launch, event.where);
        if (finding.code == Code::Timeout && m_request.options.timeoutSeconds > 0)
            giveUp(finding = programTimeoutFinding(m_request.options.timeoutSeconds, finding.where));
        else
            m_findings.add(finding);
    }
    m_listener.afterEvent(event, &result, m_worker);

    ++m_result.launchCount;
    m_state.footprint = std::move(result.footprint);
    if (!result.printed.empty()) m_printedAt = event.where;
    m_state.printed += result.printed;
    // A GPU's buffer for printf also overwrites its oldest text.
    m_state.printed.erase(0, m_state.printed.size() - std::min(m_state.printed.size(), 4 * kMaxPrintedBytes));
    if (result.profile) (m_result.profile ? *m_result.profile : m_result.profile.emplace()).add(*result.profile);
    if (!result.kernelMs.empty() && !result.needsNewWorker) {
        m_state.busyMs += result.kernelMs.front();
        m_result.kernelMs += result.kernelMs.front();
        return;
    }
    const auto fault =
        std::ranges::find(result.findings.rbegin(), result.findings.rend(), Severity::Error, &Finding::severity);
    m_state.fault = errorFor(fault == result.findings.rend() ? Finding() : *fault);
    m_needsNewWorker |= result.needsNewWorker;
}

Bytes ProgramServer::handle(const program::ReadDevice& message) {
    if (m_state.fault != 0) raise(Code::DeviceError, "A kernel has faulted.", "");
    if (message.origin.site == 0) return ask(worker::ReadMemory{message.from});
    m_findings.checkSize(message.from, message.origin.site);
    const Event event = eventOf(Download{message.from}, message.origin);
    m_listener.beforeEvent(event, m_worker);
    const auto start = std::chrono::steady_clock::now();
    Bytes bytes = ask(worker::ReadMemory{message.from});
    m_state.busyMs += millisecondsSince(start);
    m_listener.afterEvent(event, nullptr, m_worker);
    return bytes;
}

program::Await::Reply ProgramServer::handle(const program::Await& message) {
    if (message.asked) {
        const Event event = eventOf(Synchronize{message.isWholeDevice}, *message.asked);
        m_listener.beforeEvent(event, m_worker);
        m_listener.afterEvent(event, nullptr, m_worker);
    }
    return {m_state.fault, message.takesPrinted ? std::exchange(m_state.printed, {}) : "", m_state.busyMs,
            std::exchange(m_state.footprint, {})};
}

ProgramResult ProgramServer::finish(const std::optional<ProgramEnding>& ending, const std::optional<Finding>& cause) {
    if (m_needsNewWorker) m_worker.disconnect();
    if (cause) m_findings.add(*cause);
    if (ending && ending->signal == 0 && !m_state.printed.empty())
        m_findings.add(error(Code::MissingSync,
                             "The program ends without waiting for this launch, so what the kernel prints is lost.",
                             "Call cudaDeviceSynchronize() before main() returns.", m_printedAt));
    m_findings.finish(ending);
    m_result.findings = m_findings.all();
    return std::move(m_result);
}

Finding programTimeoutFinding(double seconds, Location where) {
    return error(Code::Timeout, fmt::format("The program was stopped after {} s.", seconds),
                 "Look for an endless loop, or a wait for input. Otherwise give it a smaller problem, or more time.",
                 std::move(where));
}

} // namespace wd
