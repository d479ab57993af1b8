#include "sim/cpu_device.h"

#include "os/process.h"
#include "sim/cpu_context.h"
#include "sim/exec/simd.h"
#include "sim/isa/instruction_table.h"

namespace wd::sim {
namespace {

class CpuDevice : public Device {
public:
    const DeviceInfo& info() const override { return m_info; }

    Result<std::unique_ptr<Context>> createContext() override { return std::make_unique<CpuContext>(m_info); }

private:
    // A buffer is held twice, as input and as output.
    DeviceInfo m_info{.id = std::string(kCpuDeviceId),
                      .name = "the CPU device",
                      .detail =
                          fmt::format("{} host threads, {}", std::thread::hardware_concurrency(), nameOf(simdTarget())),
                      .computeCapability = 90,
                      .limits = {.memoryBytes = physicalMemoryBytes() / 2}};
};

} // namespace

std::unique_ptr<Device> makeCpuDevice() {
    return std::make_unique<CpuDevice>();
}

std::string describeInstructions() {
    return toMarkdown(InstructionTable::instance());
}

} // namespace wd::sim
