// The Edit menu, help with typing, and the findings that are underlined in the sources.
#include "ui/common/qt_text.h"
#include "ui/editor/assistant.h"
#include "ui/editor/find_bar.h"
#include "ui/shell/services.h"

#include <QApplication>
#include <QInputDialog>

namespace wd::ui {
namespace {

/// The view of code that holds the keyboard, which may be a listing; or else the current source.
CodeEditor* activeEditor(const EditorTabs& tabs) {
    for (QWidget* widget = tabs.window()->focusWidget(); widget; widget = widget->parentWidget())
        if (auto* editor = qobject_cast<CodeEditor*>(widget)) return editor;
    return tabs.current();
}

void askForLine(CodeEditor& editor) {
    auto* dialog = new QInputDialog(&editor);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Go to Line"));
    dialog->setLabelText(tr("Line, from 1 to %1:").arg(editor.lines()));
    dialog->setIntRange(1, editor.lines());
    dialog->setIntValue(editor.caretLine());
    QObject::connect(dialog, &QInputDialog::intValueSelected, &editor,
                     [&editor](int line) { editor.goTo({{}, line}); });
    dialog->open();
}

void addClipboardActions(Services& services) {
    // Editors and text fields take these keys themselves, and have slots of these names.
    const auto add = [&](const char* group, const char* slot, const QString& text, QKeySequence::StandardKey key) {
        services.actions.add({group, slot, text + '\t' + QKeySequence(key).toString()}, [slot] {
            QWidget* focused = QApplication::focusWidget();
            if (focused && focused->metaObject()->indexOfSlot(QByteArray(slot) + "()") >= 0)
                QMetaObject::invokeMethod(focused, slot);
        });
    };
    add("edit.undo", "undo", tr("&Undo"), QKeySequence::Undo);
    add("edit.undo", "redo", tr("&Redo"), QKeySequence::Redo);
    services.actions.adopt({"edit.undo", "undoFix", {}, "Ctrl+Alt+Z"},
                           services.fixes.createUndoAction(nullptr, tr("Undo &Fix")));
    add("edit.clipboard", "cut", tr("Cu&t"), QKeySequence::Cut);
    add("edit.clipboard", "copy", tr("&Copy"), QKeySequence::Copy);
    add("edit.clipboard", "paste", tr("&Paste"), QKeySequence::Paste);
    add("edit.clipboard", "selectAll", tr("Select &All"), QKeySequence::SelectAll);
}

void addCodeActions(Services& services, Assistant& assistant) {
    const auto add = [&](const ActionSpec& spec, const std::function<void(CodeEditor&)>& act) {
        services.actions.add(spec, [&services, act] {
            if (CodeEditor* editor = activeEditor(services.tabs); editor && editor->isVisible()) act(*editor);
        });
    };
    add({"edit.find", "find", tr("F&ind…"), "Ctrl+F"}, [](CodeEditor& editor) { FindBar::of(editor).open(false); });
    add({"edit.find", "findAndReplace", tr("R&eplace…"), "Ctrl+H"},
        [](CodeEditor& editor) { FindBar::of(editor).open(true); });
    add({"edit.find", "findAgain", tr("Find &Next"), "F3"}, [](CodeEditor& editor) { FindBar::of(editor).step(1); });
    add({"edit.find", "findBack", tr("Find Pre&vious"), "Shift+F3"},
        [](CodeEditor& editor) { FindBar::of(editor).step(-1); });
    add({"edit.go", "goToLine", tr("Go to &Line…"), "Ctrl+L; Ctrl+G"}, askForLine);
    add({"edit.go", "goToDefinition", tr("Go to &Definition"), "F2; F12"},
        [&](CodeEditor&) { assistant.goToDefinition(); });
    add({"edit.go", "goBack", tr("Go &Back"), "Alt+Left"}, [&](CodeEditor&) { assistant.goBack(); });
    add({"edit.go", "goToBrace", tr("Go to &Matching Brace"), "Ctrl+B"}, &CodeEditor::moveToMatchingBrace);
    add({"edit.code", "complete", tr("Complete &Word"), "Ctrl+Space"}, [&](CodeEditor&) { assistant.complete(); });
    add({"edit.code", "explainWord", tr("E&xplain Word"), "F1"},
        [](CodeEditor& editor) { editor.explain(editor.caret()); });
    add({"edit.code", "toggleComment", tr("Toggle C&omment"), "Ctrl+/"}, [](CodeEditor& editor) {
        if (auto* document = qobject_cast<Document*>(&editor)) document->toggleComments();
    });
    add({"edit.code", "format", tr("Format &Source"), "Ctrl+Shift+I"}, [&](CodeEditor&) { assistant.format(); });
    add({"edit.code", "fold", tr("Fold or Unfold Bloc&k"), "Ctrl+."},
        [](CodeEditor& editor) { editor.SendScintilla(QsciScintilla::SCI_TOGGLEFOLD, editor.caretLine() - 1); });
    add({"edit.code", "foldAll", tr("Fold or Unfold Everythin&g"), "Ctrl+Alt+."},
        [](CodeEditor& editor) { editor.foldAll(); });
}

} // namespace

void installEditor(Services& services) {
    auto* assistant = new Assistant(services.tabs, services.session.workspace().options, &services.window);
    QObject::connect(assistant, &Assistant::remarked, &services,
                     [&](const QString& text) { services.window.statusBar()->showMessage(text, 5000); });
    addClipboardActions(services);
    addCodeActions(services, *assistant);
    QObject::connect(&services.findings, &FindingsModel::changed, &services, [&] {
        for (Document* document : services.tabs.documents())
            document->showFindings(services.findings.toUnderline(), document->path());
    });
}

} // namespace wd::ui
