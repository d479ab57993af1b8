#pragma once

// Each of these functions refines a known error. It reads details from the pasted text, and corrects the command.

#include "compiler/known_errors.h"

namespace wd::corrections {

void useOlderGcc(PastedError& pasted, Finding& finding);
void useWorkingCompiler(PastedError& pasted, Finding& finding);
void useVisualStudio(PastedError& pasted, Finding& finding);
void useLocalEnvironment(PastedError& pasted, Finding& finding);
void allowVisualStudio(PastedError& pasted, Finding& finding);
void dropCcbin(PastedError& pasted, Finding& finding);
void passToHostCompiler(PastedError& pasted, Finding& finding);
void replaceArchitecture(PastedError& pasted, Finding& finding);
void lowerArchitecture(PastedError& pasted, Finding& finding);
void raiseArchitecture(PastedError& pasted, Finding& finding);
void nameVersions(PastedError& pasted, Finding& finding);
void compileToPtx(PastedError& pasted, Finding& finding);
void compareCounts(PastedError& pasted, Finding& finding);
void use64Bits(PastedError& pasted, Finding& finding);
void nameExtern(PastedError& pasted, Finding& finding);

} // namespace wd::corrections
