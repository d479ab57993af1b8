#pragma once

#include <QFileInfo>
#include <QProcess>
#include <QString>

#include <string_view>

namespace wd::ui {

/// Translates text outside a QObject.
inline QString tr(const char* text) {
    return QObject::tr(text);
}

inline QString toQt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// Splits typed options at spaces that are outside double quotes.
inline std::vector<std::string> splitWords(const QString& text) {
    std::vector<std::string> words;
    for (const QString& word : QProcess::splitCommand(text)) words.push_back(word.toStdString());
    return words;
}

/// The path as the tabs spell it. Symbolic links stay as they are.
inline std::string absolutePath(std::string_view path) {
    return QFileInfo(toQt(path)).absoluteFilePath().toStdString();
}

/// Escapes text for a tooltip, which would otherwise take text such as `<b>` for markup.
inline QString plainTip(std::string_view text) {
    return text.empty() ? QString() : "<p style='white-space:pre-wrap'>" + toQt(text).toHtmlEscaped() + "</p>";
}

/// Escapes text for a button, a tab or a menu, which would otherwise take `&` for a shortcut.
inline QString plainCaption(QString text) {
    return text.replace('&', "&&");
}

} // namespace wd::ui
