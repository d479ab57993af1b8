// A QDataStream of records: a path, whether it is on disk, the saved text and the edited one. The texts come first; an
// empty record stands between them and any forms.

#include "ui/files/unsaved_work.h"

#include "project/project_file.h"

#include <QDataStream>
#include <QIODevice>

#include <set>

namespace wd::ui {
namespace {

QDataStream& operator<<(QDataStream& stream, const UnsavedText& record) {
    return stream << QByteArray::fromStdString(record.saved.path) << record.isOnDisk
                  << QByteArray::fromStdString(record.saved.text) << QByteArray::fromStdString(record.text);
}

std::optional<UnsavedText> readRecord(QDataStream& stream) {
    QByteArray path;
    bool isOnDisk = false;
    QByteArray saved;
    QByteArray text;
    if ((stream >> path >> isOnDisk >> saved >> text).status() != QDataStream::Ok) return std::nullopt;
    return UnsavedText{{path.toStdString(), saved.toStdString()}, isOnDisk, text.toStdString()};
}

} // namespace

UnsavedWork UnsavedWork::takeFormsReplacedBy(std::span<const std::string> files) {
    if (files.empty() || forms.empty() || !forms.back().saved.path.empty()) return {};
    std::set<std::string> own;
    for (const UnsavedForm& form : forms)
        if (const Result<Project> project = parseProject({"", form.text})) {
            own.insert(project->sources.begin(), project->sources.end());
            own.insert(project->ptx);
        }
    if (std::ranges::none_of(files, isProjectFile) && std::ranges::find_first_of(files, own) != files.end()) return {};
    UnsavedWork taken{.forms = std::exchange(forms, {})};
    const auto isNeeded = [&](const UnsavedText& text) { return !text.isOnDisk && own.contains(text.saved.path); };
    std::ranges::copy_if(texts, std::back_inserter(taken.texts), isNeeded);
    std::erase_if(texts, isNeeded);
    return taken;
}

QByteArray UnsavedWork::encode() const {
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    for (const UnsavedText& text : texts) stream << text;
    if (!forms.empty()) stream << UnsavedText{};
    for (const UnsavedForm& form : forms) stream << UnsavedText{form.saved, !form.saved.path.empty(), form.text};
    return bytes;
}

UnsavedWork UnsavedWork::decode(const QByteArray& bytes) {
    UnsavedWork work;
    QDataStream stream(bytes);
    for (auto record = readRecord(stream); record && !record->saved.path.empty(); record = readRecord(stream))
        work.texts.push_back(*record);
    while (const std::optional<UnsavedText> record = readRecord(stream))
        work.forms.push_back({record->saved, record->text});
    return work;
}

} // namespace wd::ui
