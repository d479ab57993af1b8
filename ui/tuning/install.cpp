// Timing, occupancy and sweeps.
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/shell/services.h"
#include "ui/tuning/occupancy_panel.h"
#include "ui/tuning/sweep_panel.h"
#include "ui/tuning/timing_panel.h"

namespace wd::ui {
namespace {

void addTiming(Services& services) {
    auto* everyRun = new QAction(tr("Measure &Every Run"));
    everyRun->setCheckable(true);
    TimingPanel& panel = *new TimingPanel(everyRun);
    services.docks.add(&panel, "timing", tr("Timing"), Area::UnderEditor, Presence::WhenUsed);
    QAction* measure = services.actions.add({"run.tuning", "measure", tr("&Measure"), "Ctrl+T", icon("timer")}, [&] {
        services.docks.reveal(&panel);
        services.runs.run({.options = panel.runOptions()});
    });
    services.actions.adopt({.group = "run.tuning",
                            .id = "measureEveryRun",
                            .caption = tr("Every run"),
                            .tip = tr("Also measure Run, and Run as I Type")},
                           everyRun);

    const auto applyOptions = [&, everyRun] {
        services.runs.setPlainOptions(everyRun->isChecked() ? panel.runOptions() : RunOptions());
    };
    QObject::connect(everyRun, &QAction::toggled, &services, applyOptions);
    QObject::connect(&panel, &TimingPanel::runOptionsChanged, &services, applyOptions);
    QObject::connect(&panel, &TimingPanel::measureRequested, measure, &QAction::trigger);
    QObject::connect(&services.runs, &RunModel::finished, &panel, [&](const RunReport& report) {
        if (report.times && report.plan->options.measure) panel.addRun(report, services.builds.build()->kernels);
    });
}

void addOccupancy(Services& services) {
    OccupancyPanel& panel = *new OccupancyPanel(services.session, services.builds);
    services.docks.add(&panel, "occupancy", tr("Occupancy"), Area::UnderEditor, Presence::WhenUsed);
    services.actions.add({"run.tuning", "occupancy", tr("&Occupancy"), {}, icon("chip")},
                         [&] { services.docks.reveal(&panel); });
    QObject::connect(&services.runs, &RunModel::finished, &panel, &OccupancyPanel::compareWith);
}

void addSweep(Services& services) {
    SweepPanel& panel = *new SweepPanel(services.session, services.builds);
    services.docks.add(&panel, "sweep", tr("Sweep"), Area::UnderEditor, Presence::WhenUsed);
    services.actions.add({"run.tuning", "sweep", tr("S&weep")}, [&] { services.docks.focusOn(&panel); });
    QObject::connect(&panel, &SweepPanel::applied, &services, [&] { services.runs.run(); });
    QObject::connect(&panel, &SweepPanel::startRequested, &services, [&] {
        if (!services.devices.chosen()) return;
        services.controller.releaseSlurmJob();
        ProjectSession::Snapshot now = services.session.snapshot();
        panel.start(
            {.project = std::move(now.project), .device = *services.devices.chosen(), .texts = std::move(now.texts)});
    });
}

} // namespace

void installTuning(Services& services) {
    addTiming(services);
    addOccupancy(services);
    addSweep(services);
}

} // namespace wd::ui
