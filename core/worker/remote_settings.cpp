#include "worker/remote_settings.h"

#include "base/text.h"
#include "os/files.h"

#include <toml++/toml.h>

namespace fs = std::filesystem;

namespace wd::remote {
namespace {

[[noreturn]] void reject(std::string_view what, const toml::source_region& where) {
    raise(Code::BadData, fmt::format("The list of remote machines cannot be read: {}", what),
          "Correct the file, or delete it and add the machines again.",
          {settingsFile().generic_string(), static_cast<int>(where.begin.line)});
}

void checkKeys(const toml::table& table, std::initializer_list<std::string_view> known) {
    for (const auto& [key, node] : table)
        if (std::ranges::count(known, key.str()) == 0)
            reject(fmt::format("\"{}\" is none of {}.", key.str(), join(known, ", ")), node.source());
}

template <class T> T valueOf(const toml::node* node, std::string_view key) {
    if (!node) return {};
    // No key takes a float, and toml++ would cast a huge one to an integer unchecked.
    const std::optional<T> value = node->is_floating_point() ? std::nullopt : node->value<T>();
    if (!value) reject(fmt::format("{} has a value of the wrong kind.", key), node->source());
    return *value;
}

template <class T> T valueIn(const toml::table& table, std::string_view key) {
    return valueOf<T>(table.get(key), key);
}

template <class Read> void forEachIn(const toml::table& table, std::string_view key, Read read) {
    const toml::node* node = table.get(key);
    if (!node) return;
    if (!node->is_array()) reject(fmt::format("{} is not a list.", key), node->source());
    std::ranges::for_each(*node->as_array(), read);
}

const toml::table& tableOf(const toml::node& node) {
    if (!node.is_table()) reject("a table belongs here.", node.source());
    return *node.as_table();
}

Remote readRemote(const toml::table& table) {
    checkKeys(table, {"name", "host", "partition", "slurm_options", "worker", "device"});
    Remote remote{.name = valueIn<std::string>(table, "name"),
                  .host = valueIn<std::string>(table, "host"),
                  .partition = valueIn<std::string>(table, "partition"),
                  .worker = valueIn<std::string>(table, "worker")};
    forEachIn(table, "slurm_options", [&](const toml::node& option) {
        remote.slurmOptions.push_back(valueOf<std::string>(&option, "slurm_options"));
    });
    forEachIn(table, "device", [&](const toml::node& node) {
        const toml::table& device = tableOf(node);
        remote.devices.push_back({.id = valueIn<std::string>(device, "id"),
                                  .name = valueIn<std::string>(device, "name"),
                                  .detail = valueIn<std::string>(device, "detail"),
                                  .computeCapability = valueIn<int>(device, "capability"),
                                  .driverVersion = valueIn<int>(device, "driver"),
                                  .limits = {.sharedBytesPerBlock = valueIn<std::uint64_t>(device, "shared_bytes"),
                                             .memoryBytes = valueIn<std::uint64_t>(device, "memory_bytes")},
                                  .remote = remote.name});
    });
    if (const Result<void> sound = check(remote); !sound) reject(sound.error().message, table.source());
    return remote;
}

toml::table describe(const Remote& remote) {
    toml::array options;
    for (const std::string& option : remote.slurmOptions) options.push_back(option);
    toml::array devices;
    for (const DeviceInfo& device : remote.devices)
        devices.push_back(toml::table{{"id", device.id},
                                      {"name", device.name},
                                      {"detail", device.detail},
                                      {"capability", device.computeCapability},
                                      {"driver", device.driverVersion},
                                      {"shared_bytes", static_cast<std::int64_t>(device.limits.sharedBytesPerBlock)},
                                      {"memory_bytes", static_cast<std::int64_t>(device.limits.memoryBytes)}});
    return toml::table{{"name", remote.name},     {"host", remote.host},      {"partition", remote.partition},
                       {"worker", remote.worker}, {"slurm_options", options}, {"device", devices}};
}

Result<void> store(const std::vector<Remote>& remotes) {
    toml::array tables;
    for (const Remote& remote : remotes) tables.push_back(describe(remote));
    std::error_code ignored; // Writing the file says what is wrong.
    fs::create_directories(settingsFile().parent_path(), ignored);
    return writeFile(settingsFile(), [&](std::ostream& stream) { stream << toml::table{{"remote", tables}} << '\n'; });
}

} // namespace

fs::path settingsFile() {
    fs::path folder = environmentVariable(kOnWindows ? "APPDATA" : "XDG_CONFIG_HOME");
    if (folder.empty())
        folder = kOnWindows ? fs::path(environmentVariable("USERPROFILE")) / "AppData/Roaming"
                            : fs::path(environmentVariable("HOME")) / ".config";
    return folder / "warpdesk/remotes.toml";
}

Result<std::vector<Remote>> loadRemotes() {
    return attempt([] {
        std::vector<Remote> remotes;
        if (std::error_code ignored; !fs::exists(settingsFile(), ignored)) return remotes;
        try {
            const toml::table file = toml::parse(require(readTextFile(settingsFile())).text);
            checkKeys(file, {"remote"});
            forEachIn(file, "remote", [&](const toml::node& node) { remotes.push_back(readRemote(tableOf(node))); });
        } catch (const toml::parse_error& mistake) {
            reject(fmt::format("{}.", mistake.description()), mistake.source());
        }
        return remotes;
    });
}

Result<std::vector<DeviceInfo>> savedDevices() {
    return loadRemotes().map([](const std::vector<Remote>& remotes) {
        std::vector<DeviceInfo> devices;
        for (const Remote& remote : remotes)
            devices.insert(devices.end(), remote.devices.begin(), remote.devices.end());
        return devices;
    });
}

Result<Remote> findRemote(const std::string& name) {
    return loadRemotes().and_then([&](const std::vector<Remote>& remotes) -> Result<Remote> {
        const auto found = std::ranges::find(remotes, name, &Remote::name);
        if (found != remotes.end()) return *found;
        return fail(Code::DeviceError, fmt::format("There is no device or remote machine {}.", name),
                    "Choose one that warpdesk-cli devices lists, or add it with warpdesk-cli remote add.");
    });
}

Result<void> saveRemote(const Remote& remote) {
    return attempt([&] {
        require(check(remote));
        std::vector<Remote> remotes = require(loadRemotes());
        const auto same = std::ranges::find(remotes, remote.name, &Remote::name);
        (same == remotes.end() ? remotes.emplace_back() : *same) = remote;
        require(store(remotes));
    });
}

Result<void> removeRemote(const std::string& name) {
    return attempt([&] {
        require(findRemote(name));
        std::vector<Remote> remotes = require(loadRemotes());
        std::erase_if(remotes, [&](const Remote& remote) { return remote.name == name; });
        require(store(remotes));
    });
}

} // namespace wd::remote
