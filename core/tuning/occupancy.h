#pragma once

#include "base/embedded_file.h"
#include "compiler/service/build_service.h"
#include "player/player.h"

namespace wd {

/// What ptxas says that a kernel takes.
struct KernelResources {
    int registers = 0; ///< These four are a thread's.
    int stackBytes = 0;
    int spillStoreBytes = 0;
    int spillLoadBytes = 0;
    int staticSharedBytes = 0;
    int barriers = 0;
};

/// From the log of `ptxas --verbose`. Nothing where it does not name the entry.
std::optional<KernelResources> readResources(std::string_view log, std::string_view entry);

/// How full a multiprocessor gets with blocks of one size.
struct Occupancy {
    int threads = 0;
    int blocks = 0;
    int warps = 0;
    double fraction = 0;
    std::vector<std::string> limits; ///< What keeps more blocks out: "registers", "shared memory".
};

struct OccupancyReport {
    std::string target; ///< "sm_90"
    std::string assembler;
    KernelResources resources;
    std::uint64_t dynamicSharedBytes = 0;
    Occupancy launch;
    std::vector<Occupancy> bySize; ///< For each number of whole warps, with the same shared memory.

    /// "32 registers a thread, 4096 bytes of shared memory, no spills"
    std::string resourcesText() const;
    /// The launch's occupancy, what limits it, and a block size that does better.
    std::string summary() const;
    /// Says whether the driver that ran the same launch agrees.
    std::string comparedWith(const GpuFacts& driver) const;
};

/// The architectures whose multiprocessors are known: 90 for sm_90.
std::vector<int> occupancyTargets();

/// resources/occupancy.
std::span<const EmbeddedFile> occupancySources();

/// Needs no GPU: ptxas gives the resources, and the toolkit's cuda_occupancy.h runs on the CPU device. Its calls
/// block, and belong to one thread at a time.
class OccupancyCalculator {
public:
    /// A `capability` of 0 stands for the PTX's own target.
    Result<OccupancyReport> calculate(const TextFile& ptx, const KernelSignature& kernel, const Geometry& geometry,
                                      int capability, const CompileOptions& options = {});

private:
    std::string ask(const std::vector<std::int64_t>& arguments);

    Player m_session;
    Build m_calculator;
};

} // namespace wd
