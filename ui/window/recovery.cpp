#include "ui/window/recovery.h"

#include "ui/editor/editor_tabs.h"
#include "ui/window/desk.h"

#include <QSaveFile>
#include <QSettings>
#include <QUuid>

namespace wd::ui {
namespace {

constexpr std::chrono::milliseconds kLongestUnkept(300);

bool write(const QString& path, const QByteArray& bytes) {
    if (bytes.isEmpty()) return QFile::remove(path) || !QFile::exists(path);
    QSaveFile file(path);
    return file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() && file.commit();
}

} // namespace

Recovery::Recovery(Desk& desk, EditorTabs& tabs, QObject* parent)
    : QObject(parent), m_desk(desk), m_tabs(tabs),
      m_folder(QFileInfo(QSettings().fileName()).dir().filePath("unsaved")),
      m_path(m_folder.filePath(QUuid::createUuid().toString(QUuid::Id128) + ".texts")), m_lock(m_path + ".lock") {
    m_folder.mkpath(".");
    QFile::setPermissions(m_folder.path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    m_lock.tryLock();
    m_writer.setMaxThreadCount(1);
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &Recovery::keep);
    const auto keepSoon = [this] {
        if (!m_pause.isActive()) m_pause.start(kLongestUnkept);
    };
    connect(&tabs, &EditorTabs::edited, this, keepSoon);
    connect(&tabs, &EditorTabs::stateChanged, this, keepSoon);
    connect(&tabs, &EditorTabs::closed, this, keepSoon);
    connect(&desk, &Desk::projectChanged, this, keepSoon);
    connect(&desk, &Desk::workspaceChanged, this, keepSoon);
    // A kill just after a save must not bring back something older than what was saved.
    const auto follow = [this](const Document* document) {
        connect(document, &Document::aboutToSave, this, &Recovery::keepAndWait);
    };
    std::ranges::for_each(tabs.documents(), follow);
    connect(&tabs, &EditorTabs::added, this, follow);
    connect(&desk, &Desk::aboutToSaveProject, this, &Recovery::keepAndWait);
}

Recovery::~Recovery() {
    m_writer.waitForDone();
    QFile::remove(m_path);
}

void Recovery::keep() {
    UnsavedWork work{.forms = m_desk.unsavedForms()};
    // A form needs its source, even an example that nobody has edited.
    for (const Document* document : m_tabs.documents())
        if (document->hasUnsavedText() || (!document->isOnDisk() && !work.forms.empty()))
            work.texts.push_back(
                {{document->path(), document->savedBytes()}, document->isOnDisk(), document->contents()});
    m_writer.start([this, bytes = work.encode()] {
        m_isKept = write(m_path, bytes);
        if (!m_isKept) qWarning("Unsaved work cannot be kept in %s.", qPrintable(m_path));
    });
}

void Recovery::keepAndWait() {
    keep();
    m_writer.waitForDone();
}

Recovery::Outcome Recovery::recover(std::span<const std::string> files) {
    Outcome outcome;
    bool hasForms = false;
    for (const QFileInfo& left : m_folder.entryInfoList({"*.texts*"}, QDir::Files, QDir::Time)) {
        const QString copy = m_folder.filePath(left.baseName() + ".texts"); // A lock may be all that is left.
        QLockFile lock(copy + ".lock");
        lock.setStaleLockTime(0); // Only its owner's death frees it.
        QFile file(copy);
        if (!lock.tryLock() || !file.open(QIODevice::ReadOnly)) continue;
        UnsavedWork work = UnsavedWork::decode(file.readAll());
        const UnsavedWork rest = work.takeFormsReplacedBy(files);
        outcome.isMoreLeft |= !rest.forms.empty();
        if (!work.forms.empty() && std::exchange(hasForms, true)) {
            outcome.isMoreLeft = true;
            continue;
        }
        putBack(work, outcome.names);
        keepAndWait();
        if (m_isKept) write(copy, rest.encode());
    }
    return outcome;
}

void Recovery::putBack(const UnsavedWork& work, std::set<std::string>& names) {
    for (const auto& [saved, isOnDisk, text] : work.texts)
        names.insert(fileNameOf(m_tabs.recover(saved, isOnDisk, text)->path()));
    for (const UnsavedForm& form : work.forms) {
        if (m_desk.recover(form)) {
            names.insert(fileNameOf(m_desk.workspace().isProject ? form.saved.path : m_desk.workspace().mainFile()));
            continue;
        }
        // A file that it names is gone, say. Its text can still be read, mended and saved.
        const std::string stem = std::filesystem::path(form.saved.path).stem().string();
        Document* document = m_tabs.create((stem.empty() ? "form" : stem) + "-recovered", {}, Project::kExtension);
        document->setContents(form.text);
        names.insert(document->path());
    }
}

} // namespace wd::ui
