#include "sim/cpu_context.h"

#include "sim/observed_run.h"

namespace wd::sim {
namespace {

/// Each module has its own window of constant memory. So for the host, the address of a constant also names its module.
constexpr int kModuleShift = 32;

} // namespace

Result<Address> CpuContext::allocate(std::uint64_t sizeBytes, const MemoryLabel& label) {
    m_snapshots.clear();
    return attempt([&] {
        const Address start = m_memory.allocate(sizeBytes);
        rename(start, label);
        return start;
    });
}

std::optional<std::span<std::byte>> CpuContext::locate(Address address, std::uint64_t sizeBytes) {
    const Window* window = &m_memory.window();
    if (AddressMap::spaceOf(address) == ptx::Space::Const) {
        const auto module = m_modules.find(static_cast<ModuleId>((address & AddressMap::kWithinSpace) >> kModuleShift));
        if (module == m_modules.end()) return std::nullopt;
        window = &module->second.memory.window(ptx::Space::Const);
        address = static_cast<std::uint32_t>(address);
    }
    const Region* region = window->regionNear(address);
    const std::uint64_t offsetBytes = window->offsetOf(address);
    if (!region || offsetBytes > region->sizeBytes || sizeBytes > region->sizeBytes - offsetBytes) return std::nullopt;
    return std::span(region->host + offsetBytes, sizeBytes);
}

Result<void> CpuContext::write(Address to, std::span<const std::byte> bytes) {
    const std::optional<std::span<std::byte>> target = locate(to, bytes.size());
    if (!target) return fail(noSuchMemory());
    std::ranges::copy(bytes, target->begin());

    const Region* region = m_memory.window().regionNear(to);
    if (!region) return {};
    const auto marks = m_memory.unwritten.find(static_cast<std::size_t>(region - m_memory.window().regions.data()));
    if (marks == m_memory.unwritten.end()) return {};
    if (bytes.size() == region->sizeBytes)
        m_memory.unwritten.erase(marks);
    else
        marks->second.fill(m_memory.window().offsetOf(to), bytes.size(), false);
    return {};
}

Result<void> CpuContext::read(Address from, std::span<std::byte> bytes) {
    const std::optional<std::span<std::byte>> source = locate(from, bytes.size());
    if (!source) return fail(noSuchMemory());
    std::ranges::copy(*source, bytes.begin());
    return {};
}

std::optional<std::span<const std::byte>> CpuContext::viewInPlace(Address from, std::uint64_t sizeBytes) {
    return locate(from, sizeBytes);
}

void CpuContext::onRename(Address memory, const MemoryLabel& label) {
    Region* region = m_memory.regionAt(memory);
    if (!region) return;
    region->shownAs = label.buffer;
    // A variable keeps the name and the type that its module gives it.
    if (!region->isAllocation) return;
    region->name = label.name;
    region->elementBytes = static_cast<std::uint32_t>(sizeOf(label.type));
}

Result<ModuleId> CpuContext::load(TextFile ptx) {
    m_snapshots.clear();
    const ModuleId id = m_modules.empty() ? 0 : m_modules.rbegin()->first + 1;
    return attempt([&] { return m_modules.try_emplace(id, std::move(ptx), id, m_memory).first->first; });
}

void CpuContext::unload(ModuleId module) {
    m_snapshots.clear();
    m_modules.erase(module);
}

std::optional<Address> CpuContext::symbol(ModuleId module, const std::string& name, std::uint64_t sizeBytes) {
    const auto found = m_modules.find(module);
    if (found == m_modules.end()) return std::nullopt;
    const ptx::Variable* variable = found->second.parsed.module().findVariable(name);
    const Placement* place = variable ? found->second.memory.find(*variable) : nullptr;
    if (!place || variable->sizeBytes() != sizeBytes) return std::nullopt;
    const Address address = found->second.memory.window(place->space).addressOf(place->index);
    if (place->space == ptx::Space::Global) return address;
    return AddressMap::genericBase(ptx::Space::Const) + (Address{module} << kModuleShift) + address;
}

DecodedKernel& CpuContext::bind(const Launch& launch, Purpose purpose) {
    const auto found = m_modules.find(launch.module);
    if (found == m_modules.end()) throw Failure(noSuchModule());
    Module& module = found->second;
    const ptx::Function& entry = module.parsed.admit(launch, m_device).entry;
    DecodedKernel& kernel =
        module.kernels.try_emplace({&entry, purpose}, module.parsed.module(), entry, module.memory, purpose)
            .first->second;
    kernel.bind(launch);
    return kernel;
}

Result<LoadedLaunch> CpuContext::prepare(const Launch& launch, Purpose purpose) {
    return attempt([&] {
        const DecodedKernel& kernel = bind(launch, purpose);
        return LoadedLaunch{m_modules.at(launch.module).parsed, kernel, m_memory, m_supervisor, launch.geometry};
    });
}

Result<LaunchResult> CpuContext::launch(const Launch& launch, const RunOptions& options,
                                        const ProgressReport& onProgress) {
    return attempt([&] {
        if (!options.sanitize && !options.profile) return runPlainly(launch, options, onProgress);
        return runObserved(require(prepare(launch, Purpose::Observing)), options, onProgress);
    });
}

LaunchResult CpuContext::runPlainly(const Launch& launch, const RunOptions& options, const ProgressReport& onProgress) {
    Grid& grid = bind(launch, Purpose::Running).plainGrid(m_memory, launch.geometry);
    m_memory.unwritten.clear(); // Only the checker keeps track of what a launch writes.
    const std::optional<DeviceMemory::Snapshot> before =
        options.repeat > 1 ? std::optional(m_memory.snapshot()) : std::nullopt;
    LaunchResult result{.hasOutputs = true};
    const ProgressReport overAllRepeats = [&](double fraction) {
        if (onProgress) onProgress((static_cast<double>(result.kernelMs.size()) + fraction) / options.repeat);
    };
    while (result.kernelMs.size() < options.repeat && result.findings.empty()) {
        if (!result.kernelMs.empty()) m_memory.restore(*before);
        const auto start = std::chrono::steady_clock::now();
        if (std::optional<Finding> fault = grid.run(options, m_supervisor, overAllRepeats))
            result.findings.push_back(std::move(*fault));
        else
            result.kernelMs.push_back(
                std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
        result.printed = grid.takePrinted();
    }
    return result;
}

Result<SnapshotId> CpuContext::snapshot() {
    return attempt([&] { return m_snapshots.emplace(m_nextSnapshot++, m_memory.snapshot()).first->first; });
}

Result<void> CpuContext::restore(SnapshotId snapshot) {
    const auto found = m_snapshots.find(snapshot);
    if (found == m_snapshots.end()) return fail(noSuchSnapshot());
    return attempt([&] { m_memory.restore(found->second); });
}

Result<void> CpuContext::onReset() {
    m_snapshots.clear();
    return attempt([&] {
        m_memory.freeAll();
        for (const auto& [id, module] : m_modules) module.memory.initialise();
    });
}

} // namespace wd::sim
