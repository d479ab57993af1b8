#include "ui/buffers/comparison_bar.h"

#include "formats/data_file.h"
#include "project/launch_form.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/shell/data_file_dialog.h"

#include <QInputDialog>

#include <cmath>

namespace wd::ui {
namespace {

/// Raises if the field holds no tolerance.
double toleranceIn(const QLineEdit* edit) {
    const double number = edit->text().trimmed().isEmpty() ? 0 : numberIn(edit->text());
    if (number < 0 || !qIsFinite(number))
        wd::raise(Code::ArgRange, fmt::format("\"{}\" is not a tolerance.", edit->text().toStdString()),
                  "Give a number such as 1e-6.");
    return number;
}

/// Finds the expectation that compares these two buffers, in either direction.
std::optional<std::size_t> expectationBetween(std::span<const PlannedExpectation> all, BufferId one, BufferId other) {
    for (std::size_t i = 0; i < all.size(); ++i)
        if (std::minmax(all[i].buffer, all[i].expected) == std::minmax(one, other)) return i;
    return std::nullopt;
}

double wholeUlps(double ulps) {
    return std::min(std::floor(ulps), 1e15);
}

} // namespace

ComparisonBar::ComparisonBar(const RunBuffers& run) : m_run(run) {
    QHBoxLayout* layout = row({m_tolerances[0], m_tolerances[1], m_tolerances[2], m_result, m_worst});
    layout->setStretchFactor(m_result, 7);
    setLayout(layout);
    for (std::size_t i = 0; i < m_tolerances.size(); ++i) {
        layout->setStretchFactor(m_tolerances[i], 1);
        connect(m_tolerances[i], &QLineEdit::editingFinished, this, [this, i] { editTolerance(i); });
        connect(m_tolerances[i], &QLineEdit::textEdited, this, [this, i](const QString& text) {
            if (chosenExpectation()) return;
            m_ownTolerance[i] = text;
            emit changed();
        });
    }
    connect(m_list, &QComboBox::activated, this, &ComparisonBar::followList);
    connect(m_list, &QComboBox::currentIndexChanged, this, [this](int index) { setVisible(index > 0); });
    connect(m_worst, &QToolButton::clicked, this, [this] { emit valueChosen(m_worstIndex); });
}

std::optional<std::size_t> ComparisonBar::chosenExpectation() const {
    const auto entry = static_cast<std::size_t>(m_list->currentIndex());
    return entry < m_entries.size() ? m_entries[entry].expectation : std::nullopt;
}

/// Returns what the run found for this expectation, or null if it was not checked.
const Difference* ComparisonBar::verdictOf(std::optional<std::size_t> expectation) const {
    return expectation && *expectation < m_run.differences.size() ? &m_run.differences[*expectation] : nullptr;
}

void ComparisonBar::showBuffer(const PlannedBuffer& buffer) {
    const bool isSameBuffer = std::exchange(m_buffer, buffer).label == buffer.label;
    const QString chosen = m_list->currentText();
    m_list->clear();
    m_entries.clear();
    const auto add = [&](const QString& text, BufferRef other, std::optional<std::size_t> expectation = {}) {
        m_list->addItem(text);
        m_entries.push_back({other, expectation});
    };
    add(tr("Difference…"), {buffer.id});
    for (std::size_t i = 0; i < m_run.expectations.size(); ++i)
        if (m_run.expectations[i].buffer == buffer.id)
            add(m_entries.size() == 1 ? tr("vs expected") : tr("vs expected (%1)").arg(m_entries.size()),
                {m_run.expectations[i].expected}, i);
    const std::size_t expectationCount = m_entries.size() - 1;
    add(tr("vs input"), {buffer.id, Stage::Input});
    add(tr("vs previous run"), {buffer.id, Stage::Previous});
    add(tr("vs other device"), {buffer.id, Stage::OtherDevice});
    for (const PlannedBuffer& other : m_run.buffers)
        if (other.id != buffer.id && other.role != PlannedBuffer::Role::Expected &&
            other.info.valueCount() == buffer.info.valueCount())
            add(tr("vs buffer %1").arg(toQt(other.label)), {other.id},
                expectationBetween(m_run.expectations, buffer.id, other.id));
    if (buffer.role != PlannedBuffer::Role::Expected) m_list->addItems({tr("vs a file…"), tr("vs an expression…")});
    m_list->setCurrentIndex(std::max(0, m_list->findText(chosen)));
    if (const std::size_t place = m_awaitedPlace.value_or(SIZE_MAX); isSameBuffer && place < expectationCount) {
        m_list->setCurrentIndex(static_cast<int>(1 + place));
        m_awaitedPlace.reset();
    }
    // A run that ends while the user types a tolerance must not erase it.
    if (!isSameBuffer || std::ranges::none_of(m_tolerances, &QLineEdit::isModified)) showTolerance();
    // The mark of an earlier run must not outlast that run, even if the views cannot be refreshed.
    if (const Difference* verdict = verdictOf(chosenExpectation()))
        showDifference(*verdict);
    else if (m_result->text().startsWith("✓"))
        m_result->clear();
}

void ComparisonBar::chooseStage(Stage stage) {
    choose(std::ranges::find(m_entries, stage, [](const Entry& entry) { return entry.other.stage; }) -
           m_entries.begin());
}

void ComparisonBar::chooseUnmet(std::uint64_t offsetBytes) {
    const auto isMeant = [&](const Entry& entry) {
        const Difference* verdict = verdictOf(entry.expectation);
        return verdict && verdict->differingCount > 0 && m_buffer.info.offsetOf(verdict->worstIndex) == offsetBytes;
    };
    choose(std::ranges::find_if(m_entries, isMeant) - m_entries.begin());
}

void ComparisonBar::choose(std::ptrdiff_t entry) {
    if (entry == std::ssize(m_entries)) return;
    m_list->setCurrentIndex(static_cast<int>(entry));
    followList();
}

void ComparisonBar::followList() {
    if (const int entry = m_list->currentIndex(); entry >= std::ssize(m_entries)) {
        m_list->setCurrentIndex(0);
        askForExpectation(entry == std::ssize(m_entries));
    }
    showTolerance();
    emit changed();
}

void ComparisonBar::showTolerance() {
    std::array<QString, 3> texts = m_ownTolerance;
    if (const std::optional<std::size_t> index = chosenExpectation()) {
        const auto [absolute, relative, ulps] = m_run.expectations[*index].tolerance;
        texts = {toQt(toleranceText(absolute)), toQt(toleranceText(relative)),
                 toQt(toleranceText(static_cast<double>(ulps)))};
    }
    for (std::size_t i = 0; i < texts.size(); ++i) m_tolerances[i]->setText(texts[i]);
}

/// Only the edited amount is written, because the project may give the others as expressions.
void ComparisonBar::editTolerance(std::size_t field) {
    QLineEdit* edit = m_tolerances.at(field);
    const bool isModified = edit->isModified();
    edit->setModified(false);
    const std::optional<std::size_t> index = chosenExpectation();
    if (!isModified || !index) return;
    const Result<double> amount = attempt([&] { return toleranceIn(edit); });
    if (!amount) return emit changed();
    const BufferId id = m_run.expectations[*index].buffer;
    const std::ptrdiff_t place =
        std::ranges::count(std::span(m_run.expectations).first(*index), id, &PlannedExpectation::buffer);
    const auto member = std::array{&Expectation::absolute, &Expectation::relative, &Expectation::ulps}.at(field);
    emit projectEdited([=, label = m_run.buffers.at(id).label](Project& project) {
        if (Expectation* expectation = findExpectation(project, label, static_cast<std::size_t>(place)))
            expectation->*member = toleranceText(member == &Expectation::ulps ? wholeUlps(*amount) : *amount);
    });
}

void ComparisonBar::applyTo(BufferSelection& selection) const {
    selection.isDifference = m_list->currentIndex() > 0;
    if (!selection.isDifference) return;
    selection.of.other = m_entries.at(static_cast<std::size_t>(m_list->currentIndex())).other;
    selection.of.tolerance = {toleranceIn(m_tolerances[0]), toleranceIn(m_tolerances[1]),
                              static_cast<std::uint64_t>(wholeUlps(toleranceIn(m_tolerances[2])))};
    if (const std::optional<std::size_t> index = chosenExpectation())
        selection.of.tolerance = m_run.expectations[*index].tolerance;
}

/// A tick or a cross only ever repeats the run's verdict. Any other result, such as that of an earlier step, is plain.
void ComparisonBar::showDifference(const Result<Difference>& difference) {
    const bool differs = difference && difference->differingCount > 0;
    const Difference* verdict = verdictOf(chosenExpectation());
    const bool isVerdict = verdict && difference && *verdict == *difference;
    const char* mark = isVerdict ? (differs ? "✗ " : "✓ ") : (differs ? "≠ " : "= ");
    const std::string text = difference ? mark + toText(*difference, m_buffer.info)
                                        : difference.error().message + " " + difference.error().fix;
    m_result->setText(toQt(text));
    m_result->setToolTip(plainTip(difference ? text + "\nLargest errors: " + toText(difference->largest) : text));
    setTextColour(m_result, !difference  ? theme().warning
                            : !isVerdict ? QColor()
                            : differs    ? theme().bad
                                         : theme().good);
    m_worst->setEnabled(differs);
    m_worstIndex = differs ? difference->worstIndex : 0;
}

void ComparisonBar::askForExpectation(bool isFile) {
    const auto expect = [this, isFile, buffer = m_buffer](const QString& answer) {
        const std::string text = answer.toStdString();
        if (trimmed(text).empty()) return;
        emit projectEdited([&](Project& project) {
            Contents contents{.source = Contents::Source::Value, .text = text};
            if (isFile)
                contents = {
                    .source = Contents::Source::File, .text = project.ownPath(text), .converts = isImageFile(text)};
            m_awaitedPlace = addExpectation(project, buffer.label, buffer.info, contents);
        });
    };
    const QString title = tr("What %1 Should Hold").arg(toQt(m_buffer.label));
    if (isFile) return askForDataFile(this, title, expect);
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setLabelText(
        tr("An expression of the index (i, x, y, z), the constants and the inputs, such as a * x[i] + y[i]"));
    connect(dialog, &QInputDialog::textValueSelected, this, expect);
    dialog->open();
}

} // namespace wd::ui
