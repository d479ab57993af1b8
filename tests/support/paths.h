#pragma once

#include <filesystem>

namespace wd::test {

/// Returns a path in the repository. Set WARPDESK_SOURCE_DIR if the tests were built in another checkout.
std::filesystem::path repositoryFile(const std::filesystem::path& relative);

} // namespace wd::test
