#pragma once

#include "player/player.h"
#include "project/project.h"
#include "ui/buffers/buffer_selection.h"
#include "ui/buffers/compact_controls.h"
#include "ui/common/widgets.h"

namespace wd::ui {

/// Lets the user choose what a buffer is compared with and within which tolerance, and shows the result.
/// A comparison with an expectation has no tolerance of its own: it uses and edits the expectation's.
class ComparisonBar : public QWidget {
    Q_OBJECT
public:
    explicit ComparisonBar(const RunBuffers& run);

    /// Returns the list of comparisons. The owner places it, because this bar is hidden until one is chosen.
    QComboBox* list() const { return m_list; }
    void showBuffer(const PlannedBuffer& buffer);
    void chooseStage(Stage stage);
    /// Chooses the unmet expectation whose worst value is at this offset.
    void chooseUnmet(std::uint64_t offsetBytes);
    /// Turns the selection into the chosen difference, if there is one. Raises if a tolerance is not a number.
    void applyTo(BufferSelection& selection) const;
    void showDifference(const Result<Difference>& difference);
    void clearDifference() { m_result->clear(); }

signals:
    void changed();
    void valueChosen(quint64 value);
    void projectEdited(const std::function<void(wd::Project&)>& edit);

private:
    struct Entry {
        BufferRef other;
        std::optional<std::size_t> expectation; ///< This is an index into RunBuffers::expectations.
    };

    std::optional<std::size_t> chosenExpectation() const;
    const Difference* verdictOf(std::optional<std::size_t> expectation) const;
    void choose(std::ptrdiff_t entry);
    void followList();
    void showTolerance();
    void editTolerance(std::size_t field);
    void askForExpectation(bool isFile);

    const RunBuffers& m_run;
    PlannedBuffer m_buffer;
    QComboBox* m_list = compactList("against", tr("Show how it differs from something"));
    std::vector<Entry> m_entries; ///< These belong to the list's first entries.
    std::array<QLineEdit*, 3> m_tolerances{compactField("absolute", tr("abs"), tr("Absolute tolerance")),
                                           compactField("relative", tr("rel"), tr("Relative tolerance")),
                                           compactField("ulps", tr("ULP"), tr("Tolerance in units of the last place"))};
    QLabel* m_result = plainLabel("difference");
    QToolButton* m_worst = toolButton("worst", "bug", tr("Worst"), tr("Go to the cell that is furthest off"));
    std::uint64_t m_worstIndex = 0;
    std::array<QString, 3> m_ownTolerance; ///< Every comparison that is not an expectation's uses this tolerance.
    /// The user has added an expectation at this place among the buffer's, and the next run will bring it.
    std::optional<std::size_t> m_awaitedPlace;
};

} // namespace wd::ui
