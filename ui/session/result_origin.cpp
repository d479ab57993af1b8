#include "ui/session/result_origin.h"

namespace wd::ui {

ResultOrigin ResultOrigin::now(const ProjectSession& session, const BuildModel& builds) {
    return {session.workspace().mainFile(), builds.build(), session.project()};
}

ResultOrigin::Staleness ResultOrigin::comparedWith(const ResultOrigin& present) const {
    if (file != present.file) return Staleness::OtherFile;
    if (build->ptx.text != present.build->ptx.text) return Staleness::OlderBuild;
    const auto launchesOf = [](const Project& of) {
        return std::tie(of.constants, of.buffers, of.symbols, of.launches, of.expectations, of.prototype);
    };
    // A project that has been saved since names its data files from another folder.
    const bool hasMoved = project.path != present.project.path && !present.project.path.empty();
    const bool isSame =
        launchesOf(hasMoved ? project.movedTo(present.project.path) : project) == launchesOf(present.project);
    return isSame ? Staleness::None : Staleness::OtherLaunch;
}

} // namespace wd::ui
