#include "os/file_system.h"

#include "os/files.h"
#include "os/windows/win32.h"

#include <io.h>

namespace fs = std::filesystem;

namespace wd {
namespace {

/// All is zero if there is no such file.
BY_HANDLE_FILE_INFORMATION factsOf(const fs::path& path) {
    BY_HANDLE_FILE_INFORMATION facts{};
    const Descriptor file = openShared(path.native(), FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file.isOpen()) GetFileInformationByHandle(handleOf(file), &facts);
    return facts;
}

} // namespace

bool isWritable(const fs::path& path) {
    return _waccess(path.c_str(), W_OK) == 0;
}

std::int64_t changeStamp(const fs::path& path) {
    return std::bit_cast<std::int64_t>(factsOf(path).ftLastWriteTime);
}

std::uint64_t fileBytes(const fs::path& path) {
    const BY_HANDLE_FILE_INFORMATION facts = factsOf(path);
    return std::uint64_t{facts.nFileSizeHigh} << 32 | facts.nFileSizeLow;
}

/// MinGW's directory_iterator finds nothing in a folder whose path is longer than MAX_PATH.
std::vector<FolderEntry> readFolder(const fs::path& folder) {
    std::vector<FolderEntry> entries;
    WIN32_FIND_DATAW found{};
    HANDLE search = folder.empty() ? INVALID_HANDLE_VALUE : FindFirstFileW((folder / "*").c_str(), &found);
    if (search == INVALID_HANDLE_VALUE) return entries;
    do {
        const bool isFolder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
        // OneDrive's folders are reparse points too, but stand for no other name.
        const bool isLink =
            (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) && IsReparseTagNameSurrogate(found.dwReserved0);
        if (const std::wstring_view name = found.cFileName; name != L"." && name != L"..")
            entries.push_back({folder / name, !isFolder, isFolder && !isLink});
    } while (FindNextFileW(search, &found));
    FindClose(search);
    return entries;
}

/// MinGW's remove_all fails on long paths and on read-only files, and takes a junction for a folder.
bool removeAll(const fs::path& path) {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND;
    if (attributes & FILE_ATTRIBUTE_READONLY) SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_NORMAL);
    if (!(attributes & FILE_ATTRIBUTE_DIRECTORY)) return DeleteFileW(path.c_str());
    if (!(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        for (const FolderEntry& entry : readFolder(path)) removeAll(entry.path);
    return RemoveDirectoryW(path.c_str());
}

std::string pathKey(const fs::path& path) {
    std::wstring text = path.generic_wstring();
    CharLowerW(text.data());
    return fromWide(text);
}

} // namespace wd
