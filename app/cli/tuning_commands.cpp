// This file has the commands for measuring, occupancy and sweeps.

#include "cli/commands.h"
#include "expression/expression.h"
#include "formats/write_guard.h"
#include "project/project_file.h"
#include "tuning/sweep.h"
#include "workbench/project_files.h"

#include <iostream>

namespace wd::cli {
namespace {

/// Returns nothing where there is no such file.
std::optional<TextFile> readIfThere(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored) ? std::optional(require(readTextFile(path))) : std::nullopt;
}

void addToHistory(Report& report, const Options& options) {
    const std::optional<TextFile> file = readIfThere(options.historyFile);
    const Result<History> earlier = file ? History::fromCsv(*file) : History();
    History history = options.isForced ? earlier.value_or(History()) : require(earlier);
    history.add(historyEntryOf(*report.run, report.measurements));
    if (options.pins) history.pin(history.entries().size() - 1);
    require(writeFile(options.historyFile, history.toCsv()));
    report.verdict = history.verdictOn(history.entries().size() - 1);
    report.written.push_back(options.historyFile);
}

SweepSpec specFrom(const Project& project, const Options& options) {
    SweepSpec spec = require(readSweepSpec(project));
    const SweepFlags& flags = options.sweep;
    if (!flags.values.empty()) std::tie(spec.values, spec.across) = std::pair(Settings(), "");
    for (const std::string& assignment : flags.values) {
        const std::size_t equals = assignment.find('=');
        spec.values.set(std::string(trimmed(assignment.substr(0, equals))), assignment.substr(equals + 1));
    }
    spec.constraints.insert(spec.constraints.end(), flags.constraints.begin(), flags.constraints.end());
    spec.across = flags.across.value_or(spec.across);
    spec.sample = flags.sample.value_or(spec.sample);
    spec.seed = flags.seed.value_or(spec.seed);
    return spec;
}

void applyBest(Report& report, const SweepResults& results, const std::string& path) {
    const Trial* best = results.best();
    if (!best) return;
    // The project is read again, so that the flags' changes are not saved.
    Project project = require(readProject(path));
    results.space.apply(best->variant, project, false);
    require(writeProject(project));
    report.written.push_back(path);
}

} // namespace

void addMeasurements(Report& report, const Options& options) {
    if (!report.run || !report.run->times) return;
    report.measurements = measurementsOf(*report.run, report.build.kernels);
    for (Measurement& launch : report.measurements) {
        if (!report.run->device.isGpu()) break;
        if (!options.operations.empty())
            launch.operations = require(evaluateList(options.operations, {})).front().real();
        if (!options.bytes.empty()) launch.bytes = require(evaluateList(options.bytes, {})).front().real();
        launch.areBytesEstimated &= options.bytes.empty();
    }
    if (!options.historyFile.empty() && !hasErrors(report.findings)) addToHistory(report, options);
}

Report occupancyCommand(const Options& options) {
    return reportOn([&](Report& report) {
        const DeviceInfo device = options.device.empty() ? DeviceInfo{} : findDevice(options);
        OccupancyCalculator calculator;
        const auto add = [&](const KernelSignature& kernel, const Geometry& geometry) {
            report.occupancies.emplace_back(kernel.name,
                                            require(calculator.calculate(report.build.ptx, kernel, geometry,
                                                                         device.computeCapability, options.compile)));
        };
        if (namesProject(options)) {
            const Project project = projectFrom(options);
            report.build = BuildClient().build(require(requestFor(project, device)));
            report.findings = report.build.findings;
            if (hasErrors(report.findings)) return;
            const RunPlan plan = require(planRun(project, moduleOf(report.build)).plan);
            for (const PlannedStep& step : plan.steps)
                if (step.repetition == 0)
                    add(*std::ranges::find(report.build.kernels, plan.launches[step.launch].entry,
                                           &KernelSignature::entry),
                        step.geometry);
        } else if (buildInto(report, options, BuildRequest::Goal::Check, device)) {
            constexpr Dim3 kUsualBlock{256};
            for (const KernelSignature& kernel : report.build.kernels) {
                const Dim3 block = kernel.usage.requiredBlock.value_or(kernel.usage.largestBlock.value_or(kUsualBlock));
                add(kernel, {{}, options.block.value_or(block), options.sharedBytes});
            }
        }
    });
}

Report sweepCommand(const Options& options) {
    return reportOn([&](Report& report) {
        if (!namesProject(options))
            raise(Code::Usage, "sweep varies the constants of a project.", "Name a .warpdesk file.");
        const SweepFlags& flags = options.sweep;
        Player session;
        session.setWaitReport(printNotice);
        SweepJob job{projectFrom(options), {}, options.run};
        const SweepSpec spec = specFrom(job.project, options);
        SweepResults& results = report.sweep.emplace(SweepResults{require(enumerate(job.project, spec))});
        if (flags.onlyCounts) return;
        std::cerr << results.space.summary() << '\n';
        job.device = require(session.findDevice(options.device));
        results = require(prepareSweep(job, spec));
        WriteGuard guard{filesOf(job.project), options.isForced};
        std::ranges::transform(job.inputs, std::back_inserter(guard.inputs), &InputFile::path);
        require(guard.check(tableOutput(flags.csvFile, results.csvHeader())));
        if (const std::optional<TextFile> earlier = flags.resumes ? readIfThere(flags.csvFile) : std::nullopt)
            require(results.resumeFromCsv(*earlier));
        if (job.project.expectations.empty())
            report.findings.push_back(warning(Code::Expectation,
                                              "The project expects nothing, so a wrong variant may win.",
                                              "Add an [[expect]] table.", {job.project.path}));

        // The table is saved after each trial, so that an interrupted sweep loses one at most.
        const auto save = [&] {
            if (!flags.csvFile.empty()) require(writeFile(flags.csvFile, results.toCsv()));
        };
        save();
        if (!flags.csvFile.empty()) report.written.push_back(flags.csvFile);
        require(runSweep(job, results.space, results.pending(), session, [&](Trial trial) {
            std::cerr << fmt::format("{}/{} {}: {}\n", results.trials.size() + 1, results.space.variants.size(),
                                     results.space.describe(trial.variant), nameOf(trial.status));
            results.trials.push_back(std::move(trial));
            save();
        }));
        if (std::ranges::none_of(results.trials, &Trial::isUsable))
            raise(Code::Expectation,
                  "No variant ran and gave the expected result. The first: " + results.trials.front().detail,
                  "Run the project by itself, and correct it first.");
        if (flags.applies) applyBest(report, results, options.files.front());
    });
}

} // namespace wd::cli
