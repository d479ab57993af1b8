#pragma once

#include "os/zeroed_memory.h"
#include "worker/protocol.h"

#include <map>

namespace wd::worker {

/// The worker's buffers, each as it was given and as launches have left it. Its functions throw a Failure.
class BufferStore {
public:
    /// What one launch works on.
    struct Binding {
        std::vector<BoundBuffer> buffers;
        std::vector<BufferId> variables;     ///< Those of the launch's last symbols.
        std::vector<ZeroedMemory> snapshots; ///< Inputs of a launch that goes on from an earlier one.
    };

    void create(const CreateBuffer& request);
    void keepOnly(std::span<const BufferId> ids);
    void rewind(const Rewind& request);
    void swap(BufferId one, BufferId other);

    /// Finds all that the launch can reach, and adds the variables to its symbols.
    Binding bind(Launch& launch, const ptx::Module& module);
    void commit(const Binding& binding, const RunResult& result);

    const BufferInfo& info(BufferId id) { return find(id).request.info; }
    std::span<std::byte> input(BufferId id) { return find(id).input.span(); }
    std::span<const std::byte> bytes(BufferRef ref);
    Values values(BufferRef ref) { return {find(ref.id).request.info, bytes(ref)}; }

private:
    using Memory = std::shared_ptr<ZeroedMemory>;

    struct Buffer {
        CreateBuffer request;
        ZeroedMemory input;
        Memory output;
        bool hasOutput = false;
        Memory previous;
        Memory otherDevice;
        ZeroedMemory written; ///< As in BoundBuffer.

        std::span<std::byte> present() const { return hasOutput ? output->span() : input.span(); }
        /// Memory that holds no earlier result.
        std::span<std::byte> outputToWrite();
    };

    Buffer& find(BufferId id);

    std::map<BufferId, Buffer> m_buffers;
    std::string m_deviceId; ///< That made the outputs.
};

} // namespace wd::worker
