#include "os/scratch.h"

#include "os/process.h"

#include <sys/stat.h>

#include <cstring>
#include <random>

namespace fs = std::filesystem;

namespace wd {
namespace {

/// Its input ends when this process does. A tool that is ending with us may still be writing, hence the second try.
constexpr const char* kGuardScript = R"(read -r nothing; rm -rf -- "$0" 2>/dev/null || { sleep 1; rm -rf -- "$0"; })";

fs::path temporaryStem() {
    std::error_code ignored;
    return fs::temp_directory_path(ignored) / "warpdesk-";
}

} // namespace

Scratch::Scratch(const fs::path& stem, std::string_view ending) {
    std::random_device random;
    m_path = fmt::format("{}{:08x}{:08x}{}", stem.string(), random(), random(), ending);
    m_guard = std::make_unique<ServerProcess>(CommandLine{"/bin/sh", "-c", kGuardScript, m_path.string()});
    static_cast<void>(m_guard->start()); // A save must not fail for want of a guard.
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(m_path, ignored);
    m_guard->finish();
}

TemporaryFolder::TemporaryFolder() : Scratch(temporaryStem()) {
    if (mkdir(path().c_str(), S_IRWXU) != 0)
        raise(Code::FileUnwritable, fmt::format("No temporary folder can be made: {}.", std::strerror(errno)),
              "Set TMPDIR to a folder that you may write in.");
}

} // namespace wd
