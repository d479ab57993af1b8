#include "ui/editor/completion_list.h"

#include "ui/code/lexers.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace wd::ui {
namespace {

constexpr std::size_t kMostRows = 100;
constexpr int kMostShownRows = 8;

} // namespace

CompletionList::CompletionList(QWidget* window)
    : QFrame(window), m_list(new QTreeWidget), m_about(plainLabel("completionAbout")) {
    setFrameShape(StyledPanel);
    setAutoFillBackground(true);
    hide();
    m_list->setObjectName("completions");
    m_list->setAccessibleName(tr("Completions"));
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setFrameShape(NoFrame);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_about->setWordWrap(true);
    m_about->setMargin(3);
    m_about->setTextInteractionFlags(Qt::NoTextInteraction);
    QVBoxLayout* layout = column(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_list);
    layout->addWidget(m_about);
    connect(m_list, &QTreeWidget::itemClicked, this, &CompletionList::clicked);
    connect(m_list, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        m_about->setText(item ? item->data(0, Qt::UserRole).toString() : QString());
    });
}

void CompletionList::offer(std::span<const Completion> completions, const QRect& word) {
    m_list->clear();
    setVisible(!completions.empty());
    if (completions.empty()) return;
    completions = completions.first(std::min(completions.size(), kMostRows));
    m_list->setFont(editorFont());
    for (const Completion& completion : completions) {
        auto* item = new QTreeWidgetItem(m_list, {toQt(completion.name) + ' ', toQt(completion.detail)});
        item->setForeground(1, theme().dim);
        item->setData(0, Qt::UserRole, toQt(completion.about));
    }
    m_list->setCurrentItem(m_list->topLevelItem(0));
    m_list->resizeColumnToContents(0);
    m_list->setFixedHeight(std::min(m_list->topLevelItemCount(), kMostShownRows) * m_list->sizeHintForRow(0));
    const bool hasAbout = std::ranges::any_of(completions, [](const Completion& one) { return !one.about.empty(); });
    m_about->setVisible(hasAbout);
    m_about->setFixedHeight(2 * fontMetrics().lineSpacing() + 2 * m_about->margin());

    const QSize room = parentWidget()->size();
    const QSize size(std::min(62 * m_list->fontMetrics().averageCharWidth(), room.width()),
                     m_list->height() + (hasAbout ? m_about->height() : 0) + 2 * frameWidth());
    const int top = word.bottom() + size.height() < room.height() ? word.bottom() + 1 : word.top() - size.height();
    setFixedSize(size);
    move(std::clamp(word.left() - 4, 0, room.width() - size.width()), top);
    raise();
}

void CompletionList::moveBy(int rows) {
    const int count = m_list->topLevelItemCount();
    m_list->setCurrentItem(m_list->topLevelItem((m_list->currentIndex().row() + rows + count) % count));
}

std::string CompletionList::chosen() const {
    return m_list->currentItem() ? m_list->currentItem()->text(0).trimmed().toStdString() : "";
}

} // namespace wd::ui
