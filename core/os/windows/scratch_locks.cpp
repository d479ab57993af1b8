// A lock is a handle with the right to write. Whoever looks for leftovers opens them in a way that denies this right.

#include "os/scratch_locks.h"

#include "base/result.h"
#include "os/scratch.h"
#include "os/windows/win32.h"

#include <array>
#include <cerrno>

namespace fs = std::filesystem;

namespace wd {
namespace {

void setErrno(DWORD code) {
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: errno = ENOENT; break;
    case ERROR_DISK_FULL: errno = ENOSPC; break;
    case ERROR_INVALID_NAME: errno = EINVAL; break;
    case ERROR_FILENAME_EXCED_RANGE: errno = ENAMETOOLONG; break;
    default: errno = EACCES;
    }
}

} // namespace

std::string machineName() {
    std::array<wchar_t, MAX_COMPUTERNAME_LENGTH + 1> name{};
    DWORD size = name.size();
    GetComputerNameW(name.data(), &size);
    return fromWide(name.data());
}

int ownProcessId() {
    return static_cast<int>(GetCurrentProcessId());
}

/// The folder takes the rights of its parent, and a user's temporary folder is private.
bool makeLockedFolder(const fs::path& path, Descriptor& lock) {
    if (!CreateDirectoryW(path.c_str(), nullptr)) {
        const std::string cause = lastErrorText();
        raise(Code::FileUnwritable,
              fmt::format("No temporary folder can be made in {}: {}.", path.parent_path().generic_string(), cause),
              "Make room there, or set TMP to a folder that you may write in.");
    }
    Descriptor folder = openShared(path.native(), FILE_ADD_FILE, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    // Another process may have taken the folder for a leftover. Its removal then gives one of several errors.
    if (!folder.isOpen())
        return GetLastError() != ERROR_SHARING_VIOLATION && GetFileAttributesW(path.c_str()) != INVALID_FILE_ATTRIBUTES;
    lock = std::move(folder);
    return true;
}

bool makeLockedDraft(const fs::path& path, Descriptor& file) {
    file = openShared(path.native(), GENERIC_WRITE, CREATE_NEW);
    if (!file.isOpen()) setErrno(GetLastError());
    return true;
}

bool ifUnlocked(const fs::path& path, const std::function<void()>& remove) {
    const Descriptor file =
        owning(CreateFileW(path.c_str(), FILE_READ_DATA, FILE_SHARE_READ | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING,
                           FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, nullptr));
    if (!file.isOpen()) return GetLastError() != ERROR_SHARING_VIOLATION;
    if ((GetFileAttributesW(path.c_str()) & FILE_ATTRIBUTE_REPARSE_POINT) == 0) remove();
    return true;
}

fs::path DraftFile::path() const {
    return m_name;
}

/// A virus scanner or an indexer may have either file open for a moment.
bool DraftFile::commit() const {
    constexpr int kTries = 20;
    for (int tries = 0; tries < kTries; ++tries) {
        if (MoveFileExW(m_name.c_str(), m_target.c_str(), MOVEFILE_REPLACE_EXISTING)) return true;
        setErrno(GetLastError());
        if (errno != EACCES) break;
        Sleep(25);
    }
    return false;
}

} // namespace wd
