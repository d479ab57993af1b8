#include "os/files.h"

#include "base/text.h"
#include "os/file_system.h"
#include "os/wsl.h"

#include <algorithm>
#include <cstring>

namespace fs = std::filesystem;

namespace wd {
namespace {

/// A file of the same name one folder up or down, or of a similar name in the same folder.
std::optional<fs::path> findNearby(const fs::path& missing) {
    std::error_code ignored;
    const fs::path folder = missing.has_parent_path() ? missing.parent_path() : ".";
    std::vector<fs::path> folders{".", folder / ".."};
    std::vector<std::string> names;
    for (const fs::path& entry : listFolder(folder)) {
        if (fs::is_directory(entry, ignored))
            folders.push_back(entry);
        else if (extensionOf(entry) == extensionOf(missing))
            names.push_back(fileNameOf(entry));
    }
    for (const fs::path& other : folders)
        if (fs::is_regular_file(other / missing.filename(), ignored))
            return (other / missing.filename()).lexically_normal();
    if (const auto name = nearMatch(fileNameOf(missing), names)) return missing.parent_path() / *name;
    return std::nullopt;
}

Finding missingFile(const fs::path& path) {
    if (!kOnWindows && isWindowsPath(path.generic_string()))
        return error(Code::FileMissing,
                     fmt::format("{} is a Windows path, on no drive that is mounted here.", path.generic_string()),
                     "Give the file's path on this machine.", {path.generic_string()});
    const std::optional<fs::path> nearby = findNearby(path);
    return error(
        Code::FileMissing,
        fmt::format("There is no file {} in {}.", fileNameOf(path), wholePath(path).parent_path().generic_string()),
        nearby ? fmt::format("Did you mean {}?", nearby->generic_string())
               : "Check the name and the folder, and that the step which writes the file succeeded.",
        {path.generic_string()});
}

/// MinGW's std::filesystem takes \\server\share for the folder \server\share of the current drive.
Result<void> refuseNetworkName(const fs::path& path) {
    const std::string text = kOnWindows ? localPath(path.string()) : "";
    if (!text.starts_with("//")) return {};
    return fail(Code::FileMissing,
                fmt::format("{} names a network share, which Warpdesk cannot use by that name.", text),
                "Give the share a drive letter, with Map Network Drive in File Explorer, and use that.", {text});
}

} // namespace

Result<std::ifstream> openForReading(const fs::path& path) {
    if (const Result<void> usable = refuseNetworkName(path); !usable) return fail(usable.error());
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (status.type() == fs::file_type::not_found) return fail(missingFile(path));
    if (fs::exists(status) && !fs::is_regular_file(status))
        return fail(Code::FileMissing, fmt::format("{} is not an ordinary file.", path.generic_string()),
                    "Name a file, not a folder or a device.", {path.generic_string()});
    std::ifstream stream(path, std::ios::binary);
    if (!stream)
        return fail(Code::FileMissing,
                    fmt::format("{} cannot be read: {}.", path.generic_string(), std::strerror(errno)),
                    "Check the file's permissions.", {path.generic_string()});
    return stream;
}

Result<TextFile> readTextFile(const fs::path& path) {
    return attempt([&] {
        std::ifstream stream = require(openForReading(path));
        const std::uint64_t sizeBytes = fileBytes(path);
        if (sizeBytes > kMaxTextBytes)
            raise(Code::Limit, fmt::format("{} is larger than {} MiB.", path.generic_string(), kMaxTextBytes >> 20),
                  "Split it into smaller files.", {path.generic_string()});
        std::string text(sizeBytes, '\0');
        stream.read(text.data(), static_cast<std::streamsize>(sizeBytes));
        text.resize(static_cast<std::size_t>(stream.gcount()));
        return TextFile{path.generic_string(), std::move(text)};
    });
}

Result<void> writeFile(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    std::error_code failure;
    // A symbolic link stays a link, and a device such as /dev/stdout is written in place.
    const bool inPlace = fs::is_other(path, failure) || pathKey(path) == pathKey(kNullDevice);
    const fs::path target = inPlace ? path : fs::weakly_canonical(path, failure);
    return attempt([&] {
        require(refuseNetworkName(path));
        const auto check = [&](bool succeeded) {
            if (!succeeded)
                raise(Code::FileUnwritable,
                      fmt::format("{} cannot be written: {}.", path.generic_string(), std::strerror(errno)),
                      "Check that the folder exists, that you may write there, and that the disk has room.",
                      {path.generic_string()});
        };
        const fs::file_status old = fs::status(target, failure);
        check(inPlace || !fs::exists(old) || isWritable(target));
        std::optional<DraftFile> draft;
        if (!inPlace) check(draft.emplace(target).isOpen());
        std::ofstream stream(draft ? draft->path() : target, std::ios::binary);
        check(stream.good());
        write(stream);
        stream.close();
        check(stream.good());
        if (!draft) return;
        if (fs::exists(old)) fs::permissions(draft->path(), old.permissions(), failure);
        check(draft->commit());
    });
}

Result<void> writeFile(const fs::path& path, std::string_view bytes) {
    return writeFile(path, [&](std::ostream& stream) { stream << bytes; });
}

bool isInside(const fs::path& path, const fs::path& folder) {
    std::error_code ignored;
    const auto real = [&](const fs::path& given) {
        return fs::path(pathKey(fs::weakly_canonical(fs::absolute(given, ignored), ignored)));
    };
    const fs::path below = real(path).lexically_relative(real(folder));
    return !below.empty() && *below.begin() != "..";
}

std::string extensionOf(const fs::path& path) {
    return lowercase(path.extension().generic_string());
}
std::string fileNameOf(const fs::path& path) {
    return path.filename().generic_string();
}

} // namespace wd
