#include "sim/isa/system_calls.h"

#include "base/text.h"
#include "sim/exec/observer_host.h"
#include "sim/memory/access.h"

#include <cstdio>

namespace wd::sim {
namespace {

std::uint64_t read(const Caller& caller, std::uint64_t address, std::uint32_t sizeBytes) {
    return loadBits(
        resolveOne(caller.block, caller.op, caller.thread, ptx::Space::Generic, address, {sizeBytes, Direction::Read}),
        sizeBytes);
}

std::string readString(const Caller& caller, std::uint64_t address) {
    std::string text;
    while (const auto letter = static_cast<char>(read(caller, address++, 1))) text += letter;
    return text;
}

/// Printer implements CUDA's printf. The arguments lie in one buffer, each aligned to its own size.
class Printer {
public:
    Printer(const Caller& caller, std::uint64_t arguments) : m_caller(caller), m_next(arguments) {}

    std::string format(std::string_view pattern) {
        for (m_rest = pattern; !m_rest.empty();) {
            m_text += take(m_rest.find('%'));
            if (!m_rest.empty()) convert();
        }
        return std::move(m_text);
    }
    std::uint64_t argumentCount() const { return m_count; }

private:
    std::string_view take(std::size_t count) {
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(taken.size());
        return taken;
    }
    std::string_view takeAll(std::string_view letters) { return take(m_rest.find_first_not_of(letters)); }

    std::uint64_t argument(std::uint32_t sizeBytes) {
        ++m_count;
        m_next = alignUp(m_next, sizeBytes) + sizeBytes;
        return read(m_caller, m_next - sizeBytes, sizeBytes);
    }

    /// Reads a width or a precision.
    int number() {
        constexpr int kLargest = 4096;
        const bool isArgument = m_rest.starts_with('*') && !take(1).empty();
        return std::clamp(isArgument ? static_cast<int>(argument(4))
                                     : parseNumber<int>(takeAll("0123456789")).value_or(0),
                          -kLargest, kLargest);
    }

    /// A driver reads a long as its own system has it.
    static bool isLength64Bits(std::string_view length) {
        return length == "l" ? sizeof(long) == 8 : !length.empty() && length[0] != 'h';
    }

    void convert() {
        const std::string_view whole = m_rest;
        std::string specification(take(1));
        specification += takeAll("-+ #0");
        const int width = number();
        const int precision = m_rest.starts_with('.') && !take(1).empty() ? number() : -1;
        const std::string_view length = takeAll("hlzjtL");
        const std::string_view conversion = take(1);
        // Only letters checked here reach the host's format string.
        const auto print = [&](std::string_view hostLength, auto value) {
            const std::string host = fmt::format("{}*.*{}{}", specification, hostLength, conversion);
            std::string piece(
                static_cast<std::size_t>(std::max(0, std::snprintf(nullptr, 0, host.c_str(), width, precision, value))),
                '\0');
            std::snprintf(piece.data(), piece.size() + 1, host.c_str(), width, precision, value);
            m_text += piece;
        };
        const auto isOneOf = [&](std::string_view letters) {
            return !conversion.empty() && contains(letters, conversion);
        };
        if (conversion == "%")
            m_text += '%';
        else if (isOneOf("diouxX") && isLength64Bits(length))
            print("ll", static_cast<long long>(argument(8)));
        else if (isOneOf("diouxXc"))
            print(conversion == "c"                 ? ""
                  : length == "h" || length == "hh" ? length
                                                    : "",
                  static_cast<int>(argument(4)));
        else if (isOneOf("fFeEgGaA"))
            print("", std::bit_cast<double>(argument(8)));
        else if (conversion == "p")
            print("", std::bit_cast<void*>(argument(8)));
        else if (conversion != "s")
            m_text += whole.substr(0, whole.size() - m_rest.size());
        else if (const std::uint64_t address = argument(8))
            print("", readString(m_caller, address).c_str());
        else
            print("", "(null)");
    }

    const Caller& m_caller;
    std::uint64_t m_next;
    std::uint64_t m_count = 0;
    std::string_view m_rest;
    std::string m_text;
};

std::uint64_t printFormatted(const Caller& caller, std::span<const std::uint64_t> arguments) {
    if (arguments[0] == 0) return UINT64_MAX;
    Printer printer(caller, arguments[1]);
    caller.block.grid.print(caller.block.blockIndexOf(caller.thread), printer.format(readString(caller, arguments[0])));
    return printer.argumentCount();
}

std::uint64_t failAssertion(const Caller& caller, std::span<const std::uint64_t> arguments) {
    caller.block.fault(caller.op, caller.thread,
                       error(Code::Assert, fmt::format("fails the assertion \"{}\".", readString(caller, arguments[0])),
                             "Correct the inputs, or the code that leads here."));
}

std::uint64_t allocate(const Caller& caller, std::span<const std::uint64_t> arguments) {
    return allocateOnHeap(caller, arguments[0], arguments.size() > 1 ? arguments[1] : 1);
}

std::uint64_t release(const Caller& caller, std::span<const std::uint64_t> arguments) {
    freeOnHeap(caller, arguments[0]);
    return 0;
}

constexpr auto kSystemCalls = std::to_array<SystemCall>({
    {"vprintf", 2, printFormatted},
    {"__assertfail", 5, failAssertion},
    {"malloc", 1, allocate},
    {"__cuda_syscall_aligned_malloc", 2, allocate},
    {"free", 1, release},
});

} // namespace

std::span<const SystemCall> systemCalls() {
    static const std::vector<SystemCall> kAll = [] {
        std::vector<SystemCall> all(kSystemCalls.begin(), kSystemCalls.end());
        std::ranges::copy(deviceRuntimeCalls(), std::back_inserter(all));
        return all;
    }();
    return kAll;
}

std::uint64_t allocateOnHeap(const Caller& caller, std::uint64_t sizeBytes, std::uint64_t alignBytes) {
    const std::uint64_t address = caller.block.grid.memory.heap.allocate(sizeBytes, alignBytes);
    if (address == 0) {
        caller.block.refusedHeapBytes = sizeBytes;
        caller.block.grid.memory.limits.noteFailedMalloc(caller.block, caller.op, caller.thread, sizeBytes);
    }
    if (address != 0 && caller.block.observers)
        caller.block.observers->notify(&Observer::onHeapChange, address, sizeBytes);
    return address;
}

void freeOnHeap(const Caller& caller, std::uint64_t address) {
    if (address == 0) return;
    if (!caller.block.grid.memory.heap.release(address))
        caller.block.fault(caller.op, caller.thread,
                           error(Code::OutOfBounds,
                                 fmt::format("frees address {:#x}, which is not allocated.", address),
                                 "Free only what malloc or new returned, and only once."));
    if (caller.block.observers) caller.block.observers->notify(&Observer::onHeapChange, address, std::nullopt);
}

} // namespace wd::sim
