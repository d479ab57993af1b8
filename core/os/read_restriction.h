#pragma once

#include <span>
#include <string>

namespace wd {

/// From now on this thread, and the threads and programs that it starts, can read no file but those at or below
/// `paths`. The system enforces that as each file is opened, whatever path or link leads to it. Returns false, and
/// restricts nothing, where the system cannot do so.
bool restrictReadsTo(std::span<const std::string> paths);

} // namespace wd
