#include "sim/debug/tracing.h"

#include "sim/observed_run.h"

namespace wd::sim {
namespace {

class Tracer : public Observer {
public:
    explicit Tracer(const TraceRequest& request) : m_request(request) {}

    std::optional<LastWriter> writer() const { return m_writer; }

    void onAccess(Block& block, const MemoryEvent& event) override {
        if (event.storage.region->shownAs != m_request.byte.buffer) return;
        event.threads.forEachThread([&](std::uint32_t thread) {
            const std::uint64_t offset = event.offsetOf(thread);
            if (event.writes() && m_request.byte.offsetBytes - offset < event.access.sizeBytes)
                m_writer = {block.index, block.grid.shape.threadIndex(thread), block.locate(event.op, thread),
                            m_writer ? m_writer->writeCount + 1 : 1};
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
    std::optional<LastWriter> m_writer;
};

} // namespace

TraceResult trace(const LoadedLaunch& launch, const TraceRequest& request, double timeoutSeconds) {
    Tracer tracer(request);
    const LaunchResult result = runObserved(launch, {.timeoutSeconds = timeoutSeconds}, {}, &tracer);
    return {tracer.writer(), !hasErrors(result.findings)};
}

} // namespace wd::sim
