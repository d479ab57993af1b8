#pragma once

#include "player/input_uploader.h"

namespace wd {

using worker::BufferRef;
using worker::Stage;

/// Looks at the buffers of the last plan, which stay in the worker. If that worker is gone, a new one gets the inputs.
class BufferReader {
public:
    BufferReader(worker::Client& client, InputUploader& inputs) : m_worker(client), m_inputs(inputs) {}

    /// Sends any request that reads buffers.
    template <class Message> Result<typename Message::Reply> inspect(Message message) {
        return attempt([&] {
            prepare();
            return require(m_worker.ask(std::move(message)));
        });
    }
    Result<Bytes> read(BufferId id, Stage stage, std::uint64_t offsetBytes, std::uint64_t sizeBytes) {
        return inspect(worker::ReadBytes{id, stage, offsetBytes, sizeBytes});
    }
    Result<Statistics> summarize(BufferId id, Stage stage) { return inspect(worker::Summarize{{id, stage}}); }
    Result<Findings> save(const PlannedBuffer& buffer, Stage stage, const std::filesystem::path& path,
                          MatVersion version = MatVersion::V5);

private:
    void prepare();

    worker::Client& m_worker;
    InputUploader& m_inputs;
};

} // namespace wd
