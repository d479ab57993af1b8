#pragma once

// Remote machines belong to the user, not to a project: opening a project must never make a connection.

#include "worker/remote.h"

namespace wd::remote {

/// remotes.toml in the user's configuration folder.
std::filesystem::path settingsFile();

/// None where there is no file.
Result<std::vector<Remote>> loadRemotes();
/// Those of all the machines, as last seen.
Result<std::vector<DeviceInfo>> savedDevices();
Result<Remote> findRemote(const std::string& name);
/// Replaces any of the same name. These two leave a file that they cannot read as it is.
Result<void> saveRemote(const Remote& remote);
Result<void> removeRemote(const std::string& name);

} // namespace wd::remote
