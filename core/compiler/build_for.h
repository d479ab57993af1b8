#pragma once

// "Build for": the toolkit and the target for a MATLAB release, a card or a driver that need not be in this machine.

#include "compiler/toolkit.h"
#include "compiler/versions.h"

namespace wd {

/// A destination as the user words it. What is left empty does not matter.
struct DestinationText {
    std::string matlabRelease; ///< "R2020a"
    std::string card;          ///< "GeForce MX130", "5.0" or "sm_50"
    std::string driver;        ///< "535.104", or the CUDA release that nvidia-smi shows: "12.2"
};

Result<Destination> readDestination(const DestinationText& text);
/// Reads parts in any order, between commas: "R2023a, GeForce MX130, driver 535".
Result<Destination> readDestination(std::string_view list);

/// An installed toolkit, or else one to fetch.
struct BuildPlan {
    Destination destination;
    int cudaVersion = 0;
    std::string toolkitRoot; ///< Empty until it is fetched.
    std::string architecture;

    /// Returns a sentence or two on the choice.
    std::string summary() const;
};

/// Fails where no toolkit fits, and says why and what else to do.
Result<BuildPlan> planBuild(const Destination& destination, std::span<const Toolkit> toolkits = installedToolkits());

/// Installs the plan's NVRTC and headers from NVIDIA's wheels, as a spare toolkit, if they are missing. Call it only
/// when the user has asked.
Result<BuildPlan> fetchToolkit(BuildPlan plan, const Machine& machine = {});

} // namespace wd
