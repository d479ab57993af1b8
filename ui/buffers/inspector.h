#pragma once

#include "buffers/colour_map.h"
#include "ui/buffers/buffer_selection.h"
#include "ui/controllers/run_controller.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QLabel;
class QLineEdit;
class QMenu;
class QStackedWidget;
class QToolButton;

namespace wd::ui {

class BufferTable;
class ImageView;
class PlotView;

/// A map that lies over the picture of a buffer. It is a buffer in the worker too, with a value for each cell or
/// for each value of the target. Zero is clear, or among names NaN.
struct Overlay {
    BufferId target = 0;
    PlannedBuffer map;          ///< Its label names it.
    bool isCategorical = false; ///< Its numbers are names, such as those of blocks.
};

/// All that there is to look at.
struct Inspected {
    std::vector<PlannedBuffer> buffers;
    std::vector<PlannedExpectation> expectations;
    std::optional<Overlay> overlay;
    bool hasOutputs = false;
};

/// One buffer as a table, an image, a line or a histogram: its own values, or how they differ from another's.
class Inspector : public QWidget {
    Q_OBJECT
public:
    enum Form : std::uint8_t { TableForm, ImageForm, LineForm, HistogramForm };

    /// `inspected` must outlive it. `corner` goes at the end of its first row.
    Inspector(RunController& runs, const Inspected& inspected, QWidget* corner = nullptr, QWidget* parent = nullptr);

    /// Lists the buffers again. It stays with the one of the same name, in the same place, or else takes `preferred`.
    void showBuffers(std::optional<BufferId> preferred);
    /// Fetches all that it shows again.
    void refresh();
    void choose(BufferId id, Stage stage = Stage::Output);
    void setForm(Form form);
    Form form() const;
    /// With another stage of the buffer, or with none for what is expected of it.
    void compareWith(std::optional<Stage> stage);
    /// Turns to the slice that holds it.
    void showValue(std::uint64_t value);
    const PlannedBuffer* buffer() const;
    ImageView& image() { return *m_image; }

signals:
    /// For the cell at this offset. The receiver may add to the menu.
    void menuOpening(QMenu& menu, const wd::PlannedBuffer& buffer, quint64 offsetBytes);
    /// The receiver changes the project and runs it.
    void projectEdited(const std::function<void(wd::Project&)>& edit);

private:
    // In inspector_controls.cpp.
    void layOut(QWidget* corner);
    QToolButton* createFindButton();
    void connectControls();
    void showControls();
    void showMenu(const QPoint& globalPoint);
    void askToSave();
    void askForExpectation(bool isFile);

    void adoptBuffer();
    void listComparisons();
    void chooseComparison();
    const PlannedExpectation* expectation() const;
    Slice slice() const;
    Result<BufferSelection> selectionFor(Folding folding) const;
    void summarize();
    void showColours();
    void showOverlay(const BufferSelection& picture);
    void goToIndex();
    void findNext(Sought sought);
    void typeValue(std::uint64_t value, const QString& text);
    void note(const QString& text, bool isProblem = false);

    RunController& m_runs;
    const Inspected& m_inspected;
    QComboBox* m_buffer;
    QComboBox* m_stage;
    QComboBox* m_form;
    QComboBox* m_against;
    QLineEdit* m_shape;
    QLineEdit* m_slice;
    QLineEdit* m_goTo;
    QComboBox* m_notation;
    QComboBox* m_channel;
    QComboBox* m_colours;
    QLineEdit* m_range;
    QWidget* m_differenceRow;
    std::array<QLineEdit*, 3> m_tolerances;
    QLabel* m_differenceText;
    QToolButton* m_worst;
    QStackedWidget* m_views;
    BufferTable* m_table;
    ImageView* m_image;
    PlotView* m_plot;
    QLabel* m_statisticsText;
    QLabel* m_note;
    QHBoxLayout* m_lastRow = nullptr;

    std::string m_label; ///< Of the buffer whose settings the controls hold.
    BufferInfo m_info;
    BufferSelection m_picture; ///< What the image and the plots show.
    Statistics m_statistics;
    std::optional<Difference> m_difference;
    std::optional<std::uint64_t> m_current; ///< The value last chosen or found.
    Sought m_sought = Sought::Difference;
    bool m_wantsExpected = false;
    std::uint64_t m_revision = 0;
};

} // namespace wd::ui
