// The targets that run kernels: the CPU device on any PTX, and the worker on any requests.

#include "device/launch_check.h"
#include "differential/probe.h"
#include "fuzz/targets.h"
#include "os/messages.h"
#include "ptx/parser.h"
#include "sim/cpu_device.h"
#include "worker/protocol.h"
#include "worker/server.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace wd::fuzz {
namespace {

using namespace worker;

constexpr std::uint64_t kMostBufferBytes = 1 << 16;
constexpr const char* kStorePtx = R"(.version 8.0
.target sm_90
.address_size 64
.global .u32 count;
.entry k(.param .u64 x) { .reg .b64 a; .reg .b32 v; ld.param.u64 a, [x]; atom.global.add.u32 v, [count], 1;
st.global.u32 [a], v; ret; })";

/// Makes a request that may rightly take long, or much memory, a small one.
template <class Request> void shrink(Request& request) {
    if constexpr (requires { request.launch; }) {
        Launch& launch = request.launch;
        launch.ptx = kStorePtx;
        launch.geometry.grid = {launch.geometry.grid.x % 4, launch.geometry.grid.y % 4, launch.geometry.grid.z % 4};
        launch.options.repeat %= 4;
        launch.options.hostThreads = 1;
    }
    if constexpr (requires { request.info; })
        if (request.info.isSound() && request.info.sizeBytes() > kMostBufferBytes) request.info.shape = {8};
    if constexpr (requires { request.area; }) request.area.height %= 64, request.area.width %= 64;
    if constexpr (requires { request.bins; }) request.bins %= 1024;
}

/// Each request after its length in two bytes.
std::string streamOf(std::initializer_list<Request> requests) {
    std::string stream;
    for (const Request& request : requests) {
        const std::string message = encodeMessage(request);
        stream += {static_cast<char>(message.size()), static_cast<char>(message.size() >> 8)};
        stream += message;
    }
    return stream;
}

} // namespace

bool runKernel(const std::string& ptx) {
    static const Bytes kInput(kMostBufferBytes, std::byte{1});
    static const std::unique_ptr<Device> kDevice = sim::makeCpuDevice();
    const auto run = [&] {
        const ptx::Module module = require(ptx::parse(ptx, "k.ptx"));
        if (module.entries().empty()) raise(Code::NoEntries, "", "");
        const ptx::Function& entry = *module.entries().back();
        const bool isObserved = ptx.size() % 2 == 0;
        Launch launch{
            .entry = entry.name,
            .geometry = {{2}, {40}, 256},
            .options = {.hostThreads = 1, .timeoutSeconds = 0.02, .sanitize = isObserved, .profile = isObserved}};
        for (const ptx::Variable& param : entry.params())
            launch.arguments.push_back(
                param.sizeBytes() == sizeof(std::uint64_t)
                    ? PackedValue{Bytes(param.sizeBytes()), {{0, 0}}}
                    : PackedValue{Bytes(std::min(param.sizeBytes(), kMostBufferBytes), std::byte{2})});
        require(checkLaunch(module, launch, kDevice->info()));
        Bytes output(kInput.size());
        const BoundBuffer buffer{0, "out", ScalarType::U8, kInput, output};
        kDevice->run(module, launch, {&buffer, 1}, {});
    };
    return attempt(run).has_value();
}

std::vector<std::string> kernelSeeds() {
    std::map<std::string, differential::Probe> probes; // One of each instruction.
    for (const differential::Probe& probe : differential::allProbes())
        probes.emplace(probe.name.substr(0, probe.name.find('.')), probe);
    std::vector<std::string> seeds = samples(".ptx");
    for (const auto& [name, probe] : probes) seeds.push_back(differential::moduleOf({&probe, 1}));
    return seeds;
}

bool serveRequests(const std::string& stream) {
    const int file = memfd_create("requests", MFD_CLOEXEC);
    const Channel sender(Descriptor(), Descriptor(dup(file)));
    bool isWhole = true;
    for (std::size_t at = 0; at + 2 <= stream.size();) {
        const std::size_t length = loadAs<std::uint16_t>(reinterpret_cast<const std::byte*>(&stream[at]));
        std::optional<Request> request = decodeMessage<Request>(stream.substr(at + 2, length));
        decodeMessage<Response<Run>>(stream.substr(at + 2, length)); // A client reads what a far worker sends.
        at += 2 + length;
        isWhole &= request.has_value();
        if (!request) continue;
        std::visit([](auto& one) { shrink(one); }, *request);
        sendMessage(sender, *request);
    }
    lseek(file, 0, SEEK_SET);
    serve(Channel(Descriptor(file), Descriptor(open("/dev/null", O_WRONLY | O_CLOEXEC))));
    return isWhole;
}

std::vector<std::string> requestSeeds() {
    const BufferInfo floats{ScalarType::F32, {4, 6}};
    const BufferInfo structs{
        ScalarType::U8, {3, 16}, false, false, {{"n", ScalarType::I32}, {"p", ScalarType::U64, 8, 4}}};
    const Plane plane = require(planeOf(floats, {}, Folding::Table));
    const Launch launch{.entry = "k", .geometry = {{2}, {3}}, .arguments = {{Bytes(8), {{0, 1}}}}};
    const Comparison both{{0, Stage::Output}, {0, Stage::Input}};
    const CreateBuffer plain{0, "x", floats, Fill::Random};
    const CreateBuffer linked{1, "s", structs, Fill::Iota, 0, {}, {{8, 0}}};
    const CreateBuffer variable{2, "count", {ScalarType::U32, {1}}, Fill::Ones, 0, {}, {}, "count"};
    using Verb = DebugCommand::Verb;
    return {
        streamOf({Hello{}, ListDevices{false}, plain, WriteInput{0, 4, Bytes(8)}, ReadBytes{0, Stage::Input, 4, 8},
                  KeepBuffers{{0}}}),
        streamOf({plain, linked, variable, Rewind{"cpu", Rewind::Earlier::Renew}, Run{"cpu", launch}, SwapBuffers{0, 0},
                  Compare{both}, FindNext{both}}),
        streamOf({plain, Summarize{{0}, plane}, ReadTile{both, true, plane, {0, 0, 2, 2, 2, 3}},
                  CountValues{both, false, plane, 0, 1, 8}, ReadTable{both, plane, {0, 0, 4, 6}}}),
        streamOf({plain, linked, StartDebugging{launch, 8}, Debug{{Verb::Start}}, Debug{{Verb::StepOver}},
                  Debug{{Verb::StepBack}}, Trace{launch, {1, 0}, 0}}),
    };
}

} // namespace wd::fuzz
