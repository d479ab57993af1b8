#pragma once

#include "project/project.h"
#include "ui/buffers/buffer_selection.h"
#include "ui/buffers/compact_controls.h"
#include "ui/common/widgets.h"

namespace wd::ui {

/// Lets the user choose what a buffer is compared with and within which tolerance, and shows the result.
class ComparisonBar : public QWidget {
    Q_OBJECT
public:
    explicit ComparisonBar(const RunBuffers& run);

    /// Returns the list of comparisons. The owner places it, because this bar is hidden until one is chosen.
    QComboBox* list() const { return m_list; }
    void showBuffer(const PlannedBuffer& buffer);
    /// Chooses another stage of the buffer or, without a stage, the buffer's expectation.
    void choose(std::optional<Stage> stage);
    /// Turns the selection into the chosen difference, if there is one. Raises if a tolerance is not a number.
    void applyTo(BufferSelection& selection) const;
    void showDifference(const Result<Difference>& difference);

signals:
    void changed();
    void valueChosen(quint64 value);
    void projectEdited(const std::function<void(wd::Project&)>& edit);

private:
    const PlannedExpectation* expectation() const;
    void followList();
    void askForExpectation(bool isFile);

    const RunBuffers& m_run;
    PlannedBuffer m_buffer;
    QComboBox* m_list = compactList("against", tr("Show how it differs from something"));
    std::vector<BufferRef> m_others; ///< These belong to the list's first entries.
    std::array<QLineEdit*, 3> m_tolerances{compactField("absolute", tr("abs"), tr("Absolute tolerance")),
                                           compactField("relative", tr("rel"), tr("Relative tolerance")),
                                           compactField("ulps", tr("ULP"), tr("Tolerance in units of the last place"))};
    QLabel* m_result = plainLabel("difference");
    QToolButton* m_worst = toolButton("worst", "bug", tr("Worst"), tr("Go to the cell that is furthest off"));
    std::uint64_t m_worstIndex = 0;
    bool m_awaitsExpectation = false;
};

} // namespace wd::ui
