#pragma once

#include "ui/listing/listing_view.h"
#include "workbench/workspace.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace wd::ui {

/// The PTX side: a fresh compile, a pinned one or a file, with the compiler and target that made it.
class PtxPanel : public QWidget {
    Q_OBJECT
public:
    explicit PtxPanel(QWidget* parent = nullptr);

    ListingView* view() const { return m_view; }
    /// Adds a button beside the panel's own.
    void addTool(QWidget* button);
    void showBuild(const Build& build, const Workspace& workspace);

signals:
    void pinRequested();
    void releaseRequested();
    void openRequested();
    void editRequested();

private:
    QLabel* m_origin;
    QToolButton* m_pin;
    QToolButton* m_edit;
    ListingView* m_view;
    QHBoxLayout* m_tools;
    QString m_lastGood;
};

} // namespace wd::ui
