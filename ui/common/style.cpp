#include "ui/common/style.h"

#include "ui/common/metrics.h"
#include "ui/common/theme.h"

#include <QApplication>
#include <QMainWindow>
#include <QPainter>
#include <QStyleOption>
#include <QTabBar>
#include <QTableView>

#include <algorithm>

namespace wd::ui {
namespace {

constexpr const char* kProminentProperty = "isProminent";

int lineHeight() {
    return QFontMetrics(QApplication::font()).height();
}

/// A share of the text's colour, out of 255, which shows on any background of either theme.
QColor ink(int alpha) {
    return tint(QApplication::palette().color(QPalette::WindowText), alpha);
}

QColor lineColour() {
    return QApplication::palette().color(QPalette::Mid);
}

/// Other toolbars are rows of buttons inside something else.
bool isWindowsToolBar(const QWidget* widget) {
    return widget && qobject_cast<const QMainWindow*>(widget->parentWidget());
}

QRect bottomLineOf(const QRect& rect) {
    return {rect.left(), rect.bottom(), rect.width(), 1};
}

void drawRounded(QPainter& painter, const QRectF& rect, const QColor& fill, const QColor& outline, double radius = 3) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(outline);
    painter.setBrush(fill);
    painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter.restore();
}

bool hasKeyboardFocus(const QStyleOption& option) {
    return option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
}

bool isHovered(const QStyleOption& option) {
    return option.state.testFlags(QStyle::State_MouseOver | QStyle::State_Enabled);
}

void drawButton(const QStyleOption& option, QPainter& painter, bool isFlat) {
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(&option);
    const bool isDefault = button && button->features.testFlag(QStyleOptionButton::DefaultButton);
    const bool isOn = option.state.testFlag(QStyle::State_On);
    const QColor outline = hasKeyboardFocus(option) || isDefault ? theme().accent
                           : isFlat && !isOn                     ? QColor(Qt::transparent)
                                                                 : ink(70);
    if (!isFlat) drawRounded(painter, option.rect, option.palette.color(QPalette::Button), Qt::transparent);
    drawRounded(painter, option.rect,
                isOn ? tint(theme().accent)
                     : ink(option.state.testFlag(QStyle::State_Sunken) ? 40
                           : isHovered(option)                         ? 20
                                                                       : 0),
                outline);
}

void drawTab(const QStyleOption& option, QPainter& painter, const QWidget* bar) {
    const QRect rect = option.rect;
    if (!option.state.testFlag(QStyle::State_Selected)) {
        if (isHovered(option)) painter.fillRect(rect, ink(16));
        painter.fillRect(bottomLineOf(rect), lineColour());
        return;
    }
    painter.fillRect(rect, lineColour());
    painter.fillRect(rect.adjusted(rect.left() > 0 ? 1 : 0, 0, -1, 0), option.palette.base());
    const bool isProminent = bar && bar->property(kProminentProperty).toBool();
    painter.fillRect(QRect(rect.topLeft(), QSize(rect.width(), isProminent ? 2 : 1)),
                     isProminent ? theme().accent : lineColour());
}

/// The line between two docks is thin, and the room around it is there to be grabbed.
void drawSeparator(const QStyleOption& option, QPainter& painter) {
    const QRect rect = option.rect;
    const bool isUpright = rect.height() > rect.width();
    painter.fillRect(rect, isHovered(option) ? QBrush(theme().accent) : option.palette.window());
    if (isHovered(option)) return;
    painter.fillRect(QRect(rect.topLeft(), isUpright ? QSize(1, rect.height()) : QSize(rect.width(), 1)), lineColour());
    if (isUpright) painter.fillRect(QRect(rect.topRight(), QSize(1, rect.height())), lineColour());
}

} // namespace

void setTabsProminent(QTabBar& bar, bool isProminent) {
    bar.setProperty(kProminentProperty, isProminent);
    bar.update();
}

void Style::polish(QWidget* widget) {
    QProxyStyle::polish(widget);
    // Otherwise Tab walks through the cells, and never leaves the table.
    if (auto* table = qobject_cast<QTableView*>(widget)) table->setTabKeyNavigation(false);
    if (qobject_cast<QTabBar*>(widget)) widget->setAttribute(Qt::WA_Hover);
}

int Style::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
    switch (metric) {
    case PM_SmallIconSize:
    case PM_ButtonIconSize:
    case PM_IndicatorWidth:
    case PM_IndicatorHeight:
    case PM_ExclusiveIndicatorWidth:
    case PM_ExclusiveIndicatorHeight:
    case PM_TabCloseIndicatorWidth:
    case PM_TabCloseIndicatorHeight:
    case PM_TabBarIconSize: return lineHeight();
    case PM_ToolBarIconSize: return lineHeight() * 8 / 7;
    case PM_HeaderDefaultSectionSizeVertical: return lineHeight() * 3 / 2;
    case PM_TabBarTabVSpace: return lineHeight() * 3 / 4;
    case PM_TabBarTabHSpace: return lineHeight() * 4 / 3;
    case PM_TabBarTabOverlap:
    case PM_TabBarTabShiftVertical: return 0;
    case PM_ScrollBarExtent: return lineHeight() * 4 / 5;
    case PM_DockWidgetSeparatorExtent:
    case PM_SplitterWidth: return spacing::kTight;
    case PM_DockWidgetFrameWidth: return spacing::kTight;
    case PM_MenuBarVMargin: return spacing::kTight / 2;
    case PM_ToolBarItemMargin:
    case PM_ToolBarFrameWidth: return isWindowsToolBar(widget) ? QProxyStyle::pixelMetric(metric, option, widget) : 0;
    case PM_ToolBarItemSpacing: return spacing::kTight / 2;
    case PM_ToolBarSeparatorExtent: return spacing::kNormal + 1;
    default: return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int Style::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                     QStyleHintReturn* result) const {
    switch (hint) {
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText: return 0;
    case SH_Table_GridLineColor: return static_cast<int>(lineColour().rgba());
    default: return QProxyStyle::styleHint(hint, option, widget, result);
    }
}

QIcon Style::standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const {
    switch (which) {
    case SP_LineEditClearButton: return icon("dismiss", theme().dim);
    case SP_ToolBarHorizontalExtensionButton: return icon("more");
    case SP_MessageBoxWarning: return iconOf(Severity::Warning);
    case SP_MessageBoxCritical: return iconOf(Severity::Error);
    case SP_MessageBoxInformation:
    case SP_MessageBoxQuestion: return iconOf(Severity::Note);
    default: return QProxyStyle::standardIcon(which, option, widget);
    }
}

void Style::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                          const QWidget* widget) const {
    const QRect rect = option->rect;
    switch (element) {
    case PE_IndicatorTabClose:
        if (option->state.testFlag(State_Raised)) drawRounded(*painter, rect, ink(30), Qt::transparent);
        return icon("dismiss", theme().dim).paint(painter, rect);
    case PE_IndicatorCheckBox:
        // Fusion's own outline is lost on a dark background.
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        return drawRounded(*painter, rect, Qt::transparent, hasKeyboardFocus(*option) ? theme().accent : ink(110), 0);
    case PE_PanelButtonCommand: return drawButton(*option, *painter, false);
    case PE_PanelButtonTool: return drawButton(*option, *painter, option->state.testFlag(State_AutoRaise));
    case PE_FrameLineEdit:
        return drawRounded(*painter, rect, Qt::transparent,
                           option->state.testFlag(State_HasFocus) ? theme().accent : ink(70));
    case PE_Frame:
    case PE_FrameDockWidget:
        return drawRounded(*painter, rect, Qt::transparent, element == PE_Frame ? lineColour() : ink(120), 0);
    case PE_FrameTabBarBase: return painter->fillRect(bottomLineOf(widget ? widget->rect() : rect), lineColour());
    case PE_PanelStatusBar: return painter->fillRect(QRect(rect.topLeft(), QSize(rect.width(), 1)), lineColour());
    case PE_FrameStatusBarItem: return;
    case PE_IndicatorDockWidgetResizeHandle: return drawSeparator(*option, *painter);
    case PE_IndicatorToolBarSeparator:
        return painter->fillRect(
            QRect(rect.center().x(), rect.top() + spacing::kTight, 1, rect.height() - spacing::kNormal), lineColour());
    default: QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void Style::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                        const QWidget* widget) const {
    const QRect rect = option->rect;
    switch (element) {
    case CE_TabBarTabShape: return drawTab(*option, *painter, widget);
    case CE_Splitter: return drawSeparator(*option, *painter);
    case CE_ToolBar:
        if (isWindowsToolBar(widget)) painter->fillRect(bottomLineOf(rect), lineColour());
        return;
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
        painter->fillRect(rect, option->palette.alternateBase());
        painter->fillRect(bottomLineOf(rect), lineColour());
        if (element == CE_HeaderSection) painter->fillRect(QRect(rect.topRight(), rect.bottomRight()), lineColour());
        return;
    default: QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void Style::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                               const QWidget* widget) const {
    if (control != CC_ScrollBar) return QProxyStyle::drawComplexControl(control, option, painter, widget);
    painter->fillRect(option->rect, QApplication::palette().base());
    const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
    if (!bar || bar->minimum == bar->maximum) return;
    const QRectF slider = subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2);
    drawRounded(*painter, slider, ink(isHovered(*option) ? 130 : 75), Qt::transparent,
                std::min(slider.width(), slider.height()) / 2);
}

/// A scroll bar has no arrows.
QRect Style::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                            const QWidget* widget) const {
    const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
    if (control != CC_ScrollBar || !bar) return QProxyStyle::subControlRect(control, option, part, widget);
    if (part == SC_ScrollBarAddLine || part == SC_ScrollBarSubLine) return {};
    // The bar is laid out as if it were longer by its two arrows.
    const int arrow = pixelMetric(PM_ScrollBarExtent, option, widget);
    const QPoint shift = bar->orientation == Qt::Horizontal ? QPoint(arrow, 0) : QPoint(0, arrow);
    QStyleOptionSlider longer = *bar;
    longer.rect.setBottomRight(longer.rect.bottomRight() + 2 * shift);
    return QProxyStyle::subControlRect(control, &longer, part, widget).translated(-shift);
}

} // namespace wd::ui
