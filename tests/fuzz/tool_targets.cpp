// These targets read what compilers, linkers, servers and programs write. Where a reader refuses nothing, an input
// counts as accepted if the reader finds something in it.

#include "base/text.h"
#include "compiler/compiler_log.h"
#include "compiler/package_index.h"
#include "compiler/printf_check.h"
#include "compiler/program_device_code.h"
#include "compiler/program_link_errors.h"
#include "compiler/program_msvc_log.h"
#include "compiler/ptxas.h"
#include "compiler/service/source_record.h"
#include "fuzz/properties.h"
#include "fuzz/targets.h"
#include "injection/protocol.h"
#include "listing/glossary.h"
#include "listing/listing.h"
#include "os/messages.h"
#include "program/protocol.h"
#include "ptx/debug_info.h"
#include "ptx/linker.h"
#include "ptx/mangled_name.h"
#include "ptx/parser.h"

#include <algorithm>
#include <array>
#include <fstream>

// NOLINTBEGIN(bugprone-suspicious-missing-comma): many seeds take several lines.
namespace wd::fuzz {
namespace {

void expectTypes(std::span<const ptx::DebugVariable> variables) {
    for (const ptx::DebugVariable& variable : variables) expect(variable.type != nullptr, "A variable has a type");
}

bool readDwarf(const std::string& text) {
    const Result<ptx::Module> module = ptx::parse(text, "k.ptx");
    if (!isAccepted(module)) return false;
    const Result<ptx::DebugInfo> info = ptx::readDebugInfo(*module, text);
    if (!isAccepted(info)) return false;
    expectTypes(info->globals);
    for (const ptx::Function& function : module->functions)
        for (std::size_t position = 0; position < function.instructions.size(); ++position)
            for (const ptx::DebugScope* scope : info->scopesAt(function, position)) expectTypes(scope->variables);
    return !info->functions.empty();
}

/// Each line of .debug_info after its heading is one entry, or ends a list of children. The types are a float at
/// offset 14, a pointer at 19, a struct at 24, an array at 49 and a typedef at 57.
std::vector<std::string> dwarfSeeds() {
    return {R"(.version 8.0
.target sm_90, debug
.address_size 64
.global .align 8 .b8 g[48];
.entry k() {
.reg .f32 %f<2>;
$L__func_begin0:
mov.f32 %f1, 0f3F800000;
$L__tmp0:
ret;
$L__func_end0:
}
.file 1 "k.cu"
.section .debug_abbrev {
.b8 1, 17, 1, 3, 8, 0, 0
.b8 2, 36, 0, 3, 8, 62, 11, 11, 11, 0, 0
.b8 3, 15, 0, 73, 19, 0, 0
.b8 4, 19, 1, 3, 8, 11, 11, 0, 0
.b8 5, 13, 0, 3, 8, 73, 19, 56, 10, 0, 0
.b8 6, 1, 1, 73, 19, 0, 0
.b8 7, 33, 0, 55, 11, 0, 0
.b8 8, 22, 0, 3, 8, 73, 19, 0, 0
.b8 9, 46, 1, 17, 1, 18, 1, 3, 8, 0, 0
.b8 10, 52, 0, 3, 8, 73, 19, 2, 10, 0, 0
.b8 11, 11, 1, 85, 6, 0, 0
.b8 12, 52, 0, 3, 8, 73, 19, 2, 6, 0, 0
.b8 0
}
.section .debug_info {
.b32 128 .b8 2, 0 .b32 .debug_abbrev .b8 8
.b8 1, 107, 0
.b8 2, 102, 0, 4, 4
.b8 3 .b32 24
.b8 4, 83, 0, 16
.b8 5, 120, 0 .b32 14 .b8 2, 35, 0
.b8 5, 112, 0 .b32 19 .b8 2, 35, 8
.b8 0
.b8 6 .b32 24
.b8 7, 3
.b8 0
.b8 8, 84, 0 .b32 49
.b8 10, 103, 0 .b32 57 .b8 9, 3 .b64 g
.b8 9 .b64 $L__func_begin0, $L__func_end0 .b8 107, 0
.b8 10, 118, 0 .b32 14 .b8 5, 144, 177, 204, 149, 1
.b8 11 .b32 .debug_ranges
.b8 12, 119, 0 .b32 19 .b32 .debug_loc
.b8 0, 0, 0
}
.section .debug_ranges {
.b64 $L__tmp0, $L__func_end0, 0, 0
}
.section .debug_loc {
.b64 $L__tmp0, $L__func_end0 .b8 6, 0, 146, 177, 204, 149, 1, 8
.b64 0, 0
}
)"};
}

/// An object holds modules of PTX, each of which ends with a zero byte.
bool readObject(const std::string& bytes) {
    const std::filesystem::path path = scratchFolder() / "spoilt.o";
    std::ofstream(path, std::ios::binary) << bytes;
    const std::vector<ptx::Module> modules = readDeviceCode(path);
    const Findings undefined = findUndefinedInDeviceCode(modules);
    for (const ptx::Module& module : modules) checkPrintfCalls(module);
    readSourceRecord(bytes);

    std::vector<TextFile> parts;
    for (const std::string_view part : split(bytes, '\0'))
        if (part.starts_with("\n.version ")) parts.push_back({fmt::format("{}.cu", parts.size()), std::string(part)});
    return !parts.empty() && isAccepted(ptx::link(parts)) && undefined.empty();
}

std::vector<std::string> objectSeeds() {
    const std::string start = '\0' + std::string("\n.version 8.0\n.target sm_90\n.address_size 64\n");
    return {"\177ELF" + start + R"(.extern .func (.param .b32 r) _Z5twicei(.param .b32 v);
.extern .global .u32 total;
.global .u32 own;
.visible .entry _Z1kv() {
.reg .b32 a; .param .b32 p; .param .b32 q;
.loc 1 4 2
ld.global.u32 a, [total]; st.param.b32 [p], a;
call.uni (q), _Z5twicei, (p);
st.global.u32 [own], a; ret; }
.file 1 "main.cu"
)" + start + R"(.visible .global .u32 total = 3;
.global .u32 own;
.visible .func (.param .b32 r) _Z5twicei(.param .b32 v) {
.reg .b32 a;
.loc 1 2 1
ld.param.b32 a, [v]; add.s32 a, a, a; st.param.b32 [r], a; ret; }
.file 1 "twice.cu"
)" + recordText({}, "nvrtc 13.0") +
            '\0'};
}

bool readListings(const std::string& text) {
    const std::vector<std::string_view> lines = splitLines(text);
    const Listing ofPtx = listPtx(text);
    const Listing ofSass = listSass(text);
    expect(ofPtx.lines.size() == lines.size(), "Every line of PTX has its kind");
    for (const Listing* listing : {&ofPtx, &ofSass})
        for (const auto& [name, range] : listing->functions) {
            expect(std::max(range.first, range.last) <= std::ssize(listing->lines), "A function is in its listing");
            const ptx::MangledName demangled = ptx::demangle(name);
            expect(demangled.plain().size() <= demangled.full().size(), "A plain name is a part of the full one");
        }
    expect(std::ranges::count(withPlainNames(text), '\n') == std::ranges::count(text, '\n'),
           "Plain names keep the numbers of the lines");
    for (const std::string_view line : lines) {
        explainPtx(line, 0);
        explainPtx(line, line.size() / 2);
        explainSass(line.substr(contains(line, "*/") ? line.find("*/") + 2 : 0));
    }
    return !ofPtx.functions.empty() || !ofSass.functions.empty();
}

std::vector<std::string> listingSeeds() {
    return {R"(.visible .entry _ZN5image6reduceIfLi256EEEvPKT_i(
.param .u64 _ZN5image6reduceIfLi256EEEvPKT_i_param_0
)
{
.shared .b8 _ZZ9transposePfiE4tile[64];
.loc 1 3 5
mov.u32 %r1, %tid.x; // a comment
@!%p1 bra $L__BB0_2;
ld.global.nc.v2.f32 {%f1, %f2}, [%rd1+8];
$L__BB0_2:
ret;
}
.section .debug_str {
.b8 0
}
)",
            ".func (.param .b32 r) _ZN12_GLOBAL__N_14sortEPFbiiERA4_i(.param .b32 v);\n",
            R"(.section .text._Z4axpyPfi,"ax",@progbits
.text._Z4axpyPfi:
//## File "k.ptx", line 21
/*0000*/ LDC R1, c[0x0][0x28] ;
/*0010*/ @P0 LDG.E.64 R2, desc[UR4][R2.64] ;
/*0020*/ EXIT ;
.L_x_0:
/*0030*/ BRA `(.L_x_0);
/*0040*/ NOP;
.L_x_1:
)"};
}

bool readBuildLog(const std::string& log) {
    const TextFile source{"k.cu", "__global__ void k() {\n"};
    expect(hasErrors(readCompilerLog(log, false, source)), "A compile that failed gives an error");
    Findings findings = readCompilerLog(log, true, source);

    // The folder of an undefined reference would be searched for a definition, so its place is cut off here.
    const std::string placeless = replaced(log, ": undefined reference to ", "\n: undefined reference to ");
    Findings linked = explainLinkLog(placeless, undefinedInLog(placeless), {"_Z3addff", "scale"});
    append(linked, explainMsvcLog(log, {{"main.obj", "/no/such/folder/main.cu"}}));
    undefinedInMsvcLog(log);
    for (const Finding& finding : linked)
        expect(!finding.message.empty() && !finding.fix.empty(), "An error of a link says why, and what to do");
    append(findings, linked);

    readFrameSizes(log);
    return readResources(log, "_Z1kPf").has_value() || !findings.empty();
}

std::vector<std::string> buildLogSeeds() {
    return {"k.cu(8): error: identifier \"n\" is undefined\n      x[n] = 1;\n        ^\n",
            "k.cu(3): warning #177-D: variable \"i\" was declared but never referenced\n"
            "At end of source: error: expected a \"}\"\nk.cu(1): note #3196-D: to match this \"{\"\n",
            "C:\\src\\k.cu:2:10: fatal error: a.h: No such file or directory\n",
            "nvcc fatal   : Unsupported gpu architecture 'compute_20'\n",
            "ptxas info    : Compiling entry function '_Z1kPf' for 'sm_90'\n"
            "ptxas info    : Function properties for _Z1kPf\n"
            "    16 bytes stack frame, 8 bytes spill stores, 4 bytes spill loads\n"
            "ptxas info    : Used 32 registers, used 1 barriers, 1024 bytes smem\n",
            "/usr/bin/ld: /src/main.cu:9:(.text+0x1c): undefined reference to `_Z3addii'\n"
            "main.cu:12: undefined reference to `cufftPlan1d'\n",
            "/usr/bin/ld: /src/b.cu:3: multiple definition of `_Z1fv'; a.o:/src/a.cu:3: first defined here\n",
            "main.obj : error LNK2019: unresolved external symbol \"int __cdecl add(int,int)\" (?add@@YAHHH@Z) "
            "referenced in function main\n",
            "b.obj : error LNK2005: scale already defined in main.obj\n"
            "LINK : fatal error LNK1561: entry point must be defined\n"};
}

bool readIndexPage(const std::string& page) {
    bool isFound = false;
    for (const char* line : {"nvidia-nvvm==13.0.88", "nvidia-nvvm==13.0.*"})
        if (const std::optional<WheelLink> wheel = findWindowsWheel(page, Requirement(line))) {
            const std::optional<WheelName> name = readWheelName(wheel->fileName);
            expect(name && name->isForWindows && name->project == "nvidia-nvvm", "The wheel is the one asked for");
            expect(wheel->fileName.find_first_of("/\\:") == std::string::npos, "A wheel's name leads to no folder");
            isFound = true;
        }
    return isFound;
}

std::vector<std::string> indexPageSeeds() {
    return {"<a href=\"../../p/nvidia_nvvm-13.0.88-py3-none-win_amd64.whl#sha256=0A1b\">nvvm</a><br>\n",
            "<html><a data-requires-python=\">=3\" href='nvidia_nvvm-13.0.48-py3-none-any.whl?a=1&amp;b=2'>x</a>\n"
            "<a href=nvidia_nvvm-13.0.90-py3-none-win_amd64.whl data-yanked>y</a>\n"
            "<a href=\"nvidia_nvvm-13.0.0a0-py3-none-manylinux2010_x86_64.whl\">z</a></html>\n"};
}

/// The messages are only decoded, since a program's server would start a worker, and a capture needs a paused process.
template <class Message> bool readMessage(const std::string& bytes) {
    const std::optional<Message> message = decodeMessage<Message>(bytes);
    if (!message) return false;
    const std::string written = encodeMessage(*message);
    const std::optional<Message> again = decodeMessage<Message>(written);
    expect(again && encodeMessage(*again) == written, "A message reads as it was written");
    return true;
}

std::vector<std::string> noticeSeeds() {
    using namespace injection;
    return {encodeMessage(Notice(Attached{error(Code::DeviceError, "CUPTI was not found.", "Install it.")})),
            encodeMessage(Notice(NewKernel{"_Z1kPf"})),
            encodeMessage(Notice(PausedLaunch{.call = "cuLaunchKernel", .entry = "k", .arguments = {Bytes(8)}}))};
}

std::vector<std::string> programMessageSeeds() {
    const std::vector<program::Message> messages{
        program::Attach{},
        program::NewSite{"cudaMemcpy", {{"a.out", 0x1234}}, {"main.cu", 9}},
        program::AllocateMemory{},
        program::NameMemory{{}, "d_in"},
        program::LoadCode{{{"k.ptx", ".version 8.0\n"}}, 1},
        program::Enqueue{},
        program::Await{true, program::Origin{}, true},
        program::CallFailed{{error(Code::BadCall, "{call} failed.", "Check {memory}."), 1, 256}},
        program::Crashing{1, 256, true},
        program::Question{"{}"}};
    std::vector<std::string> seeds(messages.size());
    std::ranges::transform(messages, seeds.begin(), encodeMessage<program::Message>);
    return seeds;
}

constexpr auto kToolTargets = std::to_array<Target>({
    {"dwarf", readDwarf, dwarfSeeds},
    {"device-code", readObject, objectSeeds},
    {"listing", readListings, listingSeeds},
    {"build-log", readBuildLog, buildLogSeeds},
    {"package-index", readIndexPage, indexPageSeeds},
    {"program-messages", readMessage<program::Message>, programMessageSeeds, false},
    {"capture-notices", readMessage<injection::Notice>, noticeSeeds, false},
});

} // namespace

std::span<const Target> toolTargets() {
    return kToolTargets;
}

} // namespace wd::fuzz
// NOLINTEND(bugprone-suspicious-missing-comma)
