#pragma once

#include "ui/session/build_model.h"
#include "ui/session/device_model.h"

#include <QWidget>

class QComboBox;

namespace wd::ui {

/// The lists in the toolbar: kernel, device and target.
class ChoiceBar : public QWidget {
    Q_OBJECT
public:
    ChoiceBar(ProjectSession& session, const BuildModel& builds, DeviceModel& devices);

signals:
    void remotesRequested();

private:
    void showKernels();
    void showDevices();
    void showTargets();
    void chooseKernel(int index);
    void chooseDevice(int index);

    ProjectSession& m_session;
    const BuildModel& m_builds;
    DeviceModel& m_devices;
    QComboBox* m_kernel;
    QComboBox* m_device;
    QComboBox* m_target;
};

} // namespace wd::ui
