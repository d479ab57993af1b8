#include "device/context.h"

#include "os/zeroed_memory.h"

#include <chrono>

namespace wd {
namespace {

constexpr std::chrono::milliseconds kTimeSlice(250);

Finding staleRequest(std::string_view what) {
    return error(Code::DeviceError, fmt::format("The device was asked for {} that it does not have.", what),
                 "Run the kernel again.");
}

} // namespace

void Context::rename(Address memory, const MemoryLabel& label) {
    m_buffers[label.buffer] = memory;
    onRename(memory, label);
}

std::optional<Address> Context::addressOf(BufferId buffer) const {
    const auto found = m_buffers.find(buffer);
    return found == m_buffers.end() ? std::nullopt : std::optional(found->second);
}

std::vector<LaunchResult> Context::execute(const CommandList& list, const RunOptions& options,
                                           const ProgressReport& onProgress) {
    std::vector<LaunchResult> results;
    std::size_t printedBytes = 0;
    const auto deadline = std::chrono::steady_clock::now() + kTimeSlice;
    const ProgressReport overAll = [&](double fraction) {
        if (onProgress) onProgress(static_cast<double>(results.size()) + fraction);
    };
    for (std::uint32_t pass = 0; pass < list.passes; ++pass) {
        for (const Command& command : list.commands) {
            const auto* next = std::get_if<Launch>(&command);
            if (!next) {
                const Result<void> outcome = apply(command);
                if (outcome) continue;
                results.push_back({.findings = {outcome.error()}});
                return results;
            }
            if (!results.empty() && (printedBytes > kMaxPrintedBytes || std::chrono::steady_clock::now() > deadline))
                return results;
            Result<LaunchResult> result = launch(*next, options, overAll);
            results.push_back(result ? std::move(*result) : LaunchResult{.findings = {std::move(result.error())}});
            if (hasErrors(results.back().findings)) return results;
            printedBytes += results.back().printed.size();
        }
    }
    return results;
}

Result<void> Context::apply(const Command& command) {
    return attempt([&] {
        if (const auto* renaming = std::get_if<Rename>(&command)) rename(renaming->memory, renaming->label);
        if (const auto* writing = std::get_if<Write>(&command)) require(write(writing->to, writing->bytes));
        if (const auto* exchange = std::get_if<Exchange>(&command)) {
            const ZeroedMemory one(exchange->sizeBytes);
            const ZeroedMemory other(exchange->sizeBytes);
            require(read(exchange->one, one.span()));
            require(read(exchange->other, other.span()));
            require(write(exchange->one, other.span()));
            require(write(exchange->other, one.span()));
        }
    });
}

Result<void> Context::reset() {
    m_buffers.clear();
    return onReset();
}

Finding Context::noSuchMemory() {
    return staleRequest("memory");
}

Finding Context::noSuchModule() {
    return staleRequest("a module");
}

Finding Context::noSuchSnapshot() {
    return staleRequest("a snapshot");
}

} // namespace wd
