#include "base/geometry.h"

namespace wd {

std::string toText(Dim3 size) {
    return fmt::format("({},{},{})", size.x, size.y, size.z);
}

} // namespace wd
