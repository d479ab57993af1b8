#pragma once

// Each reader of foreign bytes, as something to fuzz. libFuzzer drives these in warpdesk-fuzz, and test_fuzz with a
// seed.

#include "device/commands.h"

#include <filesystem>
#include <functional>
#include <random>
#include <span>
#include <string>
#include <vector>

namespace wd::fuzz {

struct Target {
    std::string_view name;
    /// Whether the input was accepted. Throws std::logic_error where a property does not hold.
    bool (*run)(const std::string& input);
    /// Good inputs, to start from.
    std::vector<std::string> (*seeds)();
    bool isText = true;
};

std::span<const Target> targets();

/// Replaces a word or a line with another of the text, or with an awkward one.
std::string mistyped(std::string text, std::mt19937& random);
/// Changes, adds or drops a few bytes.
std::string damaged(std::string bytes, std::mt19937& random);

// In kernel_targets.cpp.
bool runKernel(const std::string& ptx);
std::vector<std::string> kernelSeeds();
bool serveRequests(const std::string& stream);
std::vector<std::string> requestSeeds();

// In capture_targets.cpp. The second takes the index alone, since a checksum guards it inside a file.
bool readCaptureFile(const std::string& bytes);
std::vector<std::string> captureSeeds();
bool readCaptureIndex(const std::string& text);
std::vector<std::string> captureIndexSeeds();

/// These targets, in tool_targets.cpp, read what compilers, linkers, servers and programs write.
std::span<const Target> toolTargets();
/// These targets, in user_targets.cpp, read what a user types, pastes or keeps in files.
std::span<const Target> userTargets();
/// These targets, in setup_targets.cpp, read build files, the list of remote machines and a class's files.
std::span<const Target> setupTargets();

/// A reader that takes only a path gets its input in this folder.
const std::filesystem::path& scratchFolder();

/// The contents of the repository's files with this extension, from the lessons and the tests.
std::vector<std::string> samples(std::string_view extension);

/// A finding has this message if the kernel wrote to the host's memory around its buffer.
constexpr std::string_view kEscapeMessage = "The kernel escaped from its buffer.";
/// Runs the last kernel of some PTX on the CPU device, in this process. Every parameter of eight bytes points to one
/// buffer.
Result<LaunchResult> runLastKernel(const std::string& ptx, std::uint64_t bufferBytes, std::uint64_t sharedBytes,
                                   const RunOptions& options);

} // namespace wd::fuzz
