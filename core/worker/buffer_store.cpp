#include "worker/buffer_store.h"

#include "device/launch_check.h"
#include "ptx/module.h"

#include <set>

namespace wd::worker {

std::span<std::byte> BufferStore::Buffer::outputToWrite() {
    if (!output || output.use_count() > 1) {
        const Memory shared = std::exchange(output, std::make_shared<ZeroedMemory>(input.size()));
        output->preferHugePages();
        if (hasOutput) std::ranges::copy(shared->span(), output->data());
    }
    return output->span();
}

BufferStore::Buffer& BufferStore::find(BufferId id) {
    const auto found = m_buffers.find(id);
    if (found == m_buffers.end())
        raise(Code::DeviceError, "The worker no longer holds this buffer.", "Run the kernel again.");
    return found->second;
}

void BufferStore::create(const CreateBuffer& request) {
    if (!request.info.isSound() || !pointersFit(request.pointers, request.info.sizeBytes()))
        raise(Code::DeviceError, "The worker was asked for a buffer that cannot be.", "Run the kernel again.");
    Buffer& buffer = m_buffers[request.id];
    // With other inputs it is still the same buffer, whose results can be compared.
    if (buffer.request.label != request.label || buffer.request.info != request.info) buffer = {};
    buffer.request = request;
    buffer.input = {};
    buffer.input = ZeroedMemory(request.info.sizeBytes());
    buffer.input.preferHugePages();
    generate(request.fill, request.info, request.seed, buffer.input.span());
    if (const Bytes& cell = request.cell; cell != Bytes(cell.size()))
        for (std::size_t at = 0; at + cell.size() <= buffer.input.size(); at += cell.size())
            std::ranges::copy(cell, buffer.input.data() + at);
}

void BufferStore::keepOnly(std::span<const BufferId> ids) {
    std::erase_if(m_buffers, [&](const auto& entry) { return std::ranges::count(ids, entry.first) == 0; });
}

void BufferStore::rewind(const Rewind& request) {
    for (auto& [id, buffer] : m_buffers) {
        if (request.earlier == Rewind::Earlier::Drop) buffer.previous = buffer.otherDevice = nullptr;
        if (request.earlier == Rewind::Earlier::Renew && buffer.hasOutput) {
            if (request.deviceId != m_deviceId) buffer.otherDevice = buffer.output;
            buffer.previous.swap(buffer.output);
        }
        buffer.hasOutput = false;
        buffer.written = buffer.request.fill == Fill::Empty ? ZeroedMemory(buffer.input.size()) : ZeroedMemory();
    }
    m_deviceId = request.deviceId;
}

void BufferStore::swap(BufferId one, BufferId other) {
    if (find(one).input.size() != find(other).input.size())
        raise(Code::DeviceError, "The worker was asked to swap buffers of two sizes.", "Run the kernel again.");
    for (Buffer* buffer : {&find(one), &find(other)}) {
        if (!buffer->hasOutput) std::ranges::copy(buffer->input.span(), buffer->outputToWrite().begin());
        buffer->hasOutput = true;
    }
    find(one).output.swap(find(other).output);
    std::swap(find(one).written, find(other).written);
}

BufferStore::Binding BufferStore::bind(Launch& launch, const ptx::Module& module) {
    Binding binding;
    const ptx::Module::Reach reach = module.reachFrom(*module.findFunction(launch.entry));
    for (const auto& [id, buffer] : m_buffers) {
        const auto variable = std::ranges::find(reach.variables, buffer.request.variable, &ptx::Variable::name);
        if (variable == reach.variables.end() || (*variable)->sizeBytes() != buffer.input.size()) continue;
        const std::span<const std::byte> bytes = buffer.present();
        launch.symbols.push_back({buffer.request.variable, {{bytes.begin(), bytes.end()}, buffer.request.pointers}});
        binding.variables.push_back(id);
    }

    std::set<BufferId> ids;
    const auto note = [&](const auto& self, std::span<const PackedValue::Pointer> pointers) -> void {
        for (const PackedValue::Pointer& pointer : pointers)
            if (ids.insert(pointer.buffer).second) self(self, find(pointer.buffer).request.pointers);
    };
    for (const PackedValue& argument : launch.arguments) note(note, argument.pointers);
    for (const SymbolValue& symbol : launch.symbols) note(note, symbol.value.pointers);

    const bool mayStartAgain = launch.options.repeat > 1 || launch.options.measure || launch.options.sanitize;
    for (const BufferId id : ids) {
        Buffer& buffer = find(id);
        const std::span<std::byte> output = buffer.outputToWrite();
        std::span<std::byte> input = buffer.present();
        if (buffer.hasOutput && mayStartAgain) {
            input = binding.snapshots.emplace_back(output.size()).span();
            std::ranges::copy(output, input.begin());
        }
        // Only the checker keeps track of what a launch writes.
        if (!launch.options.sanitize) buffer.written = {};
        binding.buffers.push_back({id, buffer.request.label, buffer.request.info.type, input, output,
                                   buffer.request.pointers, buffer.written.span()});
    }
    return binding;
}

void BufferStore::commit(const Binding& binding, const RunResult& result) {
    if (!result.hasOutputs) return;
    for (const BoundBuffer& bound : binding.buffers) find(bound.id).hasOutput = true;
    for (std::size_t i = 0; i < binding.variables.size() && binding.variables.size() <= result.symbols.size(); ++i) {
        const Bytes& bytes = result.symbols[result.symbols.size() - binding.variables.size() + i];
        Buffer& buffer = find(binding.variables[i]);
        if (bytes.size() != buffer.input.size()) continue;
        std::ranges::copy(bytes, buffer.outputToWrite().begin());
        buffer.hasOutput = true;
    }
}

std::span<const std::byte> BufferStore::bytes(BufferRef ref) {
    const Buffer& buffer = find(ref.id);
    if (ref.stage == Stage::Input) return buffer.input.span();
    if (ref.stage == Stage::Output) return buffer.present();
    if (const Memory& earlier = ref.stage == Stage::Previous ? buffer.previous : buffer.otherDevice)
        return earlier->span();
    raise(Code::BadData,
          fmt::format("No {} of {} is kept.", ref.stage == Stage::Previous ? "earlier run" : "run on another device",
                      buffer.request.label),
          ref.stage == Stage::Previous ? "Run it again, with the same shape."
                                       : "Choose Run on CPU and GPU and Compare.");
}

} // namespace wd::worker
