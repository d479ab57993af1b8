#pragma once

#include "worker/client.h"

namespace wd {

/// Connects, asks for the machine's devices, and then saves it with them in the user's settings. With `copiesWorker`
/// it first puts this release's worker there.
Result<remote::Remote> addRemote(remote::Remote machine, bool copiesWorker, const std::stop_token& stop = {},
                                 const worker::WaitReport& onWait = {});

/// Returns "gpu1" for me@gpu1.example.org, or the partition if there is no host.
std::string suggestedName(const remote::Remote& machine);

} // namespace wd
