#include "ui/window/choice_bar.h"

#include "ptx/mangled_name.h"
#include "ui/common/qt_text.h"
#include "ui/common/widgets.h"
#include "ui/signature/template_dialog.h"
#include "ui/window/desk.h"
#include "worker/remote_settings.h"

#include <QComboBox>

namespace wd::ui {
namespace {

constexpr int kTemplateRole = Qt::UserRole + 1;

QComboBox* addList(QHBoxLayout& layout, const QString& objectName, const QString& caption, int letters) {
    auto* list = new QComboBox;
    list->setObjectName(objectName);
    list->setMinimumContentsLength(letters);
    list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* label = new QLabel(caption);
    label->setBuddy(list);
    layout.addSpacing(6);
    layout.addWidget(label);
    layout.addWidget(list);
    return list;
}

} // namespace

ChoiceBar::ChoiceBar(Desk& desk, QWidget* parent) : QWidget(parent), m_desk(desk) {
    QHBoxLayout* layout = row({});
    setLayout(layout);
    m_kernel = addList(*layout, "kernel", tr("&Kernel"), 20);
    m_device = addList(*layout, "device", tr("Dev&ice"), 20);
    m_target = addList(*layout, "target", tr("Tar&get"), 10);
    layout->addSpacing(6);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Preferred);

    connect(&desk, &Desk::built, this, &ChoiceBar::showKernels);
    connect(&desk, &Desk::built, this, &ChoiceBar::showTargets);
    connect(m_kernel, &QComboBox::activated, this, &ChoiceBar::chooseKernel);
    connect(m_device, &QComboBox::activated, this, &ChoiceBar::chooseDevice);
    connect(m_target, &QComboBox::activated, this, [this] {
        m_desk.change(
            [&](Workspace& next) { next.options.architecture = m_target->currentData().toString().toStdString(); });
    });
}

void ChoiceBar::setDevices(std::vector<DeviceInfo> devices) {
    m_devices = std::move(devices);
    m_chosen = 0;
    showRemotes({});
}

void ChoiceBar::showRemotes(const std::string& address) {
    if (m_devices.empty()) return;
    const std::string wanted = address.empty() ? device()->address() : address;
    std::erase_if(m_devices, [](const DeviceInfo& device) { return !device.remote.empty(); });
    std::ranges::copy(remote::savedDevices().value_or(std::vector<DeviceInfo>()), std::back_inserter(m_devices));
    m_device->clear();
    for (const DeviceInfo& device : m_devices) {
        const QString name = device.isGpu() ? toQt(device.name + " (" + device.id + ")") : tr("CPU (built in)");
        m_device->addItem(device.remote.empty() ? name : toQt(device.remote) + ": " + name);
        m_device->setItemData(m_device->count() - 1, plainTip(device.detail), Qt::ToolTipRole);
        if (device.address() == wanted) m_device->setCurrentIndex(m_device->count() - 1);
    }
    m_device->addItem(tr("Remote devices…"));
    chooseDevice();
}

const DeviceInfo* ChoiceBar::device() const {
    return m_devices.empty() ? nullptr : &m_devices[m_chosen];
}

std::optional<DeviceInfo> ChoiceBar::chooseGpu() {
    const auto gpu = std::ranges::find_if(m_devices, &DeviceInfo::isGpu);
    if (gpu == m_devices.end()) return std::nullopt;
    if (!device() || !device()->isGpu()) {
        m_device->setCurrentIndex(static_cast<int>(gpu - m_devices.begin()));
        chooseDevice();
    }
    // The results are compared inside one worker, and every worker has a CPU device.
    return cpuDevice();
}

DeviceInfo ChoiceBar::cpuDevice() const {
    DeviceInfo cpu = *std::ranges::find(m_devices, false, &DeviceInfo::isGpu);
    cpu.remote = device()->remote;
    return cpu;
}

void ChoiceBar::chooseDevice() {
    if (m_device->currentIndex() == std::ssize(m_devices)) {
        m_device->setCurrentIndex(static_cast<int>(m_chosen));
        emit remotesRequested();
        return;
    }
    m_chosen = static_cast<std::size_t>(m_device->currentIndex());
    m_desk.change([&](Workspace& next) {
        next.options.deviceCapability = device()->computeCapability;
        next.options.driverVersion = device()->driverVersion;
    });
}

void ChoiceBar::showKernels() {
    const Build& build = *m_desk.build();
    if (build.kernels.empty() && build.templates.empty() && hasErrors(build.compilation.findings)) return;
    m_kernel->clear();
    for (const KernelSignature& kernel : build.kernels) {
        const std::string name = lastingName(build, kernel);
        m_kernel->addItem(toQt(name == kernel.name ? name : ptx::demangle(name).full()), toQt(name));
    }
    for (int i = 0; const KernelTemplate& pattern : build.templates) {
        m_kernel->addItem(tr("%1<…> new instance").arg(toQt(pattern.name)));
        m_kernel->setItemData(m_kernel->count() - 1, i++, kTemplateRole);
    }
    m_kernel->setCurrentIndex(build.chosenKernel() ? static_cast<int>(build.chosen) : -1);
}

void ChoiceBar::chooseKernel(int index) {
    const auto choose = [this](const QString& name) {
        m_desk.change([&](Workspace& next) { next.kernel = name.toStdString(); });
    };
    const QVariant pattern = m_kernel->itemData(index, kTemplateRole);
    if (!pattern.isValid()) {
        choose(m_kernel->itemData(index).toString());
        return;
    }
    auto* dialog = new TemplateDialog(m_desk.build()->templates.at(pattern.toULongLong()), this);
    connect(dialog, &TemplateDialog::instanceChosen, this, choose);
    connect(dialog, &QDialog::rejected, this, &ChoiceBar::showKernels);
    dialog->open();
}

void ChoiceBar::showTargets() {
    const QString chosen = toQt(m_desk.workspace().options.architecture);
    m_target->clear();
    m_target->addItem(tr("the device's"), QString());
    for (const int number : m_desk.build()->compilation.architectures)
        m_target->addItem(QString("sm_%1").arg(number), QString("sm_%1").arg(number));
    if (!chosen.isEmpty() && m_target->findData(chosen) < 0) m_target->addItem(chosen, chosen);
    m_target->setCurrentIndex(chosen.isEmpty() ? 0 : m_target->findData(chosen));
}

} // namespace wd::ui
