#pragma once

#include "base/finding.h"

#include <QTableWidget>

namespace wd::ui {

/// Every finding of the last build and the last run, each with its place and its fixes.
class ProblemsPanel : public QTableWidget {
    Q_OBJECT
public:
    explicit ProblemsPanel(QWidget* parent = nullptr);

    void showFindings(Findings findings);
    /// `label` gives the text of a button for what to do next about a finding, or none.
    void setFollowUps(std::function<QString(const Finding&)> label) { m_followUpLabel = std::move(label); }
    const Findings& findings() const { return m_findings; }

signals:
    void placeChosen(const wd::Location& place);
    void findingChosen(const wd::Finding& finding);
    void followUpChosen(const wd::Finding& finding);
    void quickFixChosen(const wd::QuickFix& quickFix);

private:
    Findings m_findings;
    std::function<QString(const Finding&)> m_followUpLabel;
};

} // namespace wd::ui
