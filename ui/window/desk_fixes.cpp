// The half of Desk that applies fixes, each so that it can be undone.

#include "ui/common/qt_text.h"
#include "ui/editor/editor_tabs.h"
#include "ui/window/desk.h"

#include <QPointer>

namespace wd::ui {
namespace {

/// A fix that is already done when it is pushed. Once undone it is offered again as a fix, not as a redo.
class AppliedFix : public QUndoCommand {
public:
    AppliedFix(const QString& label, std::function<void()> revert) : QUndoCommand(label), m_revert(std::move(revert)) {}

    void undo() override {
        m_revert();
        setObsolete(true);
    }

private:
    std::function<void()> m_revert;
};

} // namespace

Result<void> Desk::apply(const QuickFix& quickFix) {
    if (!isCurrent()) return {}; // The fix was made for an older text.
    return attempt([&] {
        switch (quickFix.action) {
        case QuickFix::Action::EditText:
            if (quickFix.begin.file.empty())
                choose(quickFix, [&](Workspace& next) { next.prototype = quickFix.value; });
            else
                editText(quickFix);
            break;
        case QuickFix::Action::RecompilePtx: recompilePtx(quickFix); break;
        case QuickFix::Action::AddFile: {
            const Workspace before = m_workspace;
            require(link(quickFix.value));
            recordChoice(quickFix, before);
            break;
        }
        case QuickFix::Action::ChooseKernel:
            choose(quickFix, [&](Workspace& next) { next.kernel = quickFix.value; });
            break;
        case QuickFix::Action::ChooseTarget:
            choose(quickFix, [&](Workspace& next) { next.options.architecture = quickFix.value; });
            break;
        case QuickFix::Action::CopyWorker:
        case QuickFix::Action::FetchCompiler:
        case QuickFix::Action::TakeCompilerFromFolder: break; // They change nothing on the desk.
        case QuickFix::Action::ChooseToolkit:
            choose(quickFix, [&](Workspace& next) { next.options.toolkit = quickFix.value; });
            break;
        }
    });
}

void Desk::record(const QuickFix& quickFix, std::function<void()> undo) {
    m_fixes.push(new AppliedFix(plainCaption(toQt(quickFix.label)), std::move(undo)));
}

void Desk::choose(const QuickFix& quickFix, const std::function<void(Workspace&)>& edit) {
    const Workspace before = m_workspace;
    change(edit);
    recordChoice(quickFix, before);
}

void Desk::recordChoice(const QuickFix& quickFix, const Workspace& before) {
    record(quickFix,
           [this, before, after = m_workspace] { change([&](Workspace& next) { next.revert(before, after); }); });
}

void Desk::editText(const QuickFix& quickFix) {
    const QPointer<Document> document = require(m_tabs.open(quickFix.begin.file));
    document->replaceRange(quickFix.begin, quickFix.end, quickFix.value);
    // After further typing, only the editor's own undo can go back without losing text.
    record(quickFix, [document, fixed = document->contents()] {
        if (document && document->contents() == fixed) document->undo();
    });
}

void Desk::recompilePtx(const QuickFix& quickFix) {
    if (!m_workspace.ptx || m_build->compilation.ptx.empty()) return;
    const auto replace = [this, isFile = !m_workspace.isPtxPinned](const TextFile& ptx) {
        return (isFile ? writeFile(ptx.path, ptx.text) : Result<void>()).map([&] {
            change([&](Workspace& next) { std::tie(next.ptx, next.isPtxPinned) = std::pair(ptx, !isFile); });
        });
    };
    const TextFile old = *m_workspace.ptx;
    require(replace({old.path, m_build->compilation.ptx}));
    record(quickFix, [this, replace, old] {
        if (const Result<void> restored = replace(old); !restored) emit failed(restored.error());
    });
}

} // namespace wd::ui
