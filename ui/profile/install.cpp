// Shows a run's profile in its panels and in the editors' margins, until the next run.
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/profile/profile_panel.h"
#include "ui/shell/stale_notice.h"

namespace wd::ui {

void installProfiler(Services& services) {
    ProfilePanel& lines = *new ProfilePanel;
    AccessPanel& accesses = *new AccessPanel;
    DockManager& docks = services.docks;
    docks.add(&lines, "profile", tr("Profile"), Area::UnderEditor, Presence::WhenUsed);
    docks.add(&accesses, "accesses", tr("Accesses"), Area::Code, Presence::WhenUsed);
    services.actions.add({"debug.start", "profile", tr("Pro&file"), "Shift+F7", icon("profile"), tr("Profile"),
                          tr("Count each line's memory traffic and divergence, on the CPU device")},
                         [&] { services.runs.run({.options = {.profile = true}}); });

    const std::array notices{new StaleNotice(services, lines, tr("These counts are")),
                             new StaleNotice(services, accesses, tr("These accesses are"))};
    const auto showReport = [&, notices](const RunReport& report) {
        for (StaleNotice* notice : notices)
            notice->setOrigin(report.profile ? std::optional(services.runs.origin()) : std::nullopt);
        lines.showProfile(report.profile.value_or(Profile()));
        for (QWidget* panel : QWidgetList{&lines, &accesses})
            report.profile ? docks.reveal(panel) : docks.dismiss(panel);
        if (!services.runs.isOfPresentBuild()) return lines.markOutdated();
        if (const LineProfile* worst = report.profile ? report.profile->worstLine() : nullptr)
            services.navigator.showPlace(worst->where);
    };
    QObject::connect(&services.runs, &RunModel::finished, &lines, showReport);
    QObject::connect(&docks, &DockManager::dismissed, &lines, [&lines, showReport](const QWidget* panel) {
        if (panel == &lines) showReport({});
    });
    QObject::connect(&services.tabs, &EditorTabs::edited, &lines, &ProfilePanel::markOutdated);
    QObject::connect(&services.builds, &BuildModel::inputsChanged, &lines, &ProfilePanel::markOutdated);
    QObject::connect(&services.tabs, &EditorTabs::added, &lines, [&](Document* document) {
        document->marks().setCounts(lines.countsFor(document->path()));
        QObject::connect(document, &Document::cursorPositionChanged, &lines,
                         [&lines, document] { lines.chooseLine({document->path(), document->caretLine()}); });
    });

    QObject::connect(&lines, &ProfilePanel::lineChosen, &accesses, &AccessPanel::showLine);
    QObject::connect(&lines, &ProfilePanel::countsChanged, &services, [&] {
        for (const Document* document : services.tabs.documents())
            document->marks().setCounts(lines.countsFor(document->path()));
    });
    QObject::connect(&lines, &ProfilePanel::lineClicked, &services, [&](const Location& where) {
        docks.reveal(&accesses);
        services.navigator.showPlace(where);
    });
}

} // namespace wd::ui
