#include "ui/editor/find_bar.h"

#include "ui/code/code_editor.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QKeyEvent>
#include <QLineEdit>

namespace wd::ui {
namespace {

using Sci = QsciScintilla;

constexpr std::size_t kMostMarked = 10'000;

QLineEdit* field(const QString& objectName, const QString& hint) {
    auto* edit = new QLineEdit;
    edit->setObjectName(objectName);
    edit->setPlaceholderText(hint);
    edit->setAccessibleName(hint);
    edit->setFont(codeFont());
    return edit;
}

QToolButton* toggle(const QString& objectName, const QString& text, const QString& tip) {
    QToolButton* button = toolButton(objectName, {}, text, tip);
    button->setAccessibleName(tip);
    button->setCheckable(true);
    return button;
}

} // namespace

FindBar& FindBar::of(CodeEditor& editor) {
    auto* bar = editor.findChild<FindBar*>();
    return bar ? *bar : *new FindBar(editor);
}

FindBar::FindBar(CodeEditor& editor)
    : QWidget(&editor), m_editor(editor), m_wanted(field("findText", tr("Find"))),
      m_replacement(field("replaceText", tr("Replace with"))), m_matchCase(toggle("matchCase", "Aa", tr("Match case"))),
      m_wholeWord(toggle("wholeWord", tr("Word"), tr("Whole words only"))),
      m_pattern(toggle("findPattern", ".*", tr("Regular expression; \\1 stands for a (group)"))), m_count(new QLabel),
      m_replaceRow(new QWidget), m_indicator(editor.indicatorDefine(Sci::StraightBoxIndicator)) {
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Window);
    hide();
    editor.setIndicatorForegroundColor(tint(seriesColour(1), 90), m_indicator);
    editor.setIndicatorDrawUnder(true, m_indicator);
    m_count->setObjectName("findCount");
    const auto button = [this](QToolButton* made, const std::function<void()>& act) {
        connect(made, &QToolButton::clicked, this, act);
        return made;
    };
    m_replaceRow->setLayout(
        row({m_replacement, button(toolButton("replace", {}, tr("Replace"), tr("Enter")), [this] { replace(); }),
             button(toolButton("replaceAll", {}, tr("Replace All"), tr("Ctrl+Enter")), [this] { replaceAll(); })},
            m_replacement));
    QVBoxLayout* layout = column(this);
    layout->addLayout(
        row({m_wanted, m_count, m_matchCase, m_wholeWord, m_pattern,
             button(toolButton("findPrevious", "up", {}, tr("Previous (Shift+F3)")), [this] { step(-1); }),
             button(toolButton("findNext", "down", {}, tr("Next (F3)")), [this] { step(1); }),
             button(toolButton("closeFind", "close", {}, tr("Close (Esc)")), [this] { dismiss(); })},
            m_wanted));
    layout->addWidget(m_replaceRow);
    setTabOrder(m_wanted, m_replacement);

    const auto searchAgain = [this] { selectFrom(m_editor.SendScintilla(Sci::SCI_GETSELECTIONSTART), 1); };
    connect(m_wanted, &QLineEdit::textEdited, this, searchAgain);
    for (const QToolButton* option : {m_matchCase, m_wholeWord, m_pattern})
        connect(option, &QToolButton::toggled, this, searchAgain);
    connect(&editor, &CodeEditor::escaped, this, &FindBar::dismiss);
}

void FindBar::open(bool withReplace) {
    m_replaceRow->setVisible(withReplace && !m_editor.isReadOnly());
    if (const QString selected = m_editor.selectedText(); !selected.isEmpty() && !selected.contains('\n'))
        m_wanted->setText(selected);
    layout()->activate();
    m_editor.setBar(this);
    m_wanted->selectAll();
    m_wanted->setFocus();
    markAll();
}

void FindBar::dismiss() {
    if (isHidden()) return;
    m_editor.unmark(m_indicator);
    m_editor.setFocus();
    m_editor.setBar(nullptr);
}

std::optional<FindBar::Match> FindBar::search(long from, long to) const {
    const QByteArray wanted = m_wanted->text().toUtf8();
    if (wanted.isEmpty()) return std::nullopt;
    m_editor.SendScintilla(Sci::SCI_SETSEARCHFLAGS,
                           (m_matchCase->isChecked() ? Sci::SCFIND_MATCHCASE : 0) |
                               (m_wholeWord->isChecked() ? Sci::SCFIND_WHOLEWORD : 0) |
                               (m_pattern->isChecked() ? Sci::SCFIND_REGEXP | Sci::SCFIND_POSIX : 0));
    m_editor.SendScintilla(Sci::SCI_SETTARGETRANGE, static_cast<unsigned long>(from), to);
    const long found =
        m_editor.SendScintilla(Sci::SCI_SEARCHINTARGET, static_cast<std::uintptr_t>(wanted.size()), wanted.constData());
    return found < 0 ? std::nullopt : std::optional(Match{found, m_editor.SendScintilla(Sci::SCI_GETTARGETEND)});
}

void FindBar::markAll() {
    m_editor.unmark(m_indicator);
    std::vector<Match> matches;
    for (long from = 0; from <= m_editor.length() && matches.size() < kMostMarked;) {
        const std::optional<Match> match = search(from, m_editor.length());
        if (!match) break;
        matches.push_back(*match);
        if (!isHidden()) m_editor.mark(m_indicator, {match->begin, match->end});
        from = std::max(match->end, match->begin + 1);
    }
    const auto current = std::ranges::find(matches, m_editor.SendScintilla(Sci::SCI_GETSELECTIONSTART), &Match::begin);
    m_count->setText(m_wanted->text().isEmpty() ? QString()
                     : matches.empty()          ? tr("No matches")
                     : current == matches.end()
                         ? tr("%1 found").arg(matches.size())
                         : tr("%1 of %2").arg(current - matches.begin() + 1).arg(matches.size()));
    setTextColour(m_count, matches.empty() ? theme().bad : theme().dim);
}

void FindBar::selectFrom(long position, int direction) {
    const long start = direction > 0 ? 0 : m_editor.length();
    const long end = m_editor.length() - start;
    std::optional<Match> match = search(position, end);
    if (!match) match = search(start, end);
    if (match) {
        m_editor.scrollTo(m_editor.placeOf(match->begin).line);
        m_editor.select(match->begin, match->end);
    }
    markAll();
}

void FindBar::step(int direction) {
    if (m_wanted->text().isEmpty())
        open(false);
    else
        selectFrom(m_editor.SendScintilla(direction > 0 ? Sci::SCI_GETSELECTIONEND : Sci::SCI_GETSELECTIONSTART),
                   direction);
}

long FindBar::replaceTarget() const {
    const QByteArray text = m_replacement->text().toUtf8();
    return m_editor.SendScintilla(m_pattern->isChecked() ? Sci::SCI_REPLACETARGETRE : Sci::SCI_REPLACETARGET,
                                  static_cast<std::uintptr_t>(text.size()), text.constData());
}

void FindBar::replace() {
    const long begin = m_editor.SendScintilla(Sci::SCI_GETSELECTIONSTART);
    const std::optional<Match> match = search(begin, m_editor.length());
    const bool isSelected =
        match && match->begin == begin && match->end == m_editor.SendScintilla(Sci::SCI_GETSELECTIONEND);
    selectFrom(isSelected ? begin + replaceTarget() : begin, 1);
}

void FindBar::replaceAll() {
    int count = 0;
    m_editor.beginUndoAction();
    for (long from = 0; from <= m_editor.length(); ++count) {
        const std::optional<Match> match = search(from, m_editor.length());
        if (!match) break;
        // An empty match, such as that of ^, would be found again where it is.
        from = match->begin + replaceTarget() + (match->end == match->begin ? 1 : 0);
    }
    m_editor.endUndoAction();
    markAll();
    m_count->setText(tr("%1 replaced").arg(count));
    setTextColour(m_count, theme().dim);
}

bool FindBar::focusNextPrevChild(bool next) {
    // The focus skips the editor, which keeps Tab for itself.
    QWidget* to = focusWidget();
    do to = next ? to->nextInFocusChain() : to->previousInFocusChain();
    while (!isAncestorOf(to) || !to->isVisibleTo(this) || (to->focusPolicy() & Qt::TabFocus) == 0);
    to->setFocus(next ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return true;
}

void FindBar::keyPressEvent(QKeyEvent* event) {
    // Every key ends here: one that went on to the editor would be typed into the text.
    if (event->key() == Qt::Key_Escape) dismiss();
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) return;
    if (focusWidget() != m_replacement)
        step(event->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
    else if (event->modifiers().testFlag(Qt::ControlModifier))
        replaceAll();
    else
        replace();
}

} // namespace wd::ui
