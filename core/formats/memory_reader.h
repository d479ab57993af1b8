#pragma once

#include "formats/data_file.h"

namespace wd {

/// Serves a format that must be read whole. `load` is called at the first read, and may throw a Failure.
class MemoryReader : public DataReader {
public:
    MemoryReader(BufferInfo info, std::function<Bytes()> load) : m_info(std::move(info)), m_load(std::move(load)) {}
    MemoryReader(BufferInfo info, Bytes bytes, Findings findings)
        : m_info(std::move(info)), m_bytes(std::move(bytes)), m_findings(std::move(findings)) {}

    const BufferInfo& info() const override { return m_info; }
    Findings findings() const override { return m_findings; }

    Result<Bytes> read(std::uint64_t sizeBytes) override {
        return attempt([&] {
            if (m_load) m_bytes = std::exchange(m_load, nullptr)();
            const std::span<const std::byte> next =
                std::span(m_bytes).subspan(m_offsetBytes, std::min(sizeBytes, m_bytes.size() - m_offsetBytes));
            m_offsetBytes += next.size();
            return Bytes(next.begin(), next.end());
        });
    }

private:
    BufferInfo m_info;
    std::function<Bytes()> m_load;
    Bytes m_bytes;
    Findings m_findings;
    std::uint64_t m_offsetBytes = 0;
};

} // namespace wd
