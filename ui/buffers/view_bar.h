#pragma once

#include "buffers/colour_map.h"
#include "ui/buffers/buffer_selection.h"
#include "ui/buffers/compact_controls.h"

namespace wd::ui {

/// Lets the user choose which part of a buffer is shown and how: the shape, slice, channel, notation and colours.
class ViewBar : public QWidget {
    Q_OBJECT
public:
    ViewBar();

    Slice slice() const { return {m_shape->text().toStdString(), m_slice->text().toStdString()}; }
    void setSlice(const Slice& slice);
    void clearRange() { m_range->clear(); }
    /// Shows the controls that suit the picture, and narrows the picture to the chosen channel.
    void adaptTo(BufferSelection& picture, BufferForm form);
    /// Turns to this channel unless all are shown, and returns whether the choice changed.
    bool showChannel(std::uint64_t channel);
    ColourMap colourMap() const { return static_cast<ColourMap>(m_colours->currentIndex()); }
    /// Gives the palette the range that the user typed, if any. Returns false if that text is not a range.
    bool applyRange(Palette& palette) const;

signals:
    void sliceChanged();
    void coloursChanged();
    void notationChosen(wd::Notation notation);
    void indexEntered(const QString& index);
    void findRequested(wd::Sought sought);

private:
    QWidget* createFindButton();

    QLineEdit* m_shape = compactField("viewShape", {}, tr("Shape: see it as 64, 48. One size may be -1."));
    QLineEdit* m_slice = compactField("slice", {}, tr("Slice, as in NumPy: 3, :, 10:20"));
    QComboBox* m_notation = compactList("notation", tr("Notation"), {tr("Decimal"), tr("Hex"), tr("Bits")});
    QComboBox* m_channel = compactList("channel", tr("Channel or field"));
    QComboBox* m_colours = compactList("colours", tr("Colour map"),
                                       {tr("Sea"), tr("Heat"), tr("Grey"), tr("Diverging"), tr("Categories")});
    QLineEdit* m_range = compactField("range", tr("Auto range"), tr("A fixed range: 0, 1.5"));
    Sought m_sought = Sought::Difference;
};

} // namespace wd::ui
