#include "os/scratch.h"

#include "os/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <mutex>
#include <random>
#include <set>
#include <thread>

namespace fs = std::filesystem;

namespace wd {
namespace {

thread_local fs::path chosenRoot;

struct Registry {
    std::mutex mutex;
    std::set<fs::path> own;
    std::set<fs::path> swept;
};

/// The registry is never destroyed, because another thread may use it while the process exits.
Registry& registry() {
    static Registry& instance = *new Registry;
    return instance;
}

/// Names include the machine, because other machines may not see a lock on a network file system.
std::string namePrefix() {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    return fmt::format("warpdesk-{:04x}-", std::hash<std::string_view>()(host.data()) & UINT16_MAX);
}

std::string newName() {
    return fmt::format("{}{}-{:08x}.tmp", namePrefix(), getpid(), std::random_device()());
}

/// Returns false where another process removed the new file as a leftover before it could be locked.
bool takeLock(const Descriptor& file) {
    struct stat status{};
    flock(file.number(), LOCK_EX);
    return fstat(file.number(), &status) == 0 && status.st_nlink > 0;
}

/// A tool that is being killed may still add files for a moment.
void removeTree(const fs::path& path) {
    constexpr int kTries = 20;
    std::error_code failure;
    for (int tries = 0; tries < kTries; ++tries) {
        fs::remove_all(path, failure);
        if (!failure) return;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

/// Returns false where some process still holds a lock.
bool removeUnlocked(const fs::path& folder) {
    const std::string prefix = namePrefix();
    bool isClear = true;
    for (const fs::path& path : listFolder(folder)) {
        const std::string name = fileNameOf(path);
        if (!name.ends_with(".tmp") || !(name.starts_with(prefix) || name.starts_with("." + prefix))) continue;
        const Descriptor file(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
        struct stat status{};
        if (fstat(file.number(), &status) != 0 || status.st_uid != geteuid()) continue;
        if (flock(file.number(), LOCK_SH | LOCK_NB) == 0)
            removeTree(path);
        else
            isClear = false;
    }
    return isClear;
}

void removeLeftoversOnce(const fs::path& folder) {
    std::unique_lock lock(registry().mutex);
    const bool isFirst = registry().swept.insert(folder).second;
    lock.unlock();
    if (isFirst) removeLeftovers(folder);
}

} // namespace

fs::path temporaryRoot() {
    std::error_code ignored;
    return chosenRoot.empty() ? fs::temp_directory_path(ignored) : chosenRoot;
}

void setTemporaryRoot(fs::path folder) {
    chosenRoot = std::move(folder);
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
    removeLeftoversOnce(parent);
    const std::scoped_lock lock(registry().mutex);
    do {
        m_path = parent / newName();
        if (mkdir(m_path.c_str(), S_IRWXU) != 0)
            raise(Code::FileUnwritable,
                  fmt::format("No temporary folder can be made in {}: {}.", parent.string(), std::strerror(errno)),
                  "Make room there, or set TMPDIR to a folder that you may write in.");
        m_lock = Descriptor::openForReading(m_path);
    } while (m_lock.isOpen() ? !takeLock(m_lock) : errno == ENOENT);
    registry().own.insert(m_path);
}

TemporaryFolder::~TemporaryFolder() {
    removeTree(m_path);
    const std::scoped_lock lock(registry().mutex);
    registry().own.erase(m_path);
}

DraftFile::DraftFile(fs::path target) : m_target(std::move(target)) {
    constexpr mode_t kMode = 0666;
    const fs::path folder = m_target.has_parent_path() ? m_target.parent_path() : ".";
    removeLeftoversOnce(folder);
    m_name = folder / ("." + newName());
    m_file = Descriptor(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kMode));
    if (m_file.isOpen()) {
        flock(m_file.number(), LOCK_EX);
        return;
    }
    do {
        m_file = Descriptor(open(m_name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kMode));
    } while (m_file.isOpen() && !takeLock(m_file));
}

DraftFile::~DraftFile() {
    unlink(m_name.c_str());
}

bool DraftFile::commit() const {
    const bool isNamed = access(m_name.c_str(), F_OK) == 0 ||
                         linkat(AT_FDCWD, path().c_str(), AT_FDCWD, m_name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    return isNamed && std::rename(m_name.c_str(), m_target.c_str()) == 0;
}

void removeLeftovers(const fs::path& folder) {
    removeUnlocked(folder);
}

bool hasTemporaryFolders(int processId) {
    const std::string prefix = fmt::format("{}{}-", namePrefix(), processId);
    return std::ranges::any_of(listFolder(temporaryRoot()),
                               [&](const fs::path& path) { return fileNameOf(path).starts_with(prefix); });
}

void abandonTemporaryFolders() {
    registry().mutex.lock();
    std::ranges::for_each(registry().own, removeTree);
    // A sibling that has just been killed keeps its locks until the system has freed its memory.
    constexpr int kTries = 25;
    for (int tries = 0; tries < kTries && !removeUnlocked(temporaryRoot()); ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

} // namespace wd
