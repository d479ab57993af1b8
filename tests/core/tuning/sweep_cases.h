#pragma once

#include "support/checks.h"
#include "support/command_line.h"
#include "support/paths.h"

namespace wd::test {

/// On either device, the sweep of tests/projects/tuned.warpdesk outlives every kind of failure.
inline void checkSweepSurvives(const std::string& device) {
    const QJsonValue report = askCli({"sweep", repositoryFile("tests/projects/tuned.warpdesk").generic_string(),
                                      "--device", device, "--timeout", "2"});
    QCOMPARE(findingsIn(report), "");
    QStringList statuses;
    for (const QJsonValue trial : report["sweep"]["trials"].toArray()) statuses << trial["status"].toString();
    QCOMPARE(statuses.join(' '), "correct correct not-launched compile-error timeout fault wrong");
    const QJsonValue trials = report["sweep"]["trials"];
    QCOMPARE(report["sweep"]["best"],
             trials[trials[0]["median_ms"].toDouble() < trials[1]["median_ms"].toDouble() ? 0 : 1]);
}

} // namespace wd::test
