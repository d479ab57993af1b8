#pragma once

#include "compiler/service/build_service.h"
#include "player/player.h"

namespace wd {

/// What the user can do next about a finding of a run.
enum class FollowUp : std::uint8_t {
    None,
    Debug,  ///< Go to its moment.
    Replay, ///< A GPU cannot say where it arose; the CPU device's checker can.
};

FollowUp followUpFor(const Finding& finding, const RunReport& run);

struct DebugRequest {
    RunPlan plan;
    BuildRequest build; ///< That the plan's PTX came from.
    std::size_t step = 0;
    DebugCommand command; ///< The first.
};

struct DebugStart {
    std::shared_ptr<const RunPlan> plan; ///< With the PTX that is being debugged.
    DebugView view;
};

/// Compiles the sources with -G, and takes a step of the plan to where the command asks. It keeps the plan's own PTX
/// where that was given as a file, where -G fails, and where a finding arises only without it.
Result<DebugStart> startDebugging(DebugRequest request, BuildClient& compiler, Player& session,
                                  const std::stop_token& interruption = {}, const std::stop_token& stop = {});

/// The view's memory areas, for the inspector.
std::vector<PlannedBuffer> buffersOf(const DebugView& view);

} // namespace wd
