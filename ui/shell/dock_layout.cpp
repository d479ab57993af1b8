#include "ui/shell/dock_layout.h"

#include <QDataStream>
#include <QSettings>

#include <numeric>

namespace wd::ui {
namespace {

/// The share of each part of a QSplitter but the first `skipped`, from its saved state: a mark, a version and the
/// sizes.
QVariantList sharesOfSplitter(const QVariant& state, int skipped) {
    qint32 mark = 0;
    qint32 version = 0;
    QList<int> sizes;
    QDataStream(state.toByteArray()) >> mark >> version >> sizes;
    const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
    QVariantList shares;
    for (const int size : sizes.mid(skipped)) shares << size / total;
    return shares;
}

} // namespace

DockLayout DockLayout::read(QSettings& settings) {
    DockLayout layout;
    settings.beginGroup("areas");
    for (const QString& id : settings.childKeys())
        if (const unsigned area = settings.value(id).toUInt(); area < kAreas.size())
            layout.movedPanels[id] = kAreas[area];
    settings.endGroup();

    QVariantList shares = settings.value("sizes").toList();
    // Version 0.1 stored three splitters: the two columns, the editor over its panels, and the right column.
    if (const QVariantList splitters = settings.value("shares").toList(); splitters.size() == 3)
        shares =
            sharesOfSplitter(splitters[0], 1) + sharesOfSplitter(splitters[1], 1) + sharesOfSplitter(splitters[2], 0);
    const auto take = [&shares](qsizetype index, double& share) {
        if (const double stored = shares.value(index).toDouble(); stored > 0 && stored < 1) share = stored;
    };
    take(0, layout.rightWidth);
    for (qsizetype index = 1; double& height : layout.heights) take(index++, height);
    return layout;
}

void DockLayout::write(QSettings& settings) const {
    settings.remove("");
    for (const auto& [id, area] : movedPanels) settings.setValue("areas/" + id, static_cast<int>(area));
    QStringList shares{QString::number(rightWidth)};
    for (const double height : heights) shares << QString::number(height);
    settings.setValue("sizes", shares);
}

} // namespace wd::ui
