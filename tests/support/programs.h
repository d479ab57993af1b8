#pragma once

#include "compiler/program_build.h"
#include "os/files.h"
#include "program/program_run.h"
#include "support/checks.h"
#include "support/paths.h"

namespace wd::test {

/// A TestProgram is a whole program from tests/programs, which is built once and run many times.
class TestProgram : public ProgramListener {
public:
    explicit TestProgram(const std::string& name)
        : source(require(readTextFile(repositoryFile("tests/programs") / name))),
          m_built(require(buildProgram({.sources = {source}}))) {
        if (hasErrors(m_built.findings)) qFatal("%s", textOf(m_built.findings).c_str());
    }

    ProgramResult run(const CommandLine& arguments, RunOptions options = {}, const std::string& device = "cpu",
                      const std::stop_token& stop = {}) {
        ProgramRequest request{
            .start = {.command = {m_built.executable.generic_string()}, .sharesInput = false, .sharesOutput = false},
            .device = require(m_worker.findDevice(device)),
            .options = options};
        std::ranges::copy(arguments, std::back_inserter(request.start.command));
        output.clear();
        return runCudaProgram(request, m_worker, *this, stop);
    }

    void onStart(ProgramInput& programInput) override {
        programInput.write(input);
        if (closesInput) programInput.close();
    }
    void onOutput(OutputStream stream, std::string_view text) override {
        if (stream != OutputStream::Standard) return;
        output += text;
        if (onPrinted) onPrinted();
    }

    const TextFile source;
    std::string input;
    bool closesInput = true;
    std::string output;
    std::function<void()> onPrinted;

private:
    BuiltProgram m_built;
    worker::Client m_worker{worker::localWorker()};
};

/// Holds the runtime on a device to what NVIDIA's own does.
inline void checkRuntimeApi(const std::string& device) {
    TestProgram program("api.cu");
    for (const bool sanitize : {false, true}) {
        if (sanitize && device != "cpu") continue;
        const ProgramResult result = program.run({}, {.sanitize = sanitize}, device);
        QVERIFY2(!hasErrors(result.findings), textOf(result.findings).c_str());
        QCOMPARE(program.output, require(readTextFile(repositoryFile("tests/programs/api.txt"))).text);
    }
    WD_COMPARE_CODES(program.run({"fault"}, {}, device).findings, "out-of-bounds");
    QCOMPARE(program.output, "cudaDeviceSynchronize(): cudaErrorIllegalAddress\n"
                             "cudaGetLastError(): cudaSuccess\n"
                             "cudaMalloc(&device, 4): cudaErrorIllegalAddress\n"
                             "cudaGetDeviceCount(&count): cudaSuccess\n");
}

inline void checkTextureApi(const std::string& device) {
    for (const std::string name : {"textures", "texture_references"}) {
        TestProgram program(name + ".cu");
        const ProgramResult result = program.run({}, {.sanitize = device == "cpu"}, device);
        QVERIFY2(!hasErrors(result.findings), textOf(result.findings).c_str());
        QCOMPARE(program.output, require(readTextFile(repositoryFile("tests/programs") / (name + ".txt"))).text);
    }
}

} // namespace wd::test
