#pragma once

#include "buffers/plane.h"
#include "worker/protocol.h"

namespace wd::ui {

/// What a view shows.
struct BufferSelection {
    std::string label;
    BufferInfo info{.shape = {0}};
    /// Where it is no difference, the other side is the input, and tells which cells have changed.
    worker::Comparison of;
    bool isDifference = false;
    Plane plane;
};

} // namespace wd::ui
