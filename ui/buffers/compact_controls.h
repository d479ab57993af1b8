#pragma once

#include "base/scalar_type.h"

#include <QComboBox>
#include <QLineEdit>

namespace wd::ui {

inline QComboBox* compactList(const QString& objectName, const QString& tip, const QStringList& items = {}) {
    auto* box = new QComboBox;
    box->setObjectName(objectName);
    box->setAccessibleName(tip);
    box->setToolTip(tip);
    box->addItems(items);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    return box;
}

/// The field may become narrower than its text, so that two inspectors fit side by side.
inline QLineEdit* compactField(const QString& objectName, const QString& placeholder, const QString& tip) {
    auto* edit = new QLineEdit;
    edit->setObjectName(objectName);
    edit->setPlaceholderText(placeholder);
    edit->setAccessibleName(tip);
    edit->setToolTip(tip);
    edit->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    edit->setMinimumWidth(5 * edit->fontMetrics().averageCharWidth());
    return edit;
}

/// Returns NaN if the text is not a number.
inline double numberIn(const QString& text) {
    const Result<std::uint64_t> bits = parseScalar(ScalarType::F64, text.toStdString());
    return bits ? toDouble(ScalarType::F64, *bits) : qQNaN();
}

} // namespace wd::ui
