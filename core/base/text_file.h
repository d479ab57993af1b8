#pragma once

#include <string>

namespace wd {

/// A file's name and its bytes, which may be newer than those on disk.
struct TextFile {
    std::string path;
    std::string text;

    bool operator==(const TextFile&) const = default;
    void serialize(auto& archive) { archive(path, text); }
};

} // namespace wd
