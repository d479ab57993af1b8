#pragma once

#include "base/channel.h"
#include "base/result.h"

#include <filesystem>
#include <mutex>

namespace wd {

/// A program and its arguments. No shell ever sees them.
using Command = std::vector<std::string>;

/// The folder of the running program, where its siblings are too.
std::filesystem::path programFolder();
std::optional<std::filesystem::path> findOnPath(std::string_view program);
/// Empty where the variable is not set.
std::string environmentVariable(const char* name);
std::uint64_t physicalMemoryBytes();

struct ProcessStatus {
    int id = 0;
    int parentId = 0;
    int groupId = 0;
    std::string name; ///< Its first 15 letters.
    std::uint64_t residentBytes = 0;
};

/// Those of the machine that have not ended.
std::vector<ProcessStatus> listProcesses();

struct ProgramOutput {
    bool succeeded = false;
    std::string text; ///< Standard output and standard error together.
};

/// Runs a program to its end, with a file as its standard input. One that prints more than 512 MiB fails.
ProgramOutput runProgram(const Command& command, const std::filesystem::path& input = "/dev/null");

/// Runs a program on this process's standard streams, and returns its status. The program gets SIGTERM as soon as
/// this process is killed or its input is closed, and so has time to clean up.
int superviseProgram(const Command& command);

struct ProcessEnding {
    int signal = 0;   ///< That killed it, if any.
    std::string text; ///< "was killed by signal 11 (Segmentation fault)"
};

/// A child that answers messages on its standard input and output. One thread talks to it; any thread may kill it.
class ServerProcess {
public:
    explicit ServerProcess(Command command) : m_command(std::move(command)) {}
    ~ServerProcess();
    ServerProcess(const ServerProcess&) = delete;
    ServerProcess& operator=(const ServerProcess&) = delete;

    bool isRunning();
    /// Ends any earlier child first.
    Result<void> start();
    /// Starts another program, now and from now on, and keeps its standard error for complaints().
    Result<void> startQuietly(Command command);
    std::string complaints() const { return m_errors.writtenText(); }
    const Channel& channel() const { return m_channel; }
    /// Of the child and all that it started, together.
    std::uint64_t residentBytes();
    /// Ends the child and all that it started. A waiting receive() then returns nothing.
    void kill();
    /// Ends the child, and says how it ended.
    ProcessEnding finish();

private:
    Command m_command;
    Channel m_channel;
    Descriptor m_errors;
    std::mutex m_mutex; ///< Guards the next two, so that no signal goes to a reused process id.
    int m_processId = 0;
    bool m_killed = false;
};

} // namespace wd
