#include "player/buffer_reader.h"

namespace wd {

void BufferReader::prepare() {
    // A look at a buffer must not start a connection, which could wait in a queue with nobody to stop it.
    if (const std::string name = m_worker.remoteName(); !name.empty() && !m_worker.isConnected())
        raise(Code::DeviceError, fmt::format("The connection to {} has ended, and the buffers were there.", name),
              "Run again: Warpdesk connects anew and sends the inputs again.");
    m_inputs.upload({});
}

Result<Findings> BufferReader::save(const PlannedBuffer& buffer, Stage stage, const std::filesystem::path& path,
                                    MatVersion version) {
    return writeDataFile(
        path, buffer.info,
        [&](std::uint64_t offsetBytes, std::uint64_t sizeBytes) {
            return read(buffer.id, stage, offsetBytes, sizeBytes);
        },
        version);
}

} // namespace wd
