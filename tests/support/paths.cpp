#include "support/paths.h"

#include "os/process.h"

namespace wd::test {

std::filesystem::path repositoryFile(const std::filesystem::path& relative) {
    const std::string moved = environmentVariable("WARPDESK_SOURCE_DIR");
    return (moved.empty() ? WARPDESK_SOURCE_DIR : moved) / relative;
}

} // namespace wd::test
