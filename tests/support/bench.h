#pragma once

#include "compiler/service/build_service.h"
#include "player/player.h"

#include <cstring>

namespace wd::test {

/// A launch with its values as on the command line.
struct Call {
    Dim3 grid;
    Dim3 block;
    std::vector<std::string> arguments;
    std::uint64_t sharedBytes = 0;
    std::vector<std::pair<std::string, std::string>> symbols;
    RunOptions options;
};

/// The compiler's process and a worker, kept warm across a test program's cases.
class Bench {
public:
    /// `text` is PTX where it has a .version, and otherwise the source k.cu.
    Build build(const std::string& text, const std::string& kernel = {}, const std::vector<std::string>& options = {});
    /// A build's errors become the report's.
    RunReport run(const Build& build, const Call& call, const std::stop_token& stop = {});
    RunReport run(const std::string& text, const Call& call) { return run(build(text), call); }

    /// The `index`-th buffer of the last run.
    template <class T> std::vector<T> values(BufferId index, Stage stage = Stage::Output) {
        const Bytes bytes = require(session.read(index, stage, 0, m_buffers.at(index).info.sizeBytes()));
        std::vector<T> typed(bytes.size() / sizeof(T));
        std::memcpy(typed.data(), bytes.data(), typed.size() * sizeof(T));
        return typed;
    }

    /// Makes later runs use the first GPU. False where there is none.
    bool useGpu();

    BuildClient compiler;
    Player session;
    DeviceInfo device = require(session.findDevice("cpu"));

private:
    std::vector<PlannedBuffer> m_buffers;
};

} // namespace wd::test
