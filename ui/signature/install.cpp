#include "ui/common/qt_text.h"
#include "ui/shell/services.h"
#include "ui/signature/signature_panel.h"

namespace wd::ui {
namespace {

void highlightParam(Services& services, const CField* declared, const PtxParam* actual) {
    for (Document* document : services.tabs.documents()) document->clearHighlight();
    emit services.navigator.ptxLineHighlighted(actual ? actual->line : 0);
    if (!declared || declared->where.file.empty()) return;
    if (const Result<Document*> document = services.tabs.open(declared->where.file))
        (*document)->highlight(declared->where, declared->end);
}

} // namespace

void installSignature(Services& services) {
    auto* panel = new SignaturePanel;
    services.docks.add(panel, "signature", tr("Signature"), Area::UnderEditor);

    ProjectSession& session = services.session;
    QObject::connect(&services.builds, &BuildModel::built, panel, [&, panel] {
        panel->showBuild(*services.builds.build(), session.workspace());
        highlightParam(services, nullptr, nullptr);
    });
    QObject::connect(&services.builds, &BuildModel::planned, panel, [&, panel] {
        const std::vector<std::vector<Value>>& arguments = services.builds.planning().arguments;
        const std::size_t launch = session.draft().current();
        panel->setArguments(launch < arguments.size() ? arguments[launch] : std::vector<Value>());
    });
    QObject::connect(&session, &ProjectSession::workspaceChanged, panel,
                     [&, panel] { panel->showChoices(session.workspace()); });

    QObject::connect(panel, &SignaturePanel::prototypeEdited, &services, [&](const QString& text) {
        session.change([&](Workspace& next) { next.prototype = text.toStdString(); });
    });
    QObject::connect(panel, &SignaturePanel::matlabToggled, &services, [&](bool isOn) {
        session.change([&](Workspace& next) { next.matlab = isOn ? std::optional<std::string>("") : std::nullopt; });
    });
    QObject::connect(panel, &SignaturePanel::rowChosen, &services, [&](const CField* declared, const PtxParam* actual) {
        highlightParam(services, declared, actual);
    });
    QObject::connect(panel, &SignaturePanel::quickFixChosen, &services.fixes, &FixStack::apply);
}

} // namespace wd::ui
