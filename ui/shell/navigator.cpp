#include "ui/shell/navigator.h"

#include "ui/code/editor_tabs.h"

namespace wd::ui {

void Navigator::showPlace(const Location& place) {
    if (place.line == 0) return;
    if (place.file == m_builds.build()->ptx.path && !m_tabs.find(place.file))
        emit ptxPlaceChosen(place);
    else if (const Result<Document*> document = m_tabs.open(place.file))
        (*document)->goTo(place);
}

void Navigator::showFinding(const Finding& finding) {
    // What is wrong in a failed expectation is a cell, and not the project's line.
    const bool isFailure = finding.code == Code::Expectation && finding.occurrence;
    if (!isFailure) showPlace(finding.where);
    if (finding.occurrence && finding.occurrence->buffer)
        emit cellChosen(*finding.occurrence->buffer,
                        static_cast<quint64>(std::max<std::int64_t>(finding.occurrence->offsetBytes, 0)), isFailure);
}

} // namespace wd::ui
