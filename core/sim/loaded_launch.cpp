#include "sim/loaded_launch.h"

#include "os/process.h"
#include "sim/decode/decoder.h"

namespace wd::sim {

using ptx::Space;

LoadedLaunch::LoadedLaunch(const ptx::Module& module, const Launch& toRun, std::span<const BoundBuffer> bound,
                           Purpose purpose)
    : m_reach(module.reachFrom(*module.findFunction(toRun.entry))),
      m_addresses(m_reach, toRun.geometry.sharedBytes, purpose), launch(toRun), buffers(bound),
      program(decode(module, m_reach, m_addresses, purpose)) {
    for (const Space space : {Space::Global, Space::Const, Space::Param}) {
        if (m_addresses.window(space).storageBytes > physicalMemoryBytes()) throw std::bad_alloc();
        m_addresses.attach(space, m_storage.emplace_back(m_addresses.window(space).storageBytes).data());
    }
    for (const BoundBuffer& buffer : buffers)
        m_bufferAddresses[buffer.id] =
            m_addresses.addBuffer({buffer.label, buffer.output.size(), static_cast<std::uint32_t>(sizeOf(buffer.type)),
                                   0, buffer.output.data(), buffer.id});
}

void LoadedLaunch::reset() const {
    for (const BoundBuffer& buffer : buffers) {
        if (buffer.input.data() != buffer.output.data()) std::ranges::copy(buffer.input, buffer.output.begin());
        for (const auto& [positionBytes, target, offsetBytes] : buffer.pointers)
            storeAs(&buffer.output[positionBytes], m_bufferAddresses.at(target) + offsetBytes);
    }
    std::ranges::fill(m_addresses.gridBarrier(), std::byte{0});
    for (const ptx::Variable* variable : m_reach.variables) initialise(*variable);
    for (const ptx::Function* function : m_reach.functions)
        for (const ptx::Variable& variable : function->variables) initialise(variable);
    for (std::size_t i = 0; i < launch.arguments.size(); ++i)
        set(m_reach.functions.front()->params()[i], launch.arguments[i]);
    for (const SymbolValue& symbol : launch.symbols) set(*program.module->findVariable(symbol.name), symbol.value);
}

std::vector<Bytes> LoadedLaunch::symbols() const {
    std::vector<Bytes> contents;
    for (const SymbolValue& symbol : launch.symbols) {
        const ptx::Variable& variable = *program.module->findVariable(symbol.name);
        const std::byte* host = hostOf(variable);
        contents.push_back(host ? Bytes(host, host + variable.sizeBytes()) : Bytes());
    }
    return contents;
}

/// Null for a variable that the kernel cannot reach, or that each block or thread has its own of.
std::byte* LoadedLaunch::hostOf(const ptx::Variable& variable) const {
    const AddressMap::Placement* place = m_addresses.find(variable);
    return place ? m_addresses.region(*place).host : nullptr;
}

std::uint64_t LoadedLaunch::addressOf(const ptx::Relocation& relocation) const {
    for (std::size_t i = 0; i < program.routines.size(); ++i)
        if (program.routines[i].function->name == relocation.symbol) return AddressMap::functionAddress(i);
    const ptx::Variable* variable = program.module->findVariable(relocation.symbol);
    const AddressMap::Placement* place = variable ? m_addresses.find(*variable) : nullptr;
    if (!place) return 0;
    return m_addresses.addressOf(*place) + (relocation.generic ? AddressMap::genericBase(place->space) : 0) +
           static_cast<std::uint64_t>(relocation.addend);
}

void LoadedLaunch::initialise(const ptx::Variable& variable) const {
    std::byte* host = hostOf(variable);
    if (!host) return;
    std::fill(std::ranges::copy(variable.initialBytes, host).out, host + variable.sizeBytes(), std::byte{0});
    for (const ptx::Relocation& relocation : variable.relocations)
        storeBits(host + relocation.positionBytes, addressOf(relocation) >> relocation.shiftBits, relocation.sizeBytes);
}

void LoadedLaunch::set(const ptx::Variable& variable, const PackedValue& value) const {
    if (std::byte* host = hostOf(variable))
        std::ranges::copy(value.withAddresses([&](BufferId id) { return m_bufferAddresses.at(id); }), host);
}

} // namespace wd::sim
