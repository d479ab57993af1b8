#include "sim/memory/address_map.h"

#include "device/debugging.h"
#include "ptx/mangled_name.h"

namespace wd::sim {
namespace {

using ptx::Space;

constexpr std::uint64_t kReservedSharedBytes = 1024;
/// A GPU gives a thread a stack of 1 KiB in all, unless the host asks for more.
constexpr std::uint64_t kAllocaBytes = 4096;

/// A kernel's parameters are the same for all threads. Other parameters and local variables are in a function's frame.
bool isInFrame(const ptx::Function& function, const ptx::Variable& variable) {
    return variable.space <= Space::Local &&
           !(function.isEntry && &variable < function.variables.data() + function.paramCount);
}

/// Calls copy parameters by their offsets in frames, so parameters in any other space are refused.
void checkParameters(const ptx::Function& function) {
    const auto isAllowed = [&](const ptx::Variable& variable) {
        return variable.space == Space::Param || (variable.space == Space::Reg && !function.isEntry);
    };
    if ((function.isEntry && function.resultCount > 0) || !std::ranges::all_of(function.params(), isAllowed) ||
        !std::ranges::all_of(function.results(), isAllowed))
        raise(Code::PtxSyntax, fmt::format("{} cannot have these parameters or results.", function.name),
              "Declare them as .param, and give a kernel no result.");
}

/// A matrix descriptor has only 18 bits for a shared address, and an address in a cluster needs room for a rank.
bool needsShortSharedAddresses(const ptx::Function* function) {
    return std::ranges::any_of(function->instructions, [](const ptx::Instruction& instruction) {
        const std::string_view name = instruction.name();
        return name == "wgmma" || name == "mapa" || name == "getctarank" ||
               instruction.opcode.find("multicast") != std::string::npos;
    });
}

} // namespace

AddressMap::AddressMap(const ModuleMemory& module, const ptx::Module::Reach& reach, Purpose purpose)
    : m_module(module) {
    for (std::size_t space = 0; space < kSpaces; ++space) m_windows[space] = &m_ownWindows[space];
    for (const Space space : {Space::Global, Space::Const})
        m_windows[static_cast<std::size_t>(space)] = &module.window(space);

    std::vector<const ptx::Variable*> dynamicShared;
    const auto addStatic = [&](const ptx::Variable& variable) {
        if (variable.isDynamicShared())
            dynamicShared.push_back(&variable);
        else if (variable.linkage != ptx::Linkage::Extern && !module.find(variable))
            add(variable, variable.space, windowFor(variable.space).storageBytes);
    };
    for (const ptx::Variable* variable : reach.variables) {
        if (variable->space <= Space::Local)
            raise(Code::UnsupportedInstruction,
                  fmt::format("The CPU device cannot run a kernel that uses {}, a .{} variable outside any function.",
                              variable->name, nameOf(variable->space)),
                  "Declare it inside the kernel.");
        addStatic(*variable);
    }
    for (const ptx::Function* function : reach.functions) {
        checkParameters(*function);
        layOutFrame(*function);
        if (purpose != Purpose::Running) splitDepot(*function);
        for (const ptx::Variable& variable : function->variables)
            if (!isInFrame(*function, variable)) addStatic(variable);
    }

    if (reach.reads("%reserved_smem_offset_1")) {
        m_reservedShared = reserve(Space::Shared, "the scratch memory of cooperative groups", kReservedSharedBytes);
        windowFor(Space::Shared).regions.back().startsZeroed = true;
    }

    // Every extern __shared__ array is the same memory.
    m_hasDynamicShared = !dynamicShared.empty();
    if (m_hasDynamicShared) {
        const Placement place = reserve(Space::Shared, ptx::demangle(dynamicShared.front()->name).plain(), 0);
        for (const ptx::Variable* variable : dynamicShared) m_placements[variable] = place;
    }
    for (BufferId id = kFirstSharedVariable; Region & region : windowFor(Space::Shared).regions) region.shownAs = id++;
    for (const Space space : {Space::Param, Space::Local, Space::Shared}) spreadOut(windowFor(space), space);

    if (std::ranges::any_of(reach.functions, needsShortSharedAddresses)) packShared();
    m_params = ZeroedMemory(windowFor(Space::Param).storageBytes);
    for (Region& region : windowFor(Space::Param).regions) region.host = m_params.data() + region.offsetBytes;
}

void AddressMap::setDynamicSharedBytes(std::uint64_t sizeBytes) {
    if (!m_hasDynamicShared) return;
    Window& shared = windowFor(Space::Shared);
    Region& region = shared.regions.back();
    region.sizeBytes = sizeBytes;
    shared.storageBytes = region.offsetBytes + sizeBytes;
    checkFits(region, shared, Space::Shared);
}

/// Puts the shared regions close together at low addresses, as a GPU does, but with a gap after each.
void AddressMap::packShared() {
    constexpr std::uint64_t kSwizzleAlignBytes = 1024;
    Window& shared = windowFor(Space::Shared);
    shared.shift = 63;
    std::uint64_t end = 0;
    for (std::size_t index = 0; index < shared.regions.size(); ++index) {
        Region& region = shared.regions[index];
        region.placedAt = alignUp(end + kMaxAccessBytes, kSwizzleAlignBytes);
        shared.placed.emplace(region.placedAt, index);
        end = region.placedAt + region.sizeBytes;
    }
}

void AddressMap::layOutFrame(const ptx::Function& function) {
    std::uint64_t& frameBytes = m_frameBytes[&function];
    for (const ptx::Variable& variable : function.variables)
        if (isInFrame(function, variable)) add(variable, Space::Local, frameBytes);
    frameBytes = alignUp(frameBytes, kMaxAccessBytes);
    if (std::ranges::count(function.instructions, "alloca", &ptx::Instruction::name) == 0) return;
    std::vector<Region>& regions = windowFor(Space::Local).regions;
    m_allocaRooms[&function] = {Space::Local, regions.size()};
    regions.push_back({"the memory for alloca", kAllocaBytes, 0, frameBytes});
    frameBytes += kAllocaBytes;
}

void AddressMap::splitDepot(const ptx::Function& function) {
    // Each region takes addresses from the others.
    constexpr std::size_t kMostRegions = 1023;
    std::vector<Region>& regions = windowFor(Space::Local).regions;
    const std::optional<LocalArrays> arrays = findLocalArrays(function);
    if (!arrays || arrays->depot->space != Space::Local || regions.size() + arrays->starts.size() > kMostRegions)
        return;
    m_localArrays[&function] = {*arrays, regions.size()};
    const std::size_t first = find(*arrays->depot)->index;
    const Region depot = regions[first];
    for (std::size_t i = 0; i < arrays->starts.size(); ++i) {
        const std::uint64_t end = i + 1 < arrays->starts.size() ? arrays->starts[i + 1] : depot.sizeBytes;
        Region& array = i == 0 ? regions[first] : regions.emplace_back();
        array = {"a local array", end - arrays->starts[i], 0, depot.offsetBytes + arrays->starts[i]};
    }
}

std::uint64_t AddressMap::shiftToLocalArray(const ptx::Function& function, std::uint32_t reg,
                                            std::uint64_t offsetBytes) const {
    const auto found = m_localArrays.find(&function);
    if (found == m_localArrays.end()) return 0;
    const auto& [arrays, second] = found->second;
    const auto index =
        static_cast<std::size_t>(std::ranges::upper_bound(arrays.starts, offsetBytes) - arrays.starts.begin()) - 1;
    if (index == 0 || std::ranges::count(arrays.stackPointers, reg) == 0) return 0;
    return addressOf({Space::Local, second + index - 1}) - arrays.starts[index] - addressOf(*find(*arrays.depot));
}

void AddressMap::add(const ptx::Variable& variable, Space space, std::uint64_t& usedBytes) {
    Window& window = windowFor(space);
    m_placements[&variable] = {space, window.regions.size()};
    window.regions.push_back(layOut(variable, usedBytes));
}

Placement AddressMap::reserve(Space space, std::string name, std::uint64_t sizeBytes) {
    Window& window = windowFor(space);
    window.regions.push_back({std::move(name), sizeBytes, 0, alignUp(window.storageBytes, kMaxAccessBytes)});
    window.storageBytes = window.regions.back().offsetBytes + sizeBytes;
    return {space, window.regions.size() - 1};
}

const Placement* AddressMap::find(const ptx::Variable& variable) const {
    const auto found = m_placements.find(&variable);
    return found == m_placements.end() ? m_module.find(variable) : &found->second;
}

const Placement* AddressMap::allocaRoomOf(const ptx::Function& function) const {
    const auto found = m_allocaRooms.find(&function);
    return found == m_allocaRooms.end() ? nullptr : &found->second;
}

} // namespace wd::sim
