#include "sim/debug/variables.h"

#include "base/text.h"

namespace wd::sim {
namespace {

using DebugKind = ptx::DebugType::Kind;
using ptx::Space;

// A larger array is seen whole among the memory areas.
constexpr std::uint64_t kElementsShown = 32;
constexpr std::uint64_t kBytesShown = 1 << 16;
constexpr std::size_t kRowsOfVariable = 300;
constexpr std::uint32_t kDeepestRow = 8;

Bytes bytesOf(std::uint64_t bits) {
    Bytes bytes(sizeof bits);
    storeAs(bytes.data(), bits);
    return bytes;
}

std::span<const std::byte> from(std::span<const std::byte> bytes, std::uint64_t offsetBytes) {
    return bytes.subspan(std::min<std::uint64_t>(offsetBytes, bytes.size()));
}

/// Returns the members of a record, or the first elements of an array.
std::vector<ptx::DebugType::Field> partsOf(const ptx::DebugType& type) {
    std::vector<ptx::DebugType::Field> parts = type.fields;
    if (type.kind == DebugKind::Array)
        for (std::uint64_t i = 0; i < std::min(type.count, kElementsShown); ++i)
            parts.push_back({fmt::format("[{}]", i), i * type.element->sizeBytes, type.element});
    return parts;
}

} // namespace

std::vector<const ptx::DebugVariable*> VariableReader::visibleIn(const Frame& frame) const {
    std::vector<const ptx::DebugVariable*> visible;
    for (const ptx::DebugScope* scope : frame.scopes)
        for (const ptx::DebugVariable& variable : scope->variables)
            if (!variable.name.empty()) visible.push_back(&variable);
    for (const ptx::DebugVariable& variable : m_info.globals)
        if (!variable.places.empty() && placementOf(variable.places.front(), *frame.routine->function))
            visible.push_back(&variable);
    return visible;
}

const Placement* VariableReader::placementOf(const ptx::VariableLocation& place, const ptx::Function& function) const {
    if (place.kind != ptx::VariableLocation::Kind::InVariable) return nullptr;
    const auto own = std::ranges::find(function.variables, place.name, &ptx::Variable::name);
    const ptx::Variable* variable =
        own != function.variables.end() ? &*own : m_block.grid.program.module->findVariable(place.name);
    return variable ? m_block.grid.addresses.find(*variable) : nullptr;
}

std::optional<std::uint64_t> VariableReader::readRegister(const Frame& frame, std::size_t index,
                                                          std::uint32_t thread) const {
    if (index >= frame.routine->registers.size() || !frame.routine->registers[index]) return std::nullopt;
    const Slot slot = *frame.routine->registers[index];
    const std::vector<Slot>& saved = frame.routine->savedSlots;
    const auto place = static_cast<std::size_t>(std::ranges::find(saved, slot) - saved.begin());
    return place < frame.savedRegisters.size() ? frame.savedRegisters[place] : m_block.registers.peek(slot, thread);
}

Bytes VariableReader::readMemory(std::uint64_t genericAddress, std::uint32_t thread, std::uint64_t mostBytes) const {
    const Place place = m_block.memory.locate(Space::Generic, genericAddress, Direction::Read);
    const std::byte* host = place.host + thread * place.threadStride;
    return {host, host + std::min(place.roomBytes, mostBytes)};
}

Bytes VariableReader::read(const ptx::DebugVariable& variable, const Frame& frame, std::uint32_t thread,
                           std::uint64_t mostBytes) const {
    using enum ptx::VariableLocation::Kind;
    const std::size_t position = SourceMap::positionOf(*frame.op);
    const auto place = std::ranges::find_if(
        variable.places, [&](const ptx::VariableLocation& each) { return each.code.contains(position); });
    if (place == variable.places.end()) return {};
    if (place->kind == Constant) return bytesOf(place->number);

    const ptx::Function& function = *frame.routine->function;
    if (place->kind != InVariable) {
        const auto reg = std::ranges::find(function.registers, place->name, &ptx::Register::name);
        const std::optional<std::uint64_t> bits =
            readRegister(frame, static_cast<std::size_t>(reg - function.registers.begin()), thread);
        if (!bits) return {};
        return place->kind == InRegister ? bytesOf(*bits) : readMemory(*bits + place->number, thread, mostBytes);
    }
    const Placement* placement = placementOf(*place, function);
    if (!placement) return {};
    const AddressMap& addresses = m_block.grid.addresses;
    if (placement->space != Space::Local)
        return readMemory(AddressMap::genericBase(placement->space) + addresses.addressOf(*placement) + place->number,
                          thread, mostBytes);
    // The depot's region may be only its first array.
    const std::span<const std::byte> stack(m_block.memory.stackOf(thread), m_block.grid.program.stackBytes);
    const std::span<const std::byte> rest =
        from(stack, frame.stackOffsetBytes + addresses.region(*placement).offsetBytes + place->number);
    return {rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(std::min<std::uint64_t>(rest.size(), mostBytes))};
}

std::optional<std::string> VariableReader::describeAddress(std::uint64_t address, std::uint64_t elementBytes) const {
    const Storage storage = m_block.memory.storageOf(Space::Generic, address);
    if (!storage.region) return std::nullopt;
    const auto offset = static_cast<std::int64_t>(
        m_block.grid.addresses.window(storage.space)
            .offsetOf(storage.space == Space::Global ? address : static_cast<std::uint32_t>(address)));
    const auto unit = static_cast<std::int64_t>(elementBytes ? elementBytes : storage.region->elementBytes);
    if (unit == 0 || offset % unit != 0 || contains(storage.region->name, " "))
        return fmt::format("byte {} of {}", offset, storage.region->name);
    return fmt::format("&{}[{}]", storage.region->name, offset / unit);
}

std::string VariableReader::describe(const ptx::DebugType& type, std::span<const std::byte> bytes, int depth) const {
    if (bytes.empty()) return {};
    if (type.kind == DebugKind::Array || type.kind == DebugKind::Record) {
        constexpr std::size_t kPartsNamed = 4;
        std::vector<ptx::DebugType::Field> parts = partsOf(type);
        if (depth > 0 || parts.empty() || parts.size() > kPartsNamed) return "{…}";
        return "{" +
               join(parts, ", ",
                    [&](const auto& part) { return describe(*part.type, from(bytes, part.offsetBytes), depth + 1); }) +
               "}";
    }
    if (type.kind == DebugKind::Opaque || bytes.size() < type.sizeBytes) return "?";
    const std::uint64_t bits = loadBits(bytes.data(), type.sizeBytes);
    if (type.kind != DebugKind::Scalar)
        return bits == 0 ? "null" : describeAddress(bits, type.element->sizeBytes).value_or(fmt::format("{:#x}", bits));
    const auto named = type.enumerators.empty()
                           ? type.enumerators.end()
                           : type.enumerators.find(static_cast<std::int64_t>(toDouble(type.scalar, bits)));
    return named != type.enumerators.end() ? named->second : toText(type.scalar, bits);
}

void VariableReader::addRows(std::vector<LaneRow>& rows, LaneRow row, const ptx::DebugType& type, const Lanes& lanes,
                             std::uint64_t offsetBytes) const {
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane)
        row.values[lane] = describe(type, from(lanes[lane], offsetBytes), 0);
    const std::uint32_t depth = rows.emplace_back(std::move(row)).depth;
    for (const auto& [name, partOffset, partType] : partsOf(type))
        if (rows.size() < kRowsOfVariable && depth < kDeepestRow)
            addRows(rows, {name, partType->name, depth + 1}, *partType, lanes, offsetBytes + partOffset);
}

std::vector<LaneRow> VariableReader::variableRows(const Frame& focused, const WarpFrames& frames,
                                                  std::uint32_t warp) const {
    std::array<std::vector<const ptx::DebugVariable*>, kWarpSize> visible;
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane)
        if (frames[lane]) visible[lane] = visibleIn(*frames[lane]);
    std::vector<LaneRow> rows;
    for (const ptx::DebugVariable* variable : visibleIn(focused)) {
        const bool isReference = variable->type->kind == DebugKind::Reference;
        const ptx::DebugType& type = isReference ? *variable->type->element : *variable->type;
        const std::uint64_t mostBytes = std::clamp<std::uint64_t>(type.sizeBytes, 8, kBytesShown);
        Lanes lanes;
        for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
            if (std::ranges::count(visible[lane], variable) == 0) continue;
            const std::uint32_t thread = warp * kWarpSize + lane;
            lanes[lane] = read(*variable, *frames[lane], thread, mostBytes);
            if (isReference && lanes[lane].size() >= 8)
                lanes[lane] = readMemory(loadAs<std::uint64_t>(lanes[lane].data()), thread, mostBytes);
        }
        std::vector<LaneRow> own;
        addRows(own, {variable->name, variable->type->name}, type, lanes, 0);
        std::ranges::move(own, std::back_inserter(rows));
    }
    return rows;
}

std::vector<LaneRow> VariableReader::registerRows(const Frame& focused, const WarpFrames& frames,
                                                  std::uint32_t warp) const {
    const std::vector<ptx::Register>& registers = focused.routine->function->registers;
    std::vector<LaneRow> rows;
    for (std::size_t index = 0; index < registers.size(); ++index) {
        const ptx::Type type = registers[index].type;
        if (!focused.routine->registers[index] || type == ptx::Type::B128) continue;
        const ScalarType scalar = type == ptx::Type::Pred  ? ScalarType::Bool
                                  : type == ptx::Type::F64 ? ScalarType::F64
                                  : type == ptx::Type::F32 ? ScalarType::F32
                                  : type == ptx::Type::F16
                                      ? ScalarType::F16
                                      : integerType(sizeOf(type), isUntyped(type) || isSigned(type));
        LaneRow& row = rows.emplace_back(LaneRow{registers[index].name, fmt::format(".{}", nameOf(type))});
        for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
            if (!frames[lane]) continue;
            const std::uint64_t bits = *readRegister(*frames[lane], index, warp * kWarpSize + lane) &
                                       (UINT64_MAX >> (64 - 8 * sizeOf(scalar)));
            row.values[lane] =
                (scalar == ScalarType::I64 ? describeAddress(bits, 0) : std::nullopt).value_or(toText(scalar, bits));
        }
    }
    return rows;
}

} // namespace wd::sim
