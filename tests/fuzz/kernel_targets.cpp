// The targets that run kernels: the CPU device on any PTX, and the worker on any requests.

#include "device/context.h"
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

void shrink(Launch& launch) {
    launch.geometry.grid = {launch.geometry.grid.x % 4, launch.geometry.grid.y % 4, launch.geometry.grid.z % 4};
}

/// Makes a request that may rightly take long, or much memory, a small one.
template <class Request> void shrink(Request& request) {
    if constexpr (requires { request.launch; }) shrink(request.launch);
    if constexpr (std::is_same_v<Request, StartRun>)
        if (request.ptx) request.ptx->text = kStorePtx;
    if constexpr (std::is_same_v<Request, Execute>) {
        request.list.passes %= 4;
        request.options.repeat %= 4;
        request.options.hostThreads = 1;
        for (Command& command : request.list.commands)
            if (auto* launch = std::get_if<Launch>(&command)) shrink(*launch);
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

Result<LaunchResult> runLastKernel(const std::string& ptx, std::uint64_t bufferBytes, std::uint64_t sharedBytes,
                                   const RunOptions& options) {
    static const std::unique_ptr<Device> kDevice = sim::makeCpuDevice();
    return attempt([&] {
        const ptx::Module module = require(ptx::parse(ptx, "k.ptx"));
        if (module.entries().empty()) raise(Code::NoEntries, "", "");
        const ptx::Function& entry = *module.entries().back();
        const std::unique_ptr<Context> context = require(kDevice->createContext());
        Launch launch{require(context->load({"k.ptx", ptx})), entry.name, {{2}, {40}, sharedBytes}};

        // The host maps these three next to each other, so a write past the buffer would show in a guard.
        const Bytes guard(4096, std::byte{0x5a});
        const auto allocate = [&](const Bytes& contents) {
            const Address address = require(context->allocate(contents.size(), {0, "out"}));
            require(context->write(address, contents));
            return address;
        };
        static Bytes ones; // Unoptimised code takes longer to fill this than to run a kernel.
        ones.resize(bufferBytes, std::byte{1});
        const std::array addresses{allocate(guard), allocate(ones), allocate(guard)};
        for (const ptx::Variable& param : entry.params()) {
            Bytes& argument = launch.arguments.emplace_back(std::min(param.sizeBytes(), bufferBytes), std::byte{2});
            if (argument.size() == sizeof(Address)) storeAs(argument.data(), addresses[1]);
        }
        LaunchResult result = require(context->launch(launch, options, {}));
        const auto isIntact = [&](Address address) {
            return std::ranges::equal(*context->viewInPlace(address, guard.size()), guard);
        };
        if (!isIntact(addresses[0]) || !isIntact(addresses[2]))
            result.findings.push_back(error(Code::DeviceError, std::string(kEscapeMessage), {}));
        return result;
    });
}

bool runKernel(const std::string& ptx) {
    const bool isObserved = ptx.size() % 2 == 0;
    return runLastKernel(ptx, kMostBufferBytes, 256,
                         {.hostThreads = 1, .timeoutSeconds = 0.02, .sanitize = isObserved, .profile = isObserved})
        .has_value();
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
        decodeMessage<Response<Execute>>(stream.substr(at + 2, length)); // A client reads what a far worker sends.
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
    // This is the address that the CPU device gives the first allocation after the module's one variable.
    Bytes pointer(sizeof(Address));
    storeAs(pointer.data(), Address{4} << 40 | Address{1} << 38);
    const Launch launch{0, "k", {{2}, {3}}, {pointer}};
    const Address address = loadAs<Address>(pointer.data());
    const StartRun start{"cpu", TextFile{"k.ptx"}, {{0}, {1}, {2, "count"}}, StartRun::Earlier::Renew};
    const Execute execute{
        {{launch, Rename{address, {1, "s"}}, Write{{address, 4}, Bytes(4)}, Exchange{address, address + 8, 8}}, 2}};
    const Comparison both{{0, Stage::Output}, {0, Stage::Input}};
    const CreateBuffer plain{0, "x", floats, Fill::Random};
    const CreateBuffer linked{1, "s", structs, Fill::Iota};
    const CreateBuffer variable{2, "count", {ScalarType::U32, {1}}, Fill::Ones};
    using Verb = DebugCommand::Verb;
    return {
        streamOf({Hello{}, ListDevices{false}, plain, WriteInput{0, 4, Bytes(8)}, ReadBytes{0, Stage::Input, 4, 8},
                  KeepBuffers{{0}}}),
        streamOf({plain, linked, variable, start, TakeSnapshot{}, execute, RestoreSnapshot{0}, start, Compare{both},
                  FindNext{both}}),
        streamOf({plain, Summarize{{0}, plane}, ReadTile{both, true, plane, {0, 0, 2, 2, 2, 3}},
                  CountValues{both, false, plane, 0, 1, 8}, ReadTable{both, plane, {0, 0, 4, 6}}}),
        streamOf({plain, linked, variable, start, StartDebugging{launch, 8}, Debug{{Verb::Start}},
                  Debug{{Verb::StepOver}}, Debug{{Verb::StepBack}}, Trace{launch, {1, 0}, 0}}),
    };
}

} // namespace wd::fuzz
