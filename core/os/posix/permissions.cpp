#include "os/files.h"

#include <unistd.h>

namespace wd {

bool isWritable(const std::filesystem::path& path) {
    return access(path.c_str(), W_OK) == 0;
}

} // namespace wd
