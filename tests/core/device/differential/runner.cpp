#include "differential/probe.h"

#include "device/context.h"

namespace wd::differential {
namespace {

using ptx::Type;

constexpr std::size_t kProbesPerLaunch = 64;
constexpr std::uint32_t kBlockThreads = 256;
constexpr std::size_t kColumnBytes = kSamples * sizeof(std::uint64_t);
constexpr std::size_t kMaxOperands = 4;
constexpr std::size_t kScratchBytes = 32;

// Each thread has 32 bytes at inGlobal, inShared and inLocal; the shared array has three such parts for each.
constexpr std::string_view kPrologue = R"(.version 8.7
.target sm_90a
.address_size 64
.const .align 32 .b64 table[4] = {0x8182838485868788, 0x0102030405060708, 0xf1f2f3f4f5f6f7f8, 0xc1c2c3c4c5c6c7c8};
.visible .entry probes(.param .u64 pIn, .param .u64 pOut, .param .u64 pScratch, .param .u64 pObjects, .param .u64 pData) .maxntid 256 {
.shared .align 1024 .b8 shared[24576];
.local .align 32 .b8 local[32];
.reg .b32 tid, id, x<40>;
.reg .b64 in, out, inGlobal, inShared, inLocal, inConst, object, data, y<40>;
.reg .pred p, q;
mov.u32 tid, %tid.x; mov.u32 id, %ctaid.x; mad.lo.u32 id, id, 256, tid;
ld.param.u64 in, [pIn]; mad.wide.u32 in, id, 8, in;
ld.param.u64 out, [pOut]; mad.wide.u32 out, id, 8, out;
ld.param.u64 inGlobal, [pScratch]; mad.wide.u32 inGlobal, id, 32, inGlobal;
mov.u64 inShared, shared; mad.wide.u32 inShared, tid, 32, inShared;
mov.u64 inLocal, local; mov.u64 inConst, table;
)";

/// The samples of every type and operand, one column after another.
const Bytes& allSamples() {
    static const Bytes kBytes = [] {
        Bytes bytes;
        for (std::size_t type = 0; type < static_cast<std::size_t>(Type::Texref); ++type)
            for (std::size_t operand = 0; operand < kMaxOperands; ++operand) {
                const Column column =
                    samplesOf(static_cast<Type>(type) == Type::B128 ? Type::B64 : static_cast<Type>(type), operand);
                std::ranges::copy(std::as_bytes(std::span(column)), std::back_inserter(bytes));
            }
        return bytes;
    }();
    return kBytes;
}

std::string lineOf(const Probe& probe, std::size_t index) {
    // The probes of a launch use the same shared memory, so none may start before the last has ended.
    std::string line = fmt::format("{{ .reg .{} d; bar.sync 0; ", registerType(probe.result));
    if (probe.object.index() != 0)
        line += fmt::format("ld.param.u64 object, [pObjects]; add.u64 object, object, {}; ld.param.u64 data, [pData]; "
                            "add.u64 data, data, {}; ",
                            index * sizeof(TensorMap), index * kDataBytes);
    for (std::size_t i = 0; i < probe.operands.size(); ++i) {
        const Type type = probe.operands[i];
        line += fmt::format(
            fmt::runtime(type == Type::Pred
                             ? ".reg .pred {0}; ld.global.b32 x0, [in+{2}]; and.b32 x0, x0, 1; setp.ne.b32 {0}, x0, 0; "
                             : ".reg .{1} {0}; ld.global.{1} {0}, [in+{2}]; "),
            "abce"[i], registerType(type), (static_cast<std::size_t>(type) * kMaxOperands + i) * kColumnBytes);
    }
    return line + probe.body +
           fmt::format(fmt::runtime(probe.result == Type::Pred
                                        ? " selp.b32 x0, 1, 0, d; st.global.b32 [out+{1}], x0; }}\n"
                                        : " st.global.{0} [out+{1}], d; }}\n"),
                       registerType(probe.result), index * kColumnBytes);
}

/// Returns random bytes that are finite numbers in every format of floats.
Bytes firstData() {
    Bytes bytes(kDataBytes);
    for (std::size_t at = 0; at < kDataBytes; at += 2) {
        const auto bits = static_cast<std::uint16_t>(hashOf(fmt::format("{} data", at)) >> 8);
        storeAs(&bytes[at], static_cast<std::uint16_t>((bits & 0x83ff) | (bits & 0x400 ? 0x3c00 : 0x4000)));
    }
    return bytes;
}

void makeObject(Context& context, const Probe& probe, std::size_t index, Address place, Address data) {
    static const Bytes kData = firstData();
    require(context.write(data, kData));
    if (const auto* given = std::get_if<TensorMap>(&probe.object)) {
        TensorMap map = *given;
        map.address = data;
        return require(context.write(place, std::as_bytes(std::span(&map, 1))));
    }
    DefineTexture definition{kFirstTextureHandle + index, std::get<Texture>(probe.object)};
    definition.texture.image.start = data;
    for (const LaunchResult& failed : context.execute({{definition}}, {}, {})) {
        Finding finding = failed.findings.front();
        finding.message += fmt::format(" (In {}.)", probe.name);
        throw Failure(finding);
    }
    require(context.write(place, std::as_bytes(std::span(&definition.handle, 1))));
}

void runTogether(Context& context, std::span<const Probe> probes, Results& results) {
    require(context.reset());
    Launch launch{require(context.load({"probes.ptx", moduleOf(probes)})),
                  "probes",
                  {{kSamples / kBlockThreads}, {kBlockThreads}}};
    const auto addArgument = [&](const char* name, std::uint64_t sizeBytes) {
        const Address address = require(context.allocate(sizeBytes, {0, name, ScalarType::U64}));
        storeAs(launch.arguments.emplace_back(sizeof address).data(), address);
        return address;
    };
    require(context.write(addArgument("in", allSamples().size()), allSamples()));
    const Address out = addArgument("out", probes.size() * kColumnBytes);
    addArgument("scratch", kSamples * kScratchBytes);
    const Address objects = addArgument("objects", probes.size() * sizeof(TensorMap));
    const Address data = addArgument("data", probes.size() * kDataBytes);
    for (std::size_t i = 0; i < probes.size(); ++i)
        if (probes[i].object.index() != 0)
            makeObject(context, probes[i], i, objects + i * sizeof(TensorMap), data + i * kDataBytes);
    if (std::ranges::any_of(probes, &Probe::isClustered)) launch.geometry.cluster = {2};
    for (const Finding& finding : require(context.launch(launch, {}, {})).findings) throw Failure(finding);
    for (std::size_t i = 0; i < probes.size(); ++i) {
        Column& column = results[probes[i].name] = Column(kSamples);
        require(context.read(out + i * kColumnBytes, std::as_writable_bytes(std::span(column))));
        if (probes[i].object.index() == 0) continue;
        Column left(kSamples);
        require(context.read(data + i * kDataBytes, std::as_writable_bytes(std::span(left))));
        std::ranges::transform(column, left, column.begin(), std::plus());
    }
    context.unload(launch.module);
}

} // namespace

std::string registerType(Type type) {
    return type == Type::Pred ? "pred" : fmt::format("b{}", std::max(16U, 8 * sizeOf(type)));
}

std::string moduleOf(std::span<const Probe> probes) {
    std::string text(kPrologue);
    for (std::size_t i = 0; i < probes.size(); ++i) text += lineOf(probes[i], i);
    return text + "ret;\n}\n";
}

Results run(Device& device, std::span<const Probe> probes) {
    const std::unique_ptr<Context> context = require(device.createContext());
    Results results;
    for (std::size_t first = 0; first < probes.size(); first += kProbesPerLaunch) {
        const auto batch = probes.subspan(first, std::min(kProbesPerLaunch, probes.size() - first));
        if (Result<void> outcome = attempt([&] { runTogether(*context, batch, results); }); !outcome) {
            outcome.error().message +=
                fmt::format(" (In the probes from {} to {}.)", batch.front().name, batch.back().name);
            throw Failure(outcome.error());
        }
    }
    return results;
}

} // namespace wd::differential
