#pragma once

#include "device/cuda/driver.h"

#include <functional>

namespace wd::cuda {

/// Times work on the GPU's default stream, between two events.
class Stopwatch {
public:
    /// Puts the work on the stream.
    using Work = std::function<void()>;

    Stopwatch(const Driver& driver, std::uint64_t l2Bytes);

    /// The time includes some of the host's delay in launching. Past `timeoutSeconds`, unless that is 0, these two
    /// throw a Failure and leave the work running.
    double roughMs(const Work& work, double timeoutSeconds);
    /// Holds the stream until the work and both events are queued, and leaves out what the events themselves take.
    double exactMs(const Work& work, double timeoutSeconds);

    /// The driver blocks, with no timeout, on a copy and once its queue is full. Work that is timed calls this now and
    /// then to prevent that. It waits until all that was enqueued before its last call is done.
    void keepPace(double timeoutSeconds) const;

    /// Fills L2 with clean lines of a scratch buffer.
    void flushL2();
    /// Returns the bytes per second that a copy much larger than L2 reads and writes.
    double copyBytesPerSecond();

private:
    void loadHelpers();
    void enqueueBetweenEvents(const Work& work) const;
    void await(const Owned<Handle>& event, double timeoutSeconds) const;
    double awaitMs(double timeoutSeconds) const;
    double heldMs(const Work& work, double timeoutSeconds);

    const Driver& m_driver;
    std::uint64_t m_scratchBytes;
    Owned<Handle> m_start;
    Owned<Handle> m_end;
    Owned<Handle> m_pace;
    Owned<Handle> m_helpers;
    Owned<void*> m_release; ///< A word of the host's memory, for which the held stream waits.
    Owned<DevicePointer> m_scratch;
    Handle m_hold = nullptr;
    Handle m_sweep = nullptr;
    double m_eventsMs = 0;
    double m_copyBytesPerSecond = 0;
};

} // namespace wd::cuda
