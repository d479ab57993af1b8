#include "ui/buffers/comparison_bar.h"

#include "formats/data_file.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"

#include <QInputDialog>

namespace wd::ui {

ComparisonBar::ComparisonBar(const RunBuffers& run) : m_run(run) {
    QHBoxLayout* layout = row({m_tolerances[0], m_tolerances[1], m_tolerances[2], m_result, m_worst});
    layout->setStretchFactor(m_result, 7);
    setLayout(layout);
    for (QLineEdit* edit : m_tolerances) {
        layout->setStretchFactor(edit, 1);
        connect(edit, &QLineEdit::textEdited, this, &ComparisonBar::changed);
    }
    connect(m_list, &QComboBox::activated, this, &ComparisonBar::followList);
    connect(m_list, &QComboBox::currentIndexChanged, this, [this](int index) { setVisible(index > 0); });
    connect(m_worst, &QToolButton::clicked, this, [this] { emit valueChosen(m_worstIndex); });
}

const PlannedExpectation* ComparisonBar::expectation() const {
    const auto found = std::ranges::find(m_run.expectations, m_buffer.id, &PlannedExpectation::buffer);
    return found == m_run.expectations.end() ? nullptr : &*found;
}

void ComparisonBar::showBuffer(const PlannedBuffer& buffer) {
    m_buffer = buffer;
    const QString chosen = m_list->currentText();
    m_list->clear();
    m_others.clear();
    const auto add = [&](const QString& text, BufferId id, Stage stage) {
        m_list->addItem(text);
        m_others.push_back({id, stage});
    };
    add(tr("Difference…"), buffer.id, Stage::Output);
    if (expectation()) add(tr("vs expected"), expectation()->expected, Stage::Output);
    add(tr("vs input"), buffer.id, Stage::Input);
    add(tr("vs previous run"), buffer.id, Stage::Previous);
    add(tr("vs other device"), buffer.id, Stage::OtherDevice);
    for (const PlannedBuffer& other : m_run.buffers)
        if (other.id != buffer.id && other.role != PlannedBuffer::Role::Expected &&
            other.info.valueCount() == buffer.info.valueCount())
            add(tr("vs buffer %1").arg(toQt(other.label)), other.id, Stage::Output);
    if (buffer.role != PlannedBuffer::Role::Expected) m_list->addItems({tr("vs a file…"), tr("vs an expression…")});
    m_list->setCurrentIndex(std::max(0, m_list->findText(chosen)));
    if (expectation() && std::exchange(m_awaitsExpectation, false)) choose(std::nullopt);
}

void ComparisonBar::choose(std::optional<Stage> stage) {
    if (m_others.empty() || (!stage && !expectation())) return;
    const auto entry = stage ? std::ranges::find(m_others, *stage, &BufferRef::stage) - m_others.begin() : 1;
    m_list->setCurrentIndex(static_cast<int>(entry));
    followList();
}

void ComparisonBar::followList() {
    if (const int entry = m_list->currentIndex(); entry >= std::ssize(m_others)) {
        m_list->setCurrentIndex(0);
        askForExpectation(entry == std::ssize(m_others));
    } else if (expectation() && entry == 1) {
        const auto [absolute, relative, ulps] = expectation()->tolerance;
        for (std::size_t i = 0; const double amount : {absolute, relative, static_cast<double>(ulps)})
            m_tolerances.at(i++)->setText(amount == 0 ? QString() : toQt(fmt::format("{}", amount)));
    }
    emit changed();
}

void ComparisonBar::applyTo(BufferSelection& selection) const {
    selection.isDifference = m_list->currentIndex() > 0;
    if (!selection.isDifference) return;
    const auto amount = [](const QLineEdit* edit) {
        const double number = edit->text().trimmed().isEmpty() ? 0 : numberIn(edit->text());
        if (!(number >= 0))
            wd::raise(Code::ArgRange, fmt::format("\"{}\" is not a tolerance.", edit->text().toStdString()),
                      "Give a number such as 1e-6.");
        return number;
    };
    selection.of.other = m_others.at(static_cast<std::size_t>(m_list->currentIndex()));
    selection.of.tolerance = {amount(m_tolerances[0]), amount(m_tolerances[1]),
                              static_cast<std::uint64_t>(std::min(amount(m_tolerances[2]), 0x1p63))};
}

void ComparisonBar::showDifference(const Result<Difference>& difference) {
    const bool differs = difference && difference->differingCount > 0;
    const std::string text = difference ? (differs ? "✗ " : "✓ ") + toText(*difference, m_buffer.info)
                                        : difference.error().message + " " + difference.error().fix;
    m_result->setText(toQt(text));
    m_result->setToolTip(plainTip(difference ? text + "\nLargest errors: " + toText(difference->largest) : text));
    setTextColour(m_result, !difference ? theme().warning : differs ? theme().bad : theme().good);
    m_worst->setEnabled(differs);
    m_worstIndex = differs ? difference->worstIndex : 0;
}

void ComparisonBar::askForExpectation(bool isFile) {
    const auto expect = [this, isFile, name = m_buffer.label](const QString& text) {
        m_awaitsExpectation = true;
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
    const QString title = tr("What %1 Should Hold").arg(toQt(m_buffer.label));
    if (isFile) return askFilesToOpen(this, title, tr("Data (%1);;All files (*)").arg(kDataFilePatterns), expect);
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setLabelText(
        tr("An expression of the index (i, x, y, z), the constants and the inputs, such as a * x[i] + y[i]"));
    connect(dialog, &QInputDialog::textValueSelected, this, expect);
    dialog->open();
}

} // namespace wd::ui
