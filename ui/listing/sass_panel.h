#pragma once

#include "compiler/service/editor_requests.h"
#include "ui/listing/listing_view.h"

#include <QLabel>

namespace wd::ui {

/// The machine code that ptxas makes of the PTX.
class SassPanel : public QWidget {
    Q_OBJECT
public:
    explicit SassPanel(QWidget* parent = nullptr);

    ListingView* view() const { return m_view; }
    /// The code shown so far stays, marked as out of date.
    void showWaiting(const QString& reason);
    void showCode(const MachineCode& code);

signals:
    void shown();

protected:
    void showEvent(QShowEvent*) override { emit shown(); }

private:
    void showHint(const QString& text);

    QLabel* m_origin;
    QLabel* m_hint;
    ListingView* m_view;
};

} // namespace wd::ui
