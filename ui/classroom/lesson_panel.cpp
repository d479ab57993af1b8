#include "ui/classroom/lesson_panel.h"

#include "ui/common/appearance.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QDesktopServices>
#include <QTextBlock>
#include <QTextBrowser>

namespace wd::ui {
namespace {

/// Qt's headings and code have sizes of their own, which suit neither a small panel nor large type.
void restyle(QTextDocument& document) {
    const int line = QFontMetrics(QFont()).height();
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat spacing = block.blockFormat();
        const int level = spacing.headingLevel();
        if (!spacing.hasProperty(QTextFormat::BlockCodeLanguage)) {
            spacing.setTopMargin(level > 1 ? line / 2.0 : 0);
            spacing.setBottomMargin(level > 1 ? 1 : line / 3.0);
            cursor.setBlockFormat(spacing);
        }
        for (QTextLayout::FormatRange range : block.textFormats()) {
            if (range.format.fontFixedPitch() || range.format.hasProperty(QTextFormat::FontFamilies)) {
                range.format.setFontFamilies(codeFont().families());
                range.format.setForeground(theme().type);
            }
            for (const int size :
                 {QTextFormat::FontPointSize, QTextFormat::FontPixelSize, QTextFormat::FontSizeAdjustment})
                range.format.clearProperty(size);
            if (level == 1) range.format.setProperty(QTextFormat::FontSizeAdjustment, 1);
            cursor.setPosition(block.position() + range.start);
            cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
            cursor.setCharFormat(range.format);
        }
    }
}

} // namespace

LessonPanel::LessonPanel(QAction* check, QWidget* parent)
    : QWidget(parent), m_text(new QTextBrowser),
      m_solution(toolButton("useSolution", "edit", tr("Solution"),
                            tr("Put a solution in the editor. Undo brings your text back."))),
      m_startOver(
          toolButton("startOver", "restart", tr("Start Over"), tr("Open a fresh copy. This one stays on disk."))) {
    m_text->setObjectName("lessonText");
    m_text->setAccessibleName(tr("Lesson"));
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->setPlaceholderText(tr("Open a lesson from Help > Welcome and Lessons."));
    m_text->setOpenLinks(false);
    connect(m_text, &QTextBrowser::anchorClicked, this, [](const QUrl& link) {
        if (link.scheme() == "https" || link.scheme() == "http") QDesktopServices::openUrl(link);
    });
    auto* checkButton = new QToolButton;
    checkButton->setDefaultAction(check);
    checkButton->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    QHBoxLayout* buttons = row({checkButton, m_solution, m_startOver});
    buttons->insertStretch(1);
    QVBoxLayout* layout = column(this);
    layout->addWidget(m_text, 1);
    layout->addLayout(buttons);
    connect(m_solution, &QToolButton::clicked, this, &LessonPanel::solutionRequested);
    connect(m_startOver, &QToolButton::clicked, this, &LessonPanel::startOverRequested);
    showLesson({}, false, false);
    withAppearance(this, [this] { render(); });
}

void LessonPanel::showLesson(const std::optional<Lesson>& lesson, bool hasSolution, bool canStartOver) {
    m_solution->setVisible(hasSolution);
    m_startOver->setVisible(canStartOver);
    m_markdown = lesson ? lesson->text : QString();
    if (lesson) m_text->setSearchPaths({lesson->folder});
    render();
}

void LessonPanel::render() {
    // HTML is switched off, so that <float> in a sentence stays text.
    m_text->document()->setMarkdown(m_markdown, QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) |
                                                    QTextDocument::MarkdownNoHTML);
    restyle(*m_text->document());
    m_text->moveCursor(QTextCursor::Start);
}

} // namespace wd::ui
