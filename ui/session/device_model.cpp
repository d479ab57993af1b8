#include "ui/session/device_model.h"

#include "worker/remote_settings.h"

namespace wd::ui {

DeviceModel::DeviceModel(ProjectSession& session, RunController& controller, QObject* parent)
    : QObject(parent), m_session(session) {
    connect(&controller, &RunController::devicesListed, this, [this](const std::vector<DeviceInfo>& devices) {
        m_devices = devices;
        reloadRemotes();
    });
    controller.listDevices();
}

DeviceInfo DeviceModel::cpuDevice() const {
    DeviceInfo cpu = *std::ranges::find(m_devices, false, &DeviceInfo::isGpu);
    cpu.remote = chosen()->remote;
    return cpu;
}

void DeviceModel::choose(std::size_t index) {
    assert(index < m_devices.size());
    m_chosen = index;
    m_session.change([this](Workspace& next) {
        next.options.deviceCapability = chosen()->computeCapability;
        next.options.driverVersion = chosen()->driverVersion;
    });
    emit changed();
}

bool DeviceModel::chooseGpu() {
    const auto gpu = std::ranges::find_if(m_devices, &DeviceInfo::isGpu);
    if (gpu == m_devices.end()) return false;
    if (!chosen()->isGpu()) choose(static_cast<std::size_t>(gpu - m_devices.begin()));
    return true;
}

void DeviceModel::reloadRemotes(const std::string& address) {
    if (m_devices.empty()) return;
    const std::string wanted = address.empty() ? chosen()->address() : address;
    std::erase_if(m_devices, [](const DeviceInfo& device) { return !device.remote.empty(); });
    std::ranges::copy(remote::savedDevices().value_or(std::vector<DeviceInfo>()), std::back_inserter(m_devices));
    const auto found = std::ranges::find(m_devices, wanted, &DeviceInfo::address);
    choose(found == m_devices.end() ? 0 : static_cast<std::size_t>(found - m_devices.begin()));
}

} // namespace wd::ui
