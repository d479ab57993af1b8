#include "os/channel.h"

#include "os/scratch.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <utility>

namespace wd {
namespace {

/// Repeats a read or write until all is through.
template <class Byte> bool transferAll(Byte* data, std::size_t sizeBytes, auto transfer) {
    while (sizeBytes > 0) {
        const ssize_t done = transfer(data, sizeBytes);
        if (done < 0 && errno == EINTR) continue;
        if (done <= 0) return false;
        data += done;
        sizeBytes -= static_cast<std::size_t>(done);
    }
    return true;
}

} // namespace

Descriptor::Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
    std::swap(m_number, other.m_number);
    return *this;
}

Descriptor::~Descriptor() {
    if (m_number >= 0) close(m_number);
}

Descriptor Descriptor::openForReading(const std::string& path) {
    return Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

std::string Descriptor::path() const {
    return "/proc/self/fd/" + std::to_string(m_number);
}

std::string Descriptor::writtenText() const {
    std::string text(static_cast<std::size_t>(std::max<off_t>(0, lseek(m_number, 0, SEEK_CUR))), '\0');
    text.resize(static_cast<std::size_t>(std::max<ssize_t>(0, pread(m_number, text.data(), text.size(), 0))));
    return text;
}

void ignoreBrokenPipes() {
    [[maybe_unused]] static const auto kPrevious = std::signal(SIGPIPE, SIG_IGN);
}

Channel Channel::serveStandardStreams() {
    Descriptor input(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
    Descriptor output(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::atexit(abandonTemporaryFolders); // An idle server may see the end of its input before the thread does.
    std::thread([] {
        pollfd hangUp{STDIN_FILENO, POLLRDHUP, 0};
        while (poll(&hangUp, 1, -1) < 0) {
        }
        if (getpgrp() == getpid()) { // Any tool that it has started goes with it.
            std::signal(SIGTERM, SIG_IGN);
            kill(0, SIGTERM);
        }
        abandonTemporaryFolders();
        _exit(0);
    }).detach();
    return {std::move(input), std::move(output)};
}

bool Channel::send(std::string_view message) const {
    ignoreBrokenPipes(); // A dead peer is an ordinary outcome.
    if (message.size() > kMaxMessageBytes) return false;
    const auto put = [this](const char* data, std::size_t size) { return write(m_output.number(), data, size); };
    const auto length = static_cast<std::uint32_t>(message.size());
    return transferAll(reinterpret_cast<const char*>(&length), sizeof length, put) &&
           transferAll(message.data(), message.size(), put);
}

std::optional<std::string> Channel::receive() const {
    const auto get = [this](char* data, std::size_t size) { return read(m_input.number(), data, size); };
    std::uint32_t length = 0;
    if (!transferAll(reinterpret_cast<char*>(&length), sizeof length, get) || length > kMaxMessageBytes)
        return std::nullopt;
    std::string message(length, '\0');
    if (!transferAll(message.data(), message.size(), get)) return std::nullopt;
    return message;
}

bool Channel::awaitInput(std::chrono::milliseconds patience) const {
    pollfd waiting{m_input.number(), POLLIN, 0};
    return poll(&waiting, 1, static_cast<int>(patience.count())) > 0;
}

bool Channel::skipPast(std::string_view greeting, const std::function<void()>& onIdle) const {
    constexpr std::chrono::milliseconds kIdle(200);
    std::string latest(greeting.size(), '\0');
    while (latest != greeting) {
        if (!awaitInput(kIdle)) {
            onIdle();
            continue;
        }
        std::ranges::rotate(latest, latest.begin() + 1);
        if (read(m_input.number(), &latest.back(), 1) != 1) return false;
    }
    return true;
}

} // namespace wd
