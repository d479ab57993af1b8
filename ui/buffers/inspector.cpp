#include "ui/buffers/inspector.h"

#include "ui/buffers/buffer_table.h"
#include "ui/buffers/image_view.h"
#include "ui/buffers/plot_view.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLineEdit>

#include <cmath>

namespace wd::ui {
namespace {

using Role = PlannedBuffer::Role;

constexpr int kIdRole = Qt::UserRole;
constexpr int kStageRole = Qt::UserRole + 1;
constexpr int kIsFileRole = Qt::UserRole + 2; ///< Of the entries that ask for an expectation.
constexpr int kAllChannels = -1;

std::optional<double> numberIn(const QString& text) {
    const Result<std::uint64_t> bits = parseScalar(ScalarType::F64, text.toStdString());
    return bits ? std::optional(toDouble(ScalarType::F64, *bits)) : std::nullopt;
}

} // namespace

const PlannedBuffer* Inspector::buffer() const {
    const auto found =
        std::ranges::find(m_inspected.buffers, m_buffer->currentData(kIdRole).toUInt(), &PlannedBuffer::id);
    return m_buffer->currentIndex() < 0 || found == m_inspected.buffers.end() ? nullptr : &*found;
}

const PlannedExpectation* Inspector::expectation() const {
    const auto found = std::ranges::find(m_inspected.expectations, buffer()->id, &PlannedExpectation::buffer);
    return found == m_inspected.expectations.end() ? nullptr : &*found;
}

Inspector::Form Inspector::form() const {
    return static_cast<Form>(m_form->currentIndex());
}

Slice Inspector::slice() const {
    return {m_shape->text().toStdString(), m_slice->text().toStdString()};
}

void Inspector::showBuffers(std::optional<BufferId> preferred) {
    m_buffer->clear();
    for (const PlannedBuffer& each : m_inspected.buffers) {
        m_buffer->addItem(toQt(each.label + "   " + toText(each.info)), each.id);
        if (each.label == m_label) preferred = each.id;
    }
    m_buffer->setCurrentIndex(std::max(0, preferred ? m_buffer->findData(*preferred) : 0));
    // Where there is no output the choice is forced, and is not kept.
    if (m_stage->isEnabled() != m_inspected.hasOutputs)
        m_stage->setCurrentIndex(static_cast<int>(m_inspected.hasOutputs ? Stage::Output : Stage::Input));
    m_stage->setEnabled(m_inspected.hasOutputs);
    adoptBuffer();
    if (buffer() && expectation() && std::exchange(m_wantsExpected, false)) compareWith(std::nullopt);
}

void Inspector::choose(BufferId id, Stage stage) {
    if (m_buffer->findData(id) < 0) return;
    m_buffer->setCurrentIndex(m_buffer->findData(id));
    if (m_inspected.hasOutputs) m_stage->setCurrentIndex(static_cast<int>(stage));
    adoptBuffer();
}

void Inspector::adoptBuffer() {
    if (!buffer()) return;
    const BufferInfo& info = buffer()->info;
    const bool isFirst = m_label.empty();
    if (info.cellShape() != m_info.cellShape()) {
        m_shape->clear();
        m_slice->clear();
        m_current.reset();
    }
    if (std::exchange(m_label, buffer()->label) != m_label) {
        m_range->clear();
        const bool isPicture =
            info.cellShape().size() > 1 && planeOf(info, {}, Folding::Image).value_or(Plane{}).columns.size >= 16;
        if (isFirst || (form() == ImageForm && !isPicture)) m_form->setCurrentIndex(isPicture ? ImageForm : TableForm);
    }
    m_info = info;
    listComparisons();
    refresh();
}

void Inspector::listComparisons() {
    const QString chosen = m_against->currentText();
    m_against->clear();
    m_against->addItem(tr("Difference…"));
    const auto add = [&](const QString& text, BufferId id, Stage stage) {
        m_against->addItem(text, id);
        m_against->setItemData(m_against->count() - 1, static_cast<int>(stage), kStageRole);
    };
    if (expectation()) add(tr("vs expected"), expectation()->expected, Stage::Output);
    add(tr("vs input"), buffer()->id, Stage::Input);
    add(tr("vs previous run"), buffer()->id, Stage::Previous);
    add(tr("vs other device"), buffer()->id, Stage::OtherDevice);
    for (const PlannedBuffer& other : m_inspected.buffers)
        if (other.id != buffer()->id && other.role != Role::Expected && other.info.valueCount() == m_info.valueCount())
            add(tr("vs buffer %1").arg(toQt(other.label)), other.id, Stage::Output);
    for (const bool isFile : {true, false}) {
        if (buffer()->role == Role::Expected) break;
        m_against->addItem(isFile ? tr("vs a file…") : tr("vs an expression…"));
        m_against->setItemData(m_against->count() - 1, isFile, kIsFileRole);
    }
    m_against->setCurrentIndex(std::max(0, m_against->findText(chosen)));
    for (const QComboBox* box : {m_buffer, m_against})
        box->view()->setMinimumWidth(box->view()->sizeHintForColumn(0) + 4 * fontMetrics().averageCharWidth());
}

void Inspector::chooseComparison() {
    if (const QVariant isFile = m_against->currentData(kIsFileRole); isFile.isValid()) {
        m_against->setCurrentIndex(0);
        askForExpectation(isFile.toBool());
    } else if (expectation() && m_against->currentIndex() == 1) {
        const auto [absolute, relative, ulps] = expectation()->tolerance;
        for (std::size_t i = 0; const double amount : {absolute, relative, static_cast<double>(ulps)})
            m_tolerances.at(i++)->setText(amount == 0 ? QString() : toQt(fmt::format("{}", amount)));
    }
    refresh();
}

void Inspector::compareWith(std::optional<Stage> stage) {
    if (!buffer() || (!stage && !expectation())) return;
    m_against->setCurrentIndex(stage ? m_against->findData(static_cast<int>(*stage), kStageRole) : 1);
    chooseComparison();
}

void Inspector::setForm(Form form) {
    m_form->setCurrentIndex(form);
    refresh();
}

Result<BufferSelection> Inspector::selectionFor(Folding folding) const {
    return attempt([&] {
        BufferSelection selection{
            m_label,
            m_info,
            {{buffer()->id, static_cast<Stage>(m_stage->currentIndex())}, {buffer()->id, Stage::Input}},
            m_against->currentIndex() > 0,
            require(planeOf(m_info, slice(), folding))};
        if (!selection.isDifference) return selection;
        const auto amount = [](const QLineEdit* edit) {
            const std::optional<double> number = edit->text().trimmed().isEmpty() ? 0 : numberIn(edit->text());
            if (!(number >= 0))
                wd::raise(Code::ArgRange, fmt::format("\"{}\" is not a tolerance.", edit->text().toStdString()),
                          "Give a number such as 1e-6.");
            return *number;
        };
        selection.of.other = {m_against->currentData(kIdRole).toUInt(),
                              static_cast<Stage>(m_against->currentData(kStageRole).toInt())};
        selection.of.tolerance = {amount(m_tolerances[0]), amount(m_tolerances[1]),
                                  static_cast<std::uint64_t>(std::min(amount(m_tolerances[2]), 0x1p63))};
        return selection;
    });
}

void Inspector::refresh() {
    if (!buffer()) return;
    m_shape->setPlaceholderText(
        toQt("Shape: " + join(m_info.cellShape(), ", ", [](std::uint64_t size) { return std::to_string(size); })));
    m_slice->setPlaceholderText(toQt("Slice: [" + defaultIndex(m_info, slice()) + "]"));
    const Result<BufferSelection> table = selectionFor(Folding::Table);
    if (!table) {
        showControls();
        return note(toQt(table.error().message + " " + table.error().fix), true);
    }
    note({});
    m_picture = *selectionFor(Folding::Image);

    constexpr std::uint64_t kMostListed = 512;
    const std::uint64_t channels = m_picture.plane.channels.size;
    const std::vector<CellField> fields = m_info.cellFields();
    const QString chosen = m_channel->currentText();
    m_channel->clear();
    if (channels > 1 && (form() != ImageForm || (channels <= 4 && m_info.isUniform() && !m_info.isComplex)))
        m_channel->addItem(form() != ImageForm ? tr("all") : QString("RGBA").left(static_cast<qsizetype>(channels)),
                           kAllChannels);
    for (std::uint64_t i = 0; i < std::min(channels, kMostListed) && channels > 1; ++i)
        m_channel->addItem(fields.size() > 1 ? toQt(fields[i].name)
                                             : tr("channel %1").arg(m_picture.plane.channels.indexAt(i)),
                           static_cast<int>(i));
    m_channel->setCurrentIndex(std::max(0, m_channel->findText(chosen)));
    if (const int channel = m_channel->currentData().toInt();
        form() != TableForm && m_channel->count() > 0 && channel != kAllChannels)
        m_picture.plane = m_picture.plane.channel(static_cast<std::uint64_t>(channel));

    showControls();
    m_table->model().setEditable(table->of.buffer.stage == Stage::Input && buffer()->role != Role::Expected);
    m_table->setSelection(*table);
    summarize();
}

/// The picture waits for its range, so that it is never drawn in the colours of the one before.
void Inspector::summarize() {
    using Summary = std::pair<Result<Statistics>, std::optional<Result<Difference>>>;
    m_runs.inspect(
        this,
        [selection = m_picture](Player& session) {
            return Summary(session.inspect(worker::Summarize{selection.of.buffer, selection.plane}),
                           selection.isDifference ? std::optional(session.inspect(worker::Compare{selection.of}))
                                                  : std::nullopt);
        },
        [this, revision = ++m_revision](const Summary& summary) {
            if (revision != m_revision) return;
            const auto& [statistics, difference] = summary;
            m_statistics = statistics.value_or(Statistics{});
            m_statisticsText->setText(toQt(statistics ? toText(*statistics) : statistics.error().message));
            m_difference = difference && *difference ? std::optional(**difference) : std::nullopt;
            const bool differs = m_difference && m_difference->differingCount > 0;
            const std::string text = !difference    ? ""
                                     : m_difference ? (differs ? "✗ " : "✓ ") + toText(*m_difference, m_info)
                                                    : difference->error().message + " " + difference->error().fix;
            m_differenceText->setText(toQt(text));
            m_differenceText->setToolTip(
                plainTip(m_difference ? text + "\nLargest errors: " + toText(m_difference->largest) : text));
            setTextColour(m_differenceText, !m_difference ? theme().warning : differs ? theme().bad : theme().good);
            m_worst->setEnabled(differs);
            m_image->setSelection(m_picture);
            showOverlay(m_picture);
            showColours();
        });
}

void Inspector::showColours() {
    Palette palette{static_cast<ColourMap>(m_colours->currentIndex()), m_statistics.minimum, m_statistics.maximum};
    if (m_picture.isDifference) {
        const double largest = m_difference ? m_difference->largest.absolute : 0;
        palette = {ColourMap::Heat, 0, largest > 0 && std::isfinite(largest) ? largest : 1};
    } else if (form() == ImageForm && m_picture.plane.channels.size > 1 && palette.low >= 0 &&
               (palette.high <= 1 || m_info.type == ScalarType::U8)) {
        std::tie(palette.low, palette.high) = std::pair(0, m_info.type == ScalarType::U8 ? 255 : 1);
    } else if (form() == ImageForm && palette.map == ColourMap::Diverging && palette.low < 0 && palette.high > 0) {
        palette.high = std::max(-palette.low, palette.high);
        palette.low = -palette.high;
    }
    if (const QStringList bounds = m_range->text().split(','); !m_range->text().trimmed().isEmpty()) {
        const std::optional<double> low = numberIn(bounds.front());
        const std::optional<double> high = numberIn(bounds.back());
        if (bounds.size() == 2 && low && high && std::isfinite(*low) && std::isfinite(*high))
            std::tie(palette.low, palette.high) = std::tie(*low, *high);
        else
            note(tr("Give the range as two numbers, such as 0, 1.5."), true);
    }
    Statistics legend = m_picture.isDifference ? Statistics{} : m_statistics;
    if (m_difference) legend.infinityCount = std::isinf(m_difference->largest.absolute) ? 1 : 0;
    m_image->setColours(palette, legend);
    const std::optional<Plane::Place> place =
        planeOf(m_info, slice(), Folding::Image).value_or(Plane{}).placeOf(m_current.value_or(0));
    m_plot->setSelection(m_picture, form() == HistogramForm ? PlotView::Kind::Histogram : PlotView::Kind::Line,
                         place ? place->row : 0, palette.low, palette.high);
}

void Inspector::showOverlay(const BufferSelection& picture) {
    const std::optional<Overlay>& overlay = m_inspected.overlay;
    if (!overlay || overlay->target != picture.of.buffer.id || overlay->map.info.valueCount() == 0)
        return m_image->setOverlay({}, {});
    BufferSelection selection{
        overlay->map.label, overlay->map.info, {{overlay->map.id}, {overlay->map.id}}, false, picture.plane.channel(0)};
    const std::uint64_t valuesForOne = std::max<std::uint64_t>(1, m_info.valueCount() / selection.info.valueCount());
    for (std::uint64_t* values :
         {&selection.plane.first, &selection.plane.rows.stride, &selection.plane.columns.stride})
        *values /= valuesForOne;
    m_runs.ask(
        this, worker::Summarize{selection.of.buffer},
        [=, this, revision = m_revision, isCategorical = overlay->isCategorical](const Result<Statistics>& statistics) {
            if (revision == m_revision && statistics)
                m_image->setOverlay(
                    selection, {isCategorical ? ColourMap::Categories : ColourMap::Heat, 0, statistics->maximum, true});
        });
}

void Inspector::showValue(std::uint64_t value) {
    if (!buffer() || value >= m_info.valueCount()) return;
    const auto planeNow = [&] { return planeOf(m_info, slice(), Folding::Image).value_or(Plane{}); };
    if (!planeNow().placeOf(value)) {
        m_slice->setText(toQt(indexThrough(m_info, slice(), value).value_or("")));
        if (!planeNow().placeOf(value)) {
            m_shape->clear();
            m_slice->setText(toQt(indexThrough(m_info, {}, value).value_or("")));
        }
        refresh();
    }
    const Plane::Place place = planeNow().placeOf(value).value_or(Plane::Place{});
    if (const int entry = m_channel->findData(static_cast<int>(place.channel));
        entry >= 0 && m_channel->currentData() != kAllChannels && entry != m_channel->currentIndex()) {
        m_channel->setCurrentIndex(entry);
        refresh();
    }
    if (form() == HistogramForm) setForm(TableForm);
    m_current = value;
    m_table->showValue(value);
    m_image->setSelection(m_picture);
    if (form() == ImageForm) m_image->showValue(value);
    if (form() == LineForm) showColours();
    note(toQt(m_label + m_info.indexText(value)));
}

void Inspector::goToIndex() {
    if (!buffer() || m_goTo->text().trimmed().isEmpty()) return;
    const Result<std::uint64_t> value = valueAtIndex(m_info, slice(), m_goTo->text().toStdString());
    if (!value) return note(toQt(value.error().message + " " + value.error().fix), true);
    showValue(*value);
}

void Inspector::findNext(Sought sought) {
    if (!buffer()) return;
    m_sought = sought;
    m_runs.ask(this, worker::FindNext{m_picture.of, sought, m_current ? *m_current + 1 : 0},
               [this, sought, revision = m_revision](const Result<std::optional<std::uint64_t>>& found) {
                   if (revision != m_revision) return;
                   if (found && *found) return showValue(**found);
                   note(!found                       ? toQt(found.error().message)
                        : sought == Sought::NaN      ? tr("There is no NaN.")
                        : sought == Sought::Infinity ? tr("There is no infinity.")
                        : m_picture.isDifference     ? tr("No cell differs.")
                                                     : tr("No cell has changed."));
               });
}

void Inspector::typeValue(std::uint64_t value, const QString& text) {
    const std::vector<CellField> fields = m_info.cellFields();
    if (const Result<std::uint64_t> bits = parseScalar(fields[value % fields.size()].type, text.toStdString()); !bits)
        return note(toQt(bits.error().message + " " + bits.error().fix), true);
    emit projectEdited([value, typed = text.trimmed().toStdString(), edited = *buffer()](Project& project) {
        std::vector<ProjectBuffer>& items = edited.role == Role::Variable ? project.symbols : project.buffers;
        ProjectBuffer* item = findNamed(items, edited.label);
        if (!item && edited.role == Role::Variable) {
            // Its other values stay those that it was compiled with.
            item = &items.emplace_back(ProjectBuffer{edited.label});
            Bytes bytes = std::get<LiteralBuffer>(edited.recipe).bytes;
            bytes.resize(alignUp(bytes.size(), edited.info.cellBytes()));
            const Values values(edited.info, bytes);
            item->contents.source = Contents::Source::Values;
            for (std::uint64_t i = 0; i < values.size(); ++i)
                item->contents.text += (i > 0 ? ", " : "") + toText(values.typeAt(i), values.bitsAt(i));
        }
        if (item) item->contents.cells.set(std::to_string(value), typed);
    });
}

void Inspector::note(const QString& text, bool isProblem) {
    m_note->setText(text);
    m_note->setVisible(!text.isEmpty());
    const int wanted = m_note->fontMetrics().horizontalAdvance(text);
    m_lastRow->setStretchFactor(m_note, wanted + 8);
    m_lastRow->setStretchFactor(m_statisticsText, std::max(1, width() - wanted - 16));
    setTextColour(m_note, isProblem ? theme().bad : QColor());
}

} // namespace wd::ui
