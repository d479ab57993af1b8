#pragma once

#include "os/channel.h"

namespace wd::worker {

/// Holds buffers and runs kernels for one client, until it goes away.
void serve(const Channel& channel);

} // namespace wd::worker
