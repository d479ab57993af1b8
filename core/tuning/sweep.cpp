#include "tuning/sweep.h"

#include "project/project_file.h"
#include "tuning/measurement.h"

#include <future>

namespace wd {
namespace {

using Status = Trial::Status;

constexpr std::chrono::seconds kCompileAllowance(120);

std::string fingerprintOf(const SweepJob& job, const SweepSpace& space) {
    Project rest = job.project;
    space.apply(Variant(space.names.size()), rest);
    rest.extraTables.clear();
    rest.layout = {};
    std::string all =
        fmt::format("{} {} {} {}", toToml(rest), job.device.address(), job.device.name, job.options.flushL2);
    for (const TextFile& file : job.texts) all += file.text;
    return fmt::format("s{:08x}", std::hash<std::string>()(all) & UINT32_MAX); // With a letter first, it stays text.
}

Status statusFor(Code code) {
    switch (code) {
    case Code::Expectation: return Status::Wrong;
    case Code::Timeout: return Status::TimedOut;
    case Code::PtxSyntax: return Status::NotCompiled; // The driver's compiler has limits of its own.
    case Code::OutOfBounds:
    case Code::Misaligned:
    case Code::Race:
    case Code::Uninitialized:
    case Code::Barrier:
    case Code::Assert:
    case Code::DeviceError: return Status::Faulted;
    default: return Status::NotLaunched;
    }
}

const Finding* firstError(const Findings& findings) {
    const auto found = std::ranges::find(findings, Severity::Error, &Finding::severity);
    return found == findings.end() ? nullptr : &*found;
}

class Sweeper {
public:
    Sweeper(const SweepJob& job, Player& session, std::stop_token stop)
        : m_job(job), m_session(session), m_stop(std::move(stop)) {}

    Trial tryOut(const SweepSpace& space, const Variant& variant) {
        Project project = m_job.project;
        space.apply(variant, project);
        const Result<BuildRequest> request = requestFor(project, m_job.device, m_job.texts);
        if (!request) return {.variant = variant, .detail = request.error().message};
        compile(*request);
        if (const Finding* fault = firstError(m_build.findings)) {
            if (fault->code == Code::ToolkitMissing || fault->code == Code::HostCompiler) throw Failure(*fault);
            return {.variant = variant, .status = Status::NotCompiled, .detail = fault->message};
        }
        Result<RunPlan> plan = planRun(project, moduleOf(m_build)).plan;
        if (!plan) return {.variant = variant, .detail = plan.error().message};
        plan->options = m_job.options;
        return judge(variant, run(*plan));
    }

private:
    void checkStop() const {
        if (m_stop.stop_requested()) throw Failure({Code::Stopped, Severity::Note, "Stopped."});
    }

    /// Variants that differ only in their launch share a build.
    void compile(const BuildRequest& request) {
        const auto key = std::pair(request.sources.options.defines, request.sources.instances);
        if (m_builtFor == key) return;
        std::stop_source deadline;
        const std::stop_callback onStop(m_stop, [&] { deadline.request_stop(); });
        std::future<Build> build =
            std::async(std::launch::async, [&] { return m_compiler.build(request, deadline.get_token()); });
        if (build.wait_for(kCompileAllowance) == std::future_status::timeout) deadline.request_stop();
        m_build = build.get();
        m_builtFor = key;
        checkStop();
        if (deadline.stop_requested())
            m_build.findings = {error(
                Code::Timeout, fmt::format("The compiler was stopped after {} s.", kCompileAllowance.count()), {})};
    }

    /// A dropped connection is not the variant's fault, so it gets a second try, once the device answers again.
    RunReport run(const RunPlan& plan) {
        RunReport report = m_session.run(plan, m_job.device, m_stop);
        if (const Finding* fault = firstError(report.findings); fault && fault->code == Code::DeviceError) {
            require(m_session.findDevice(m_job.device.address(), m_stop));
            report = m_session.run(plan, m_job.device, m_stop);
        }
        checkStop();
        return report;
    }

    Trial judge(const Variant& variant, const RunReport& report) const {
        const std::vector<Measurement> launches = measurementsOf(report, m_build.kernels);
        const Measurement total = totalOf(launches);
        Trial trial{variant,
                    report.differences.empty() ? Status::Unchecked : Status::Correct,
                    total.ms.median,
                    total.ms.spread,
                    total.gigabytesPerSecond(),
                    total.gigaflops(),
                    total.gpu.registers};
        std::ranges::transform(launches, std::back_inserter(trial.launchMs), &Measurement::totalMs);
        if (const Finding* fault = firstError(report.findings))
            std::tie(trial.status, trial.detail) = std::pair(statusFor(fault->code), fault->message);
        return trial;
    }

    const SweepJob& m_job;
    Player& m_session;
    std::stop_token m_stop;
    BuildClient m_compiler;
    Build m_build;
    std::optional<std::pair<std::vector<std::string>, std::vector<std::string>>> m_builtFor;
};

} // namespace

Result<SweepResults> prepareSweep(SweepJob& job, const SweepSpec& spec) {
    return attempt([&] {
        SweepResults results{
            .space = require(enumerate(job.project, spec)), .device = job.device.name, .isGpu = job.device.isGpu()};
        const BuildRequest request = require(requestFor(job.project, job.device, job.texts));
        job.texts = request.sources.files;
        job.texts.insert(job.texts.end(), request.sources.unsavedHeaders.begin(), request.sources.unsavedHeaders.end());
        if (request.ptx) job.texts.push_back(*request.ptx);
        job.options.measure = true;
        if (job.options.timeoutSeconds == 0) job.options.timeoutSeconds = SweepJob::kDefaultTimeoutSeconds;
        const std::vector<ProjectLaunch>& launches = job.project.launches;
        for (const ProjectLaunch& launch : launches) {
            const bool isClear =
                !launch.kernel.empty() && std::ranges::count(launches, launch.kernel, &ProjectLaunch::kernel) == 1;
            results.launches.push_back(
                isClear
                    ? launch.kernel
                    : std::string(trimmed(fmt::format("launch {} {}", results.launches.size() + 1, launch.kernel))));
        }
        results.setup = fingerprintOf(job, results.space);
        return results;
    });
}

Result<void> runSweep(const SweepJob& job, const SweepSpace& space, std::span<const Variant> variants, Player& session,
                      const std::function<void(Trial)>& onTrial, const std::stop_token& stop) {
    return attempt([&] {
        Sweeper sweeper(job, session, stop);
        for (const Variant& variant : variants) onTrial(sweeper.tryOut(space, variant));
    });
}

} // namespace wd
