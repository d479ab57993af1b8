#pragma once

#include "ui/buffers/buffer_selection.h"
#include "ui/controllers/run_controller.h"

#include <QWidget>

class QCustomPlot;

namespace wd::ui {

/// One row of a plane as a line for each channel, or the whole plane as a histogram. The wheel zooms and the mouse
/// drags; what comes into sight is fetched again, with the least and the greatest value for each pixel.
class PlotView : public QWidget {
    Q_OBJECT
public:
    enum class Kind : std::uint8_t { Line, Histogram };

    explicit PlotView(RunController& runs, QWidget* parent = nullptr);

    /// `low` and `high` bound the values.
    void setSelection(const BufferSelection& selection, Kind kind, std::uint64_t row, double low, double high);
    /// The x and y of the first line or of the bars; empty until they have come.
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
    /// False where the answer is of an older subject.
    bool finishFetch(std::uint64_t revision);

    RunController& m_runs;
    QCustomPlot* m_plot = nullptr; ///< Made when it is first shown.
    BufferSelection m_selection;
    Kind m_kind = Kind::Line;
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
