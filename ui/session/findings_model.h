#pragma once

#include "player/access_trace.h"
#include "ui/session/debug_model.h"

namespace wd::ui {

/// All findings that hold now: those of the last run, of the build, and of any feature that publishes its own.
class FindingsModel : public QObject {
    Q_OBJECT
public:
    FindingsModel(const BuildModel& builds, RunModel& runs, DebugModel& debugger, QObject* parent);

    const Findings& all() const { return m_all; }
    bool hasFindingsOfRun() const { return m_lastWrite || !m_ofRun.empty(); }
    /// All but those of a run of other code, whose lines mean nothing in the present text.
    std::span<const Finding> toUnderline() const;
    /// Replaces the findings that were published under this name.
    void publish(const std::string& origin, Findings findings);
    /// Lists the answer to "Who Wrote This?" first, in place of the last answer.
    void setLastWrite(std::optional<LastWrite> lastWrite);

    /// What the user can do next about a finding.
    FollowUp followUpOf(const Finding& finding) const;
    void followUp(const Finding& finding);

signals:
    void changed();
    /// The list holds something that the user has asked for.
    void answered();

private:
    void collect();

    const BuildModel& m_builds;
    RunModel& m_runs;
    DebugModel& m_debugger;
    std::optional<LastWrite> m_lastWrite;
    Findings m_ofRun;
    std::map<std::string, Findings> m_published;
    Findings m_all;
};

} // namespace wd::ui
