#pragma once

#include <QWidget>

#include <optional>
#include <vector>

class QCustomPlot;

namespace wd::ui {

struct Chart {
    struct Series {
        enum class Look : std::uint8_t { Line, Trace, Dots, Crosses, Ring }; // A trace is a faint line with no dots.

        QString name; ///< A series without a name is left out of the legend.
        Look look = Look::Line;
        int colour = 0; ///< This is an index for seriesColour().
        std::vector<QPointF> points;
    };

    QString xLabel;
    QString yLabel;
    std::vector<Series> series;
    bool isLogarithmic = false;   ///< It applies to both axes. Otherwise y starts at 0.
    std::optional<double> yLimit; ///< The axis ends here.
    std::optional<double> rule;   ///< A dashed line marks this level.
};

/// A few series of points, with axes that fit them.
class ChartView : public QWidget {
    Q_OBJECT
public:
    explicit ChartView(const QString& name, QWidget* parent = nullptr);

    void setChart(Chart chart);
    const Chart& chart() const { return m_chart; }

signals:
    void pointChosen(int series, int index);

private:
    void draw();

    QCustomPlot* m_plot;
    Chart m_chart;
};

} // namespace wd::ui
