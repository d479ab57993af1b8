// The half of Inspector that makes its controls, menus and dialogs.

#include "ui/buffers/buffer_table.h"
#include "ui/buffers/image_view.h"
#include "ui/buffers/inspector.h"
#include "ui/buffers/plot_view.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QComboBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QLineEdit>
#include <QMenu>
#include <QStackedWidget>

namespace wd::ui {
namespace {

QComboBox* choiceOf(const QString& objectName, const QString& tip, const QStringList& items = {}) {
    auto* box = new QComboBox;
    box->setObjectName(objectName);
    box->setAccessibleName(tip);
    box->setToolTip(tip);
    box->addItems(items);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    return box;
}

/// It may be squeezed below its text, so that two inspectors fit side by side.
QLineEdit* fieldOf(const QString& objectName, const QString& placeholder, const QString& tip) {
    auto* edit = new QLineEdit;
    edit->setObjectName(objectName);
    edit->setPlaceholderText(placeholder);
    edit->setAccessibleName(tip);
    edit->setToolTip(tip);
    edit->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    edit->setMinimumWidth(5 * edit->fontMetrics().averageCharWidth());
    return edit;
}

} // namespace

Inspector::Inspector(RunController& runs, const Inspected& inspected, QWidget* corner, QWidget* parent)
    : QWidget(parent), m_runs(runs), m_inspected(inspected), m_buffer(choiceOf("buffer", tr("Buffer"))),
      m_stage(choiceOf("stage", tr("Before or after the run. Cells can be typed in before it."),
                       {tr("Before"), tr("After")})),
      m_form(choiceOf("form", tr("View"), {tr("Table"), tr("Image"), tr("Line"), tr("Histogram")})),
      m_against(choiceOf("against", tr("Show how it differs from something"))),
      m_shape(fieldOf("viewShape", {}, tr("Shape: see it as 64, 48. One size may be -1."))),
      m_slice(fieldOf("slice", {}, tr("Slice, as in NumPy: 3, :, 10:20"))),
      m_goTo(fieldOf("goTo", tr("Go to index"), tr("Go to an index: 1000, or 2, 17"))),
      m_notation(choiceOf("notation", tr("Notation"), {tr("Decimal"), tr("Hex"), tr("Bits")})),
      m_channel(choiceOf("channel", tr("Channel or field"))),
      m_colours(choiceOf("colours", tr("Colour map"),
                         {tr("Sea"), tr("Heat"), tr("Grey"), tr("Diverging"), tr("Categories")})),
      m_range(fieldOf("range", tr("Auto range"), tr("A fixed range: 0, 1.5"))), m_differenceRow(new QWidget),
      m_tolerances{fieldOf("absolute", tr("abs"), tr("Absolute tolerance")),
                   fieldOf("relative", tr("rel"), tr("Relative tolerance")),
                   fieldOf("ulps", tr("ULP"), tr("Tolerance in units of the last place"))},
      m_differenceText(plainLabel("difference")),
      m_worst(toolButton("worst", "bug", tr("Worst"), tr("Go to the cell that is furthest off"))),
      m_views(new QStackedWidget), m_table(new BufferTable(runs)), m_image(new ImageView(runs)),
      m_plot(new PlotView(runs)), m_statisticsText(plainLabel("statistics")), m_note(plainLabel("inspectorNote")) {
    m_stage->setEnabled(false);
    layOut(corner);
    connectControls();
}

void Inspector::layOut(QWidget* corner) {
    for (QWidget* view : std::initializer_list<QWidget*>{m_table, m_image, m_plot}) m_views->addWidget(view);
    QToolButton* save =
        toolButton("saveBuffer", "save", {}, tr("Save the buffer as .npy, CSV, .mat, an image or raw bytes"));
    connect(save, &QToolButton::clicked, this, &Inspector::askToSave);
    QHBoxLayout* what = row({m_buffer, m_stage, m_form, m_against, save}, m_buffer);
    if (corner) what->addWidget(corner);
    QHBoxLayout* how = row({m_shape, m_slice, m_notation, m_channel, m_colours, m_range, m_goTo, createFindButton()});
    QHBoxLayout* difference = row({m_tolerances[0], m_tolerances[1], m_tolerances[2], m_differenceText, m_worst});
    difference->setStretchFactor(m_differenceText, 7);
    for (QLineEdit* tolerance : m_tolerances) difference->setStretchFactor(tolerance, 1);
    for (QLineEdit* edit : {m_shape, m_slice, m_range, m_goTo}) how->setStretchFactor(edit, 1);
    for (const auto& [box, share] : {std::pair(m_buffer, 3), std::pair(m_against, 2)}) {
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        what->setStretchFactor(box, share);
    }
    m_differenceRow->setLayout(difference);
    m_note->setAlignment(Qt::AlignRight);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addLayout(what);
    layout->addLayout(how);
    layout->addWidget(m_differenceRow);
    layout->addWidget(m_views, 1);
    m_lastRow = row({m_statisticsText, m_note});
    layout->addLayout(m_lastRow);
}

QToolButton* Inspector::createFindButton() {
    QToolButton* button = toolButton("find", "search", {}, tr("Find the next NaN, infinity or changed cell"));
    auto* menu = new QMenu(button);
    menu->addAction(tr("Next &NaN"), this, [this] { findNext(Sought::NaN); })->setObjectName("findNaN");
    menu->addAction(tr("Next &Infinity"), this, [this] { findNext(Sought::Infinity); })->setObjectName("findInfinity");
    menu->addAction(tr("Next &Changed or Differing Cell"), this, [this] { findNext(Sought::Difference); })
        ->setObjectName("findChanged");
    menu->addSeparator();
    QAction* again = menu->addAction(tr("Find &Again"), QKeySequence("Ctrl+."), this, [this] { findNext(m_sought); });
    again->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    addAction(again);
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

void Inspector::connectControls() {
    connect(m_buffer, &QComboBox::activated, this, &Inspector::adoptBuffer);
    connect(m_against, &QComboBox::activated, this, &Inspector::chooseComparison);
    for (const QComboBox* box : {m_stage, m_form, m_channel})
        connect(box, &QComboBox::activated, this, &Inspector::refresh);
    for (const QLineEdit* edit : {m_shape, m_slice, m_tolerances[0], m_tolerances[1], m_tolerances[2]})
        connect(edit, &QLineEdit::textEdited, this, &Inspector::refresh);
    connect(m_colours, &QComboBox::activated, this, &Inspector::showColours);
    connect(m_range, &QLineEdit::textEdited, this, [this] {
        note({});
        showColours();
    });
    connect(m_notation, &QComboBox::activated, this,
            [this](int notation) { m_table->setNotation(static_cast<Notation>(notation)); });
    connect(m_goTo, &QLineEdit::returnPressed, this, &Inspector::goToIndex);
    connect(m_worst, &QToolButton::clicked, this, [this] {
        if (m_difference) showValue(m_difference->worstIndex);
    });

    const auto remember = [this](quint64 value) { m_current = value; };
    connect(m_table, &BufferTable::valueChosen, this, remember);
    connect(m_image, &ImageView::valueChosen, this, remember);
    connect(m_table, &BufferTable::menuRequested, this, &Inspector::showMenu);
    connect(m_image, &ImageView::menuRequested, this, &Inspector::showMenu);
    connect(m_table, &BufferTable::noted, this, [this](const QString& text) { note(text); });
    connect(m_image, &ImageView::pointed, this, [this](const QString& text) { note(text); });
    connect(&m_table->model(), &BufferModel::valueTyped, this, &Inspector::typeValue);
}

void Inspector::showControls() {
    const bool isDifference = m_against->currentIndex() > 0;
    m_views->setCurrentIndex(std::min<int>(form(), LineForm));
    m_notation->setVisible(form() == TableForm);
    m_channel->setVisible(form() != TableForm && m_channel->count() > 1);
    m_colours->setVisible(form() == ImageForm && !isDifference && m_picture.plane.channels.size == 1);
    m_range->setVisible(form() != TableForm);
    m_differenceRow->setVisible(isDifference);
}

void Inspector::showMenu(const QPoint& globalPoint) {
    if (!buffer()) return;
    auto* menu = new QMenu(this);
    menu->setObjectName("cellMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (form() == TableForm) menu->addAction(icon("copy"), tr("&Copy"), m_table, &BufferTable::copy);
    if (form() == ImageForm) menu->addAction(tr("&Fit the Picture"), this, [this] { m_image->setCamera({}); });
    if (m_current && *m_current < m_info.valueCount()) {
        const auto offer = [&](const QString& text, Form other) {
            if (form() != other)
                menu->addAction(text, this, [this, other, value = *m_current] {
                    setForm(other);
                    showValue(value);
                });
        };
        offer(tr("Show in the &Table"), TableForm);
        offer(tr("Show in the &Image"), ImageForm);
        offer(tr("&Plot This Row"), LineForm);
        emit menuOpening(*menu, *buffer(), m_info.offsetOf(*m_current));
    }
    menu->popup(globalPoint);
}

void Inspector::askToSave() {
    if (!buffer()) return;
    auto* dialog = new QFileDialog(this, tr("Save Buffer"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    const QString hdf5 = tr("MATLAB v7.3 (*.mat)");
    dialog->setNameFilters({tr("NumPy (*.npy)"), tr("CSV (*.csv)"), tr("MATLAB (*.mat)"), hdf5, tr("PNG (*.png)"),
                            tr("JPEG (*.jpg)"), tr("Raw bytes (*.bin)")});
    dialog->setDefaultSuffix("npy");
    dialog->selectFile(toQt(m_label) + ".npy");
    connect(dialog, &QFileDialog::filterSelected, dialog,
            [dialog](const QString& filter) { dialog->setDefaultSuffix(filter.section('.', -1).chopped(1)); });
    connect(dialog, &QFileDialog::fileSelected, this, [this, dialog, hdf5](const QString& path) {
        if (!buffer()) return;
        const bool isAsked = m_runs.inspect(
            this,
            [saved = *buffer(), stage = m_picture.of.buffer.stage, file = path.toStdString(),
             version = dialog->selectedNameFilter() == hdf5 ? MatVersion::V73 : MatVersion::V5](Player& session) {
                return session.save(saved, stage, file, version);
            },
            [this, path](const Result<void>& outcome) {
                if (!outcome) return showProblem(this, outcome.error());
                note(tr("Saved %1.").arg(path));
            });
        if (!isAsked)
            showProblem(this,
                        error(Code::FileUnwritable, "The buffer was not saved: this run's data is no longer held.",
                              "Save it after a run has finished."));
    });
    dialog->open();
}

void Inspector::askForExpectation(bool isFile) {
    const auto expect = [this, isFile, name = m_label](const QString& text) {
        m_wantsExpected = true;
        const auto typed = [&](std::size_t i) { return m_tolerances.at(i)->text().trimmed().toStdString(); };
        emit projectEdited([&](Project& project) {
            const std::string path = text.toStdString();
            Contents contents{.source = Contents::Source::Value, .text = path};
            if (isFile)
                contents = {
                    .source = Contents::Source::File, .text = project.ownPath(path), .converts = isImageFile(path)};
            const auto known = std::ranges::find(project.expectations, name, &Expectation::buffer);
            (known == project.expectations.end() ? project.expectations.emplace_back()
                                                 : *known) = {name, "", contents, typed(0), typed(1), typed(2)};
        });
    };
    if (isFile)
        return askFilesToOpen(this, tr("What %1 Should Hold").arg(toQt(m_label)),
                              tr("Data (*.npy *.csv *.tsv *.txt *.mat *.png *.jpg *.jpeg *.bin *.raw);;All files (*)"),
                              expect);
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("What %1 Should Hold").arg(toQt(m_label)));
    dialog->setLabelText(
        tr("An expression of the index (i, x, y, z), the constants and the inputs, such as a * x[i] + y[i]"));
    connect(dialog, &QInputDialog::textValueSelected, this, expect);
    dialog->open();
}

} // namespace wd::ui
