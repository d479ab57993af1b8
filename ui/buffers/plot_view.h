#pragma once

#include "ui/buffers/buffer_selection.h"
#include "ui/session/run_controller.h"

#include <QWidget>

class QCustomPlot;

namespace wd::ui {

/// Plots one row of a plane as a line for each channel, or the whole plane as a histogram. After a zoom or a drag it
/// fetches the visible part again, with the least and the greatest value for each pixel.
class PlotView : public QWidget {
    Q_OBJECT
public:
    explicit PlotView(RunController& runs, QWidget* parent = nullptr);

    /// `low` and `high` bound the values.
    void setSelection(const BufferSelection& selection, BufferForm form, std::uint64_t row, double low, double high);
    /// Returns the points of the first line or of the bars. The list is empty until they have been fetched.
    const QList<QPointF>& points() const { return m_points; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void createPlot();
    void applyColours();
    void showAll();
    void fetch();
    void fetchLine();
    void fetchHistogram();
    /// Returns false if the answer belongs to an older selection.
    bool finishFetch(std::uint64_t revision);

    RunController& m_runs;
    QCustomPlot* m_plot = nullptr; ///< The plot is created when the view is first shown.
    BufferSelection m_selection;
    BufferForm m_form = LineForm;
    std::uint64_t m_row = 0;
    double m_low = 0;
    double m_high = 1;
    QList<QPointF> m_points;
    std::uint64_t m_revision = 0;
    bool m_isZoomed = false;
    bool m_isFetching = false;
    bool m_isOutdated = false;
};

} // namespace wd::ui
