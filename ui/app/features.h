#pragma once

namespace wd::ui {

struct Services;

// Each is defined in install.cpp of the feature's folder.
void installBuffers(Services& services);
void installClassroom(Services& services);
void installDebugger(Services& services);
void installEditor(Services& services);
void installExport(Services& services);
void installFiles(Services& services);
void installLaunch(Services& services);
void installListings(Services& services);
void installProblems(Services& services);
void installProfiler(Services& services);
void installRemotes(Services& services);
void installRun(Services& services);
void installSignature(Services& services);
void installToolchain(Services& services);
void installTuning(Services& services);
void installView(Services& services);

/// Their order is that of the tabs in an area, and of the entries in a group of a menu. The view lists all panels, so
/// it comes last.
constexpr void (*kFeatures[])(Services&) = {installFiles,     installEditor,    installSignature, installListings,
                                            installToolchain, installLaunch,    installBuffers,   installProblems,
                                            installRun,       installClassroom, installProfiler,  installDebugger,
                                            installTuning,    installRemotes,   installExport,    installView};

} // namespace wd::ui
