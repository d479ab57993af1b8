#include "ui/shell/stale_notice.h"

#include "ui/common/qt_text.h"

namespace wd::ui {

StaleNotice::StaleNotice(Services& services, QWidget& panel, QString subject)
    : QObject(&services), m_services(services), m_panel(panel), m_subject(std::move(subject)) {
    // While every edit runs, a notice would only flicker. It then waits for a run that is refused or has ended.
    const auto updateUnlessLive = [this] {
        if (!m_services.runs.isLive()) update();
    };
    connect(&services.session, &ProjectSession::workspaceChanged, this, updateUnlessLive);
    connect(&services.session, &ProjectSession::projectChanged, this, updateUnlessLive);
    connect(&services.runs, &RunModel::liveChanged, this, updateUnlessLive);
    connect(&services.runs, &RunModel::refused, this, &StaleNotice::update);
    connect(&services.runs, &RunModel::finished, this, &StaleNotice::update);
}

void StaleNotice::setOrigin(std::optional<ResultOrigin> origin) {
    m_origin = std::move(origin);
    update();
}

void StaleNotice::update() {
    using enum ResultOrigin::Staleness;
    QString text;
    switch (m_origin ? m_origin->comparedWith(ResultOrigin::now(m_services.session, m_services.builds)) : None) {
    case None: break;
    case OtherLaunch: text = tr("%1 from before the launch was changed.").arg(m_subject); break;
    case OlderBuild: text = tr("%1 from an older build.").arg(m_subject); break;
    case OtherFile: text = tr("%1 from another file, %2.").arg(m_subject, toQt(fileNameOf(m_origin->file))); break;
    }
    m_services.docks.setNotice(&m_panel, text);
}

} // namespace wd::ui
