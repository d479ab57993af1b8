#include "os/scratch.h"

#include "os/file_system.h"
#include "os/files.h"
#include "os/scratch_locks.h"

#include <algorithm>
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
    return fmt::format("warpdesk-{:04x}-", std::hash<std::string>()(machineName()) & UINT16_MAX);
}

std::string newName() {
    return fmt::format("{}{}-{:08x}.tmp", namePrefix(), ownProcessId(), std::random_device()());
}

/// A tool that is being killed may still add files for a moment.
void removeTree(const fs::path& path) {
    constexpr int kTries = 20;
    for (int tries = 0; tries < kTries && !removeAll(path); ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

/// Returns false where some process still holds a lock.
bool removeUnlocked(const fs::path& folder) {
    const std::string prefix = namePrefix();
    bool isClear = true;
    for (const fs::path& path : listFolder(folder)) {
        const std::string name = fileNameOf(path);
        if (!name.ends_with(".tmp") || !(name.starts_with(prefix) || name.starts_with("." + prefix))) continue;
        if (!ifUnlocked(path, [&] { removeTree(path); })) isClear = false;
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
    } while (!makeLockedFolder(m_path, m_lock));
    registry().own.insert(m_path);
}

TemporaryFolder::~TemporaryFolder() {
    removeTree(m_path);
    const std::scoped_lock lock(registry().mutex);
    registry().own.erase(m_path);
}

DraftFile::DraftFile(fs::path target) : m_target(std::move(target)) {
    const fs::path folder = m_target.has_parent_path() ? m_target.parent_path() : ".";
    removeLeftoversOnce(folder);
    m_name = folder / ("." + newName());
    while (!makeLockedDraft(m_name, m_file)) m_name = folder / ("." + newName());
}

DraftFile::~DraftFile() {
    std::error_code ignored;
    fs::remove(m_name, ignored);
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
