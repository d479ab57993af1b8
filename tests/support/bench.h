#pragma once

#include "workbench/project_run.h"

#include <cstring>

namespace wd::test {

/// A Call is a launch whose values are spelt as on the command line.
struct Call {
    Dim3 grid;
    Dim3 block;
    std::vector<std::string> arguments;
    std::uint64_t sharedBytes = 0;
    std::vector<std::pair<std::string, std::string>> symbols;
    RunOptions options;
};

/// A Bench keeps the compiler's process and a worker running across a test program's cases.
class Bench {
public:
    /// `text` is PTX where it has a .version, and otherwise the source k.cu.
    Build build(const std::string& text, const std::string& kernel = {}, const std::vector<std::string>& options = {});
    /// A build's errors become the report's.
    RunReport run(const Build& build, const Call& call, const std::stop_token& stop = {});
    RunReport run(const std::string& text, const Call& call) { return run(build(text), call); }
    /// Runs a project whose only source, k.cu, has this text. `tables` is the project's file from its first table on.
    RunReport runProject(const std::string& source, const std::string& tables, const RunOptions& options = {});
    /// Returns the id of a buffer of the last run.
    BufferId idOf(std::string_view name) const;

    /// Returns the `index`-th buffer of the last run.
    template <class T> std::vector<T> values(BufferId index, Stage stage = Stage::Output) {
        const Bytes bytes = require(session.buffers().read(index, stage, 0, m_buffers.at(index).info.sizeBytes()));
        std::vector<T> typed(bytes.size() / sizeof(T));
        std::memcpy(typed.data(), bytes.data(), typed.size() * sizeof(T));
        return typed;
    }

    /// Makes later runs use the first GPU. Returns false if the machine has none.
    bool useGpu();

    BuildClient compiler;
    Player session;
    DeviceInfo device = require(session.findDevice("cpu"));

private:
    std::vector<PlannedBuffer> m_buffers;
};

} // namespace wd::test
