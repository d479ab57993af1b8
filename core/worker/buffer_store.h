#pragma once

#include "device/context.h"
#include "os/zeroed_memory.h"
#include "worker/protocol.h"

#include <map>

namespace wd::worker {

/// The worker's buffers, at each Stage. Inputs and earlier results are in the worker's own memory. Outputs are on the
/// device, and come back from a GPU only when they are looked at. Its functions throw a Failure.
class BufferStore {
public:
    void create(const CreateBuffer& request);
    void writeInput(const WriteInput& request);
    void keepOnly(std::span<const BufferId> ids);

    /// Lets go of the last run's outputs, and keeps or drops earlier results for a run on this device.
    void endRun(StartRun::Earlier earlier, const std::string& nextDeviceId);
    /// Puts the inputs on the device. The context must last until the next endRun().
    std::vector<Address> startRun(Context& context, ModuleId module, std::span<const BufferTarget> targets);
    /// Call this whenever the device's memory may have changed. Only the results of a launch are worth keeping.
    void noteOutputsChanged(bool byLaunch);

    const BufferInfo& info(BufferId id) { return find(id).request.info; }
    std::span<std::byte> input(BufferId id) { return find(id).input.span(); }
    std::span<const std::byte> bytes(BufferRef ref);
    Values values(BufferRef ref) { return {find(ref.id).request.info, bytes(ref)}; }

private:
    using Memory = std::shared_ptr<ZeroedMemory>;

    struct Buffer {
        CreateBuffer request;
        ZeroedMemory input;
        /// These are the offsets and sizes of the only bytes of an empty buffer that count as written.
        std::vector<std::pair<std::uint64_t, std::uint64_t>> givenRanges;
        bool isOnDevice = false;
        ZeroedMemory download;
        bool isDownloadCurrent = false;
        Memory previous;
        Memory otherDevice;
    };

    Buffer& find(BufferId id);
    Address place(Buffer& buffer, const BufferTarget& target, ModuleId module);
    std::span<const std::byte> output(Buffer& buffer);

    std::map<BufferId, Buffer> m_buffers;
    Context* m_context = nullptr;
    std::string m_deviceId;
    bool m_hasResults = false; ///< A launch has been made since the run started.
};

/// Returns a part of some bytes, or throws a Failure if it is not inside them.
template <class Byte>
std::span<Byte> partOf(std::span<Byte> bytes, std::uint64_t offsetBytes, std::uint64_t sizeBytes) {
    if (offsetBytes > bytes.size() || sizeBytes > bytes.size() - offsetBytes)
        raise(Code::DeviceError, "The worker was asked for bytes outside a buffer.", "Run the kernel again.");
    return bytes.subspan(offsetBytes, sizeBytes);
}

} // namespace wd::worker
