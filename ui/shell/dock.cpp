#include "ui/shell/dock.h"

#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QStyleOption>
#include <QStylePainter>
#include <QTabBar>

namespace wd::ui {
namespace {

/// The frame of a tab widget's page, without its top edge, which the tab bar draws.
class Page : public QWidget {
protected:
    void paintEvent(QPaintEvent*) override {
        QStyleOptionTabWidgetFrame frame;
        frame.initFrom(this);
        frame.rect.setTop(-4);
        QStylePainter(this).drawPrimitive(QStyle::PE_FrameTabWidget, frame);
    }
};

} // namespace

Dock::Dock(QWidget* panel, const QString& id, const QString& name, Area home, Presence presence, QWidget* parent)
    : QDockWidget(name, parent), m_panel(panel), m_name(name), m_home(home), m_presence(presence),
      m_ownTab(new QTabBar), m_notice(plainLabel(id + "Notice")) {
    setObjectName(id);
    setFeatures(NoDockWidgetFeatures);
    if (panel->accessibleName().isEmpty()) panel->setAccessibleName(name);

    auto* page = new Page;
    QVBoxLayout* layout = column(page);
    layout->setContentsMargins(2, 1, 2, 2);
    layout->setSpacing(0);
    layout->addWidget(panel, 1);
    layout->addWidget(m_notice);
    m_notice->setMargin(3);
    setTextColour(m_notice, theme().warning);
    setNotice({});
    // This replaces the minimum that the contents ask for, so that no panel pushes the window off a small screen.
    page->setMinimumSize(120, 30);
    setWidget(page);

    m_ownTab->setTabData(m_ownTab->addTab(name), reinterpret_cast<quintptr>(this));
    setTitleBarWidget(new QWidget);
    titleBarWidget()->setLayout(row({m_ownTab}));
    connect(this, &QWidget::windowTitleChanged, this, [this] { m_ownTab->setTabText(0, windowTitle()); });
    connect(this, &QDockWidget::visibilityChanged, panel, &QWidget::setVisible);
}

void Dock::setNotice(const QString& text) {
    m_notice->setText(text.isEmpty() ? text : "⚠ " + text);
    m_notice->setVisible(!text.isEmpty());
}

Dock* Dock::at(const QTabBar& bar, int index) {
    // QMainWindow keeps the address of each dock as the data of its tab.
    return reinterpret_cast<Dock*>(bar.tabData(index).value<quintptr>());
}

} // namespace wd::ui
