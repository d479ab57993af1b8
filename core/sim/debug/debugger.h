#pragma once

#include "device/debugging.h"
#include "device/device.h"

#include <memory>

namespace wd::sim {

/// One launch on the CPU device, under the user's control. It works in the buffers' outputs, from their inputs, which
/// must be apart.
class Debugger {
public:
    /// Holds the launch before its first instruction. Its MemoryAreas get ids from `firstArea` on. Throws a Failure.
    Debugger(Launch launch, std::vector<BoundBuffer> buffers, BufferId firstArea, std::vector<MemoryArea> sharedShapes);
    ~Debugger();

    /// Answers within a tenth of a second or so. A command that takes longer goes on, and the view says Running.
    DebugView perform(const DebugCommand& command);

private:
    struct Session;
    std::unique_ptr<Session> m_session;
};

} // namespace wd::sim
