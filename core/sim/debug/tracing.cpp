#include "sim/debug/tracing.h"

#include "sim/observed_run.h"

namespace wd::sim {
namespace {

class Tracer : public Observer {
public:
    explicit Tracer(const TraceRequest& request) : m_request(request) {}

    std::optional<LastWriter> author() const { return m_author; }

    void onAccess(Block& block, const MemoryEvent& event) override {
        if (event.storage.region->buffer != m_request.byte.buffer) return;
        event.threads.forEachThread([&](std::uint32_t thread) {
            const std::uint64_t offset = event.offsetOf(thread);
            if (event.writes() && m_request.byte.offsetBytes - offset < event.access.sizeBytes)
                m_author = {block.index, block.grid.shape.threadIndex(thread), block.locate(event.op, thread),
                            m_author ? m_author->writeCount + 1 : 1};
            if (m_request.maps.front().empty()) return;
            for (std::uint64_t cell = offset / m_request.cellBytes;
                 cell * m_request.cellBytes < offset + event.access.sizeBytes; ++cell)
                touch(cell, event.writes(), block.grid.geometry.grid.indexOf(block.index), thread);
        });
    }

private:
    void touch(std::uint64_t cell, bool writes, std::uint64_t block, std::uint32_t thread) const {
        const auto at = [&](TouchMap map) { return &m_request.maps[static_cast<std::size_t>(map)][4 * cell]; };
        std::byte* count = at(writes ? TouchMap::Writes : TouchMap::Reads);
        storeAs(count, loadAs<std::uint32_t>(count) + 1);
        if (!writes && loadAs<std::uint32_t>(at(TouchMap::Writes)) > 0) return;
        storeAs(at(TouchMap::Block), static_cast<float>(block));
        storeAs(at(TouchMap::Thread), static_cast<float>(thread));
    }

    const TraceRequest& m_request;
    std::optional<LastWriter> m_author;
};

} // namespace

std::pair<RunResult, std::optional<LastWriter>> trace(const ptx::Module& module, const Launch& launch,
                                                      std::span<const BoundBuffer> buffers, const TraceRequest& request,
                                                      const ProgressReport& onProgress) {
    const LoadedLaunch loaded(module, launch, buffers, Purpose::Observing);
    Tracer tracer(request);
    RunResult result = runObserved(loaded, {}, onProgress, &tracer);
    result.symbols = loaded.symbols();
    return {std::move(result), tracer.author()};
}

} // namespace wd::sim
