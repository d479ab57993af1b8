#pragma once

#include "os/zeroed_memory.h"
#include "sim/exec/grid.h"

namespace wd::sim {

/// A kernel decoded, with the memory that all its blocks share: buffers, parameters, and __device__ and __constant__
/// variables. It refers to all that it is given.
class LoadedLaunch {
    const ptx::Module::Reach m_reach;
    AddressMap m_addresses;

public:
    LoadedLaunch(const ptx::Module& module, const Launch& toRun, std::span<const BoundBuffer> bound, Purpose purpose);

    /// Puts everything as it is before the kernel starts.
    void reset() const;
    Grid makeGrid(ObserverHost* observers) const {
        return {program, m_addresses, launch.geometry, launch.options, observers};
    }
    /// For RunResult::symbols.
    std::vector<Bytes> symbols() const;

    const Launch& launch;
    const std::span<const BoundBuffer> buffers;
    const Program program;

private:
    std::byte* hostOf(const ptx::Variable& variable) const;
    std::uint64_t addressOf(const ptx::Relocation& relocation) const;
    void initialise(const ptx::Variable& variable) const;
    void set(const ptx::Variable& variable, const PackedValue& value) const;

    std::vector<ZeroedMemory> m_storage;
    std::map<BufferId, std::uint64_t> m_bufferAddresses;
};

} // namespace wd::sim
