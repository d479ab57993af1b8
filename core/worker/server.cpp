#include "worker/server.h"

#include "device/cuda/cuda_device.h"
#include "device/launch_check.h"
#include "os/files.h"
#include "os/messages.h"
#include "ptx/parser.h"
#include "sim/cpu_device.h"
#include "sim/debug/debugger.h"
#include "sim/debug/tracing.h"
#include "worker/buffer_store.h"

namespace wd::worker {
namespace {

template <class Byte>
std::span<Byte> partOf(std::span<Byte> bytes, std::uint64_t offsetBytes, std::uint64_t sizeBytes) {
    if (offsetBytes > bytes.size() || sizeBytes > bytes.size() - offsetBytes)
        raise(Code::DeviceError, "The worker was asked for bytes outside a buffer.", "Run the kernel again.");
    return bytes.subspan(offsetBytes, sizeBytes);
}

class Server {
public:
    explicit Server(const Channel& channel) : m_channel(channel) {}

    static std::uint32_t answer(const Hello&) { return kProtocolVersion; }

    std::vector<DeviceInfo> answer(const ListDevices& request) {
        std::vector<DeviceInfo> devices;
        if (request.withGpus)
            for (const std::unique_ptr<Device>& gpu : gpus()) devices.push_back(gpu->info());
        devices.push_back(m_cpu->info());
        return devices;
    }

    Done answer(const CreateBuffer& request) {
        buffersToChange().create(request);
        return {};
    }

    Done answer(const WriteInput& request) {
        std::ranges::copy(request.bytes,
                          partOf(m_buffers.input(request.id), request.offsetBytes, request.bytes.size()).begin());
        return {};
    }

    Done answer(const KeepBuffers& request) {
        buffersToChange().keepOnly(request.ids);
        return {};
    }

    Done answer(const Rewind& request) {
        buffersToChange().rewind(request);
        return {};
    }

    Done answer(const SwapBuffers& request) {
        buffersToChange().swap(request.one, request.other);
        return {};
    }

    RunResult answer(Run& request) {
        Launch& launch = request.launch;
        Device& chosen = device(request.deviceId);
        const ptx::Module& module = moduleOf(launch);
        require(checkLaunch(module, launch, chosen.info()));
        const BufferStore::Binding binding = buffersToChange().bind(launch, module);
        RunResult result = chosen.run(module, launch, binding.buffers, [this](double fraction) {
            sendMessage(m_channel, Response<Run>(Progress{fraction}));
        });
        m_buffers.commit(binding, result);
        return result;
    }

    Done answer(StartDebugging& request) {
        const ptx::Module& module = moduleOf(request.launch);
        require(checkLaunch(module, request.launch, m_cpu->info()));
        request.launch.options = {.sanitize = true}; // It starts again whenever it goes back.
        m_debugged = buffersToChange().bind(request.launch, module);
        m_debugger.emplace(std::move(request.launch), m_debugged.buffers, request.firstArea,
                           std::move(request.sharedShapes));
        m_buffers.commit(m_debugged, {.hasOutputs = true});
        return {};
    }

    DebugView answer(const Debug& request) {
        if (!m_debugger) raise(Code::Stopped, "The debugging has ended.", "Start it again.");
        DebugView view = m_debugger->perform(request.command);
        for (const MemoryArea& area : view.areas) {
            m_buffers.create({area.id, area.name, {area.type, area.shape}});
            const std::span<std::byte> bytes = m_buffers.input(area.id);
            std::copy_n(area.bytes.begin(), std::min(area.bytes.size(), bytes.size()), bytes.begin());
        }
        return view;
    }

    std::optional<LastWriter> answer(Trace& request) {
        const ptx::Module& module = moduleOf(request.launch);
        require(checkLaunch(module, request.launch, m_cpu->info()));
        const BufferStore::Binding binding = buffersToChange().bind(request.launch, module);
        const BufferInfo info = m_buffers.info(request.byte.buffer);
        sim::TraceRequest wanted{request.byte, info.cellBytes()};
        for (BufferId map = 0; request.firstMap && map < kTouchMaps; ++map)
            wanted.maps[map] = partOf(m_buffers.input(*request.firstMap + map), 0, 4 * info.cellCount());
        auto [result, author] = sim::trace(module, request.launch, binding.buffers, wanted, {});
        m_buffers.commit(binding, result);
        return std::move(author);
    }

    Bytes answer(const ReadBytes& request) {
        const auto bytes = partOf(m_buffers.bytes({request.id, request.stage}), request.offsetBytes, request.sizeBytes);
        return {bytes.begin(), bytes.end()};
    }

    Statistics answer(const Summarize& request) {
        return summarize(m_buffers.values(request.buffer), m_buffers.values({request.buffer.id, Stage::Input}),
                         request.part);
    }

    Tile answer(const ReadTile& request) {
        const auto [values, other] = valuesOf(request.of);
        return reduceTile({values, request.wantsErrors ? &other : nullptr, request.of.tolerance}, request.plane,
                          request.area, request.reduction);
    }

    std::vector<std::uint64_t> answer(const CountValues& request) {
        const auto [values, other] = valuesOf(request.of);
        return countValues({values, request.wantsErrors ? &other : nullptr, request.of.tolerance}, request.plane,
                           request.low, request.high, request.bins);
    }

    std::vector<TableCell> answer(const ReadTable& request) {
        const auto [values, other] = valuesOf(request.of);
        return readTable(values, other, request.of.tolerance, request.plane, request.area);
    }

    std::optional<std::uint64_t> answer(const FindNext& request) {
        const auto [values, other] = valuesOf(request.of);
        return findNext(request.sought, values, other, request.of.tolerance, request.start);
    }

    Difference answer(const Compare& request) {
        const auto [values, other] = valuesOf(request.of);
        return compare(values, other, request.of.tolerance);
    }

private:
    /// The debugger works in their memory.
    BufferStore& buffersToChange() {
        m_debugger.reset();
        m_debugged = {};
        return m_buffers;
    }

    const std::vector<std::unique_ptr<Device>>& gpus() {
        if (!m_gpus) m_gpus = cuda::findGpus();
        return *m_gpus;
    }

    Device& device(const std::string& id) {
        if (id == kCpuDeviceId) return *m_cpu;
        for (const std::unique_ptr<Device>& gpu : gpus())
            if (gpu->info().id == id) return *gpu;
        raise(Code::DeviceError, fmt::format("There is no device {}.", id), "Choose another device.");
    }

    /// The launches of a sequence share their PTX.
    const ptx::Module& moduleOf(const Launch& launch) {
        if (const TextFile file{launch.ptxName, launch.ptx}; file != m_parsed || file.text.empty()) {
            m_parsed = {};
            m_module = require(ptx::parse(file.text, file.path));
            m_parsed = file;
        }
        return m_module;
    }

    std::pair<Values, Values> valuesOf(const Comparison& comparison) {
        std::pair values(m_buffers.values(comparison.buffer), m_buffers.values(comparison.other));
        if (values.first.size() != values.second.size())
            raise(Code::BadData, "The two buffers have different numbers of values.", "Compare buffers of one size.");
        return {values.first, values.second.inOrderOf(values.first)};
    }

    const Channel& m_channel;
    std::unique_ptr<Device> m_cpu = sim::makeCpuDevice();
    std::optional<std::vector<std::unique_ptr<Device>>> m_gpus;
    BufferStore m_buffers;
    TextFile m_parsed;
    ptx::Module m_module;
    BufferStore::Binding m_debugged;
    std::optional<sim::Debugger> m_debugger;
};

} // namespace

void serve(const Channel& channel) {
    Server server(channel);
    serveMessages<Request>(channel, server);
}

} // namespace wd::worker
