#pragma once

#include "ui/session/run_controller.h"

namespace wd::ui {

/// The devices of this machine and of the user's remote machines, and which of them is chosen.
class DeviceModel : public QObject {
    Q_OBJECT
public:
    DeviceModel(ProjectSession& session, RunController& controller, QObject* parent);

    const std::vector<DeviceInfo>& all() const { return m_devices; }
    /// It is null until the devices have been listed.
    const DeviceInfo* chosen() const { return m_devices.empty() ? nullptr : &m_devices[m_chosen]; }
    /// The CPU device on the chosen device's machine.
    DeviceInfo cpuDevice() const;

    void choose(std::size_t index);
    /// Chooses the first GPU, unless one is chosen. It returns false where there is no GPU.
    bool chooseGpu();
    /// Lists the remote devices anew and chooses that at `address`. With no address, the choice stays if it can.
    void reloadRemotes(const std::string& address = {});

signals:
    void changed();

private:
    ProjectSession& m_session;
    std::vector<DeviceInfo> m_devices;
    std::size_t m_chosen = 0;
};

} // namespace wd::ui
