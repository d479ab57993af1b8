#include "sim/observed_run.h"

#include "sim/check/sanitizer.h"
#include "sim/profile/profiler.h"

#include <chrono>

namespace wd::sim {

LaunchResult runObserved(const LoadedLaunch& loaded, const RunOptions& options, const ProgressReport& onProgress,
                         Observer* extraObserver) {
    std::chrono::duration<double, std::milli> elapsed{};
    if (!options.sanitize) loaded.memory.unwritten.clear(); // Only the checker keeps track of what a launch writes.
    for (RaceChecker::WrittenRegions written;; loaded.restart()) {
        const auto start = std::chrono::steady_clock::now();
        ObserverHost observers(loaded.program(), options.sanitize);
        Grid grid = loaded.makeGrid(observers);
        std::optional<Sanitizer> sanitizer;
        std::optional<Profiler> profiler;
        if (options.sanitize) {
            observers.add(*loaded.undoLog);
            sanitizer.emplace(observers, grid, written);
        }
        if (options.profile) observers.add(profiler.emplace(observers));
        if (extraObserver) observers.add(*extraObserver);

        const std::optional<Finding> fault = grid.run(options, loaded.supervisor, onProgress);
        elapsed += std::chrono::steady_clock::now() - start;
        if (sanitizer && sanitizer->needsAnotherRun()) continue;
        LaunchResult result{.printed = grid.takePrinted(), .hasOutputs = true};
        if (sanitizer)
            result.findings = sanitizer->finish(fault);
        else if (fault)
            result.findings = {*fault};
        if (!fault) result.kernelMs = {elapsed.count()};
        if (profiler) result.profile = profiler->profile();
        return result;
    }
}

} // namespace wd::sim
