#pragma once

#include "device/cuda/gpu_memory.h"
#include "os/zeroed_memory.h"

namespace wd::cuda {

/// Compares ranges of a GPU's memory where they lie. Its functions throw a Failure.
class MemoryComparer {
public:
    explicit MemoryComparer(const Driver& driver);

    /// If `other` is null, the range is compared with zeros.
    bool differs(MemoryRange range, DevicePointer other);

private:
    const Driver& m_driver;
    Owned<Handle> m_module;
    Owned<DevicePointer> m_verdict;
    Handle m_kernel = nullptr;
};

/// The contents of some ranges of a GPU's memory. They are kept on the GPU if it has room, and otherwise on the host.
class GpuSnapshot {
public:
    GpuSnapshot(const Driver& driver, MemoryComparer& comparer, std::span<const MemoryRange> ranges);

    /// Forgets the ranges that are still as they were, so that restoring leaves them in the L2 cache.
    void dropUnchanged(MemoryComparer& comparer);
    void restore() const;

private:
    /// A range of zeros has no copy.
    struct Copy {
        MemoryRange range;
        Owned<DevicePointer> onGpu;
        ZeroedMemory onHost;
        bool isNeeded = true;
    };

    const Driver& m_driver;
    std::vector<Copy> m_copies;
};

} // namespace wd::cuda
