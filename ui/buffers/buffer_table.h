#pragma once

#include "ui/buffers/buffer_model.h"

#include <QWidget>

class QScrollBar;
class QTableView;

namespace wd::ui {

/// Shows a BufferModel, with scroll bars that cover the whole plane and not only the model's window.
class BufferTable : public QWidget {
    Q_OBJECT
public:
    explicit BufferTable(RunController& runs, QWidget* parent = nullptr);

    BufferModel& model() { return *m_model; }
    void setSelection(const BufferSelection& selection);
    void setNotation(Notation notation);
    /// Makes the value's cell current, if the plane contains it.
    void showValue(std::uint64_t value);

public slots:
    /// Puts the selection on the clipboard as a spreadsheet takes it.
    void copy();

signals:
    void valueChosen(quint64 value);
    void menuRequested(const QPoint& globalPoint);
    void noted(const QString& text);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QScrollBar* innerBar(Qt::Orientation orientation) const;
    void linkBars(QScrollBar* outer);
    void followInnerBar(QScrollBar* outer);
    void followWindow(Qt::Orientation orientation, qint64 sections);
    void sizeCells();

    RunController& m_runs;
    BufferModel* m_model;
    QTableView* m_view;
    std::array<QScrollBar*, 2> m_bars;
    bool m_isMoving = false;
};

} // namespace wd::ui
