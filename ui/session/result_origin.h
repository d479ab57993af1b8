#pragma once

#include "ui/session/build_model.h"

namespace wd::ui {

/// What a result was made from.
struct ResultOrigin {
    enum class Staleness : std::uint8_t { None, OtherLaunch, OlderBuild, OtherFile };

    std::string file; ///< The source, or else the PTX file.
    SharedBuild build = std::make_shared<const Build>();
    Project project;

    /// What is on the screen.
    static ResultOrigin now(const ProjectSession& session, const BuildModel& builds);
    Staleness comparedWith(const ResultOrigin& present) const;
};

} // namespace wd::ui
