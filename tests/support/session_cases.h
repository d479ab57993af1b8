#pragma once

// These checks must hold for a run on either device.

#include "support/bench.h"

namespace wd::test {

void checkLaunchLimits(Bench& bench);
void checkRepeatsStartFromTheInputs(Bench& bench);
void checkRecoveryFromFaultsAndTimeouts(Bench& bench);
void checkLinkedModuleRuns(Bench& bench);

void checkStateLasts(Bench& bench);
void checkRunsStartAfresh(Bench& bench);
void checkLongSequences(Bench& bench);
void checkFaultsNameTheirStep(Bench& bench);
void checkTimeoutInASequence(Bench& bench);
void checkLastWriteInASequence(Bench& bench);

} // namespace wd::test
