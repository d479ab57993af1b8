#pragma once

#include <filesystem>
#include <memory>

namespace wd {

class ServerProcess;

/// A new name. Whatever is made under it is removed along with this object, or once this process is killed.
class Scratch {
public:
    /// The name is `stem`, then random letters, then `ending`.
    explicit Scratch(const std::filesystem::path& stem, std::string_view ending = {});
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    const std::filesystem::path& path() const { return m_path; }

private:
    std::filesystem::path m_path;
    std::unique_ptr<ServerProcess> m_guard;
};

/// A new folder in the system's temporary one. Its constructor throws a Failure.
class TemporaryFolder : public Scratch {
public:
    TemporaryFolder();
};

} // namespace wd
