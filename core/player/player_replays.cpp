// The half of Player that runs steps again on the CPU device, to look inside them.

#include "player/player.h"

#include <cmath>

namespace wd {
namespace {

using Verb = DebugCommand::Verb;

/// A position that every seek() goes back from.
constexpr std::size_t kInsideAStep = SIZE_MAX;

/// The field of a cell that holds a byte, and the number of that value in the buffer.
std::pair<CellField, std::uint64_t> valueAt(const BufferInfo& info, std::uint64_t offsetBytes) {
    const std::vector<CellField> fields = info.cellFields();
    std::size_t index = 0;
    while (index + 1 < fields.size() && fields[index + 1].offsetBytes <= offsetBytes % info.cellBytes()) ++index;
    return {fields[index], offsetBytes / info.cellBytes() * fields.size() + index};
}

} // namespace

std::string LastWrite::sentence() const {
    return fmt::format(
        "Thread {} of block {} wrote {} to {}{}.", toText(author.thread), toText(author.block), value, cell,
        author.writeCount > 1 ? fmt::format(", the last of that launch's {} writes there", author.writeCount) : "");
}

Finding LastWrite::finding() const {
    return {Code::Usage, Severity::Note, sentence(), {}, author.where};
}

Result<void> Player::startDebugging(std::size_t step, bool checks, std::vector<MemoryArea> sharedShapes,
                                    const std::stop_token& stop) {
    return attempt([&] {
        supplyInputs(stop);
        require(m_worker.ask(worker::Rewind{std::string(kCpuDeviceId), worker::Rewind::Earlier::Keep}, stop));
        for (m_position = 0; m_position < step;)
            for (const Finding& finding : runNextStep({.sanitize = checks}, stop, {}).findings)
                if (finding.severity == Severity::Error) throw Failure(finding);
        m_position = kInsideAStep;
        require(
            m_worker.ask(worker::StartDebugging{m_plan->launchAt(step), static_cast<BufferId>(m_plan->buffers.size()),
                                                std::move(sharedShapes)},
                         stop));
    });
}

Result<DebugView> Player::debug(const DebugCommand& command, const std::stop_token& interruption,
                                const std::stop_token& stop) {
    Result<DebugView> view = m_worker.ask(worker::Debug{command}, stop);
    while (view && view->state == DebugView::State::Running)
        view = m_worker.ask(worker::Debug{{interruption.stop_requested() ? Verb::Pause : Verb::Wait}}, stop);
    return view;
}

std::optional<LastWrite> Player::trace(BufferByte byte, std::optional<BufferId> firstMap, const std::stop_token& stop) {
    const std::size_t stepCount = std::min(m_position, m_plan->steps.size());
    const auto swapsAfter = [&](std::size_t step) -> const auto& {
        return m_plan->launches[m_plan->steps[step].launch].swaps;
    };
    const auto follow = [&](const std::pair<BufferId, BufferId>& swap) {
        byte.buffer = byte.buffer == swap.first ? swap.second : byte.buffer == swap.second ? swap.first : byte.buffer;
    };
    for (std::size_t step = stepCount; step-- > 0;)
        std::for_each(swapsAfter(step).rbegin(), swapsAfter(step).rend(), follow);

    require(m_worker.ask(worker::Rewind{std::string(kCpuDeviceId), worker::Rewind::Earlier::Keep}, stop));
    m_position = kInsideAStep;
    std::optional<LastWrite> last;
    for (std::size_t step = 0; step < stepCount; ++step) {
        Launch launch = m_plan->launchAt(step);
        launch.options = {.timeoutSeconds = launch.options.timeoutSeconds};
        if (const std::optional<LastWriter> author =
                require(m_worker.ask(worker::Trace{std::move(launch), byte, firstMap}, stop)))
            last = {*author, step, byte};
        for (const auto& swap : swapsAfter(step)) {
            require(m_worker.ask(worker::SwapBuffers{swap.first, swap.second}, stop));
            follow(swap);
        }
    }
    m_position = stepCount;
    return last;
}

Result<std::optional<LastWrite>> Player::findLastWrite(BufferByte byte, const std::stop_token& stop) {
    return attempt([&] {
        supplyInputs(stop);
        if (byte.buffer >= m_plan->buffers.size())
            raise(Code::Usage, "No kernel writes this.", "Choose a cell of a buffer.");
        std::optional<LastWrite> last = trace(byte, {}, stop);
        if (!last) return last;
        const PlannedBuffer& buffer = m_plan->buffers[byte.buffer];
        const auto [field, value] = valueAt(buffer.info, byte.offsetBytes);
        const std::uint64_t cellStart = byte.offsetBytes - byte.offsetBytes % buffer.info.cellBytes();
        const Bytes bytes = require(read(buffer.id, Stage::Output, cellStart + field.offsetBytes, sizeOf(field.type)));
        last->cell = buffer.label + buffer.info.indexText(value);
        last->value = toText(field.type, loadBits(bytes.data(), bytes.size()));
        return last;
    });
}

Result<std::vector<PlannedBuffer>> Player::mapTouches(BufferId id, const std::stop_token& stop) {
    return attempt([&] {
        supplyInputs(stop);
        if (id >= m_plan->buffers.size()) raise(Code::Usage, "No kernel touches this.", "Choose a buffer.");
        const PlannedBuffer& buffer = m_plan->buffers[id];
        if (saturatingProduct(buffer.info.cellCount(), 4 * kTouchMaps) > physicalMemoryBytes() / 4)
            raise(Code::Limit, fmt::format("The maps of {} would not fit in memory.", buffer.label),
                  "Use a smaller buffer.");
        constexpr std::array<std::string_view, kTouchMaps> kNames{"reads", "writes", "block", "thread"};
        std::vector<PlannedBuffer> maps;
        for (const std::string_view name : kNames) {
            const bool counts = static_cast<TouchMap>(maps.size()) <= TouchMap::Writes;
            PlannedBuffer map{static_cast<BufferId>(m_plan->buffers.size() + maps.size()),
                              fmt::format("{} ({})", buffer.label, name)};
            map.info = {counts ? ScalarType::U32 : ScalarType::F32, buffer.info.cellShape(), buffer.info.columnMajor};
            Bytes untouched(4);
            if (!counts) storeAs(untouched.data(), std::nanf(""));
            require(m_worker.ask(
                worker::CreateBuffer{.id = map.id, .label = map.label, .info = map.info, .cell = untouched}, stop));
            maps.push_back(std::move(map));
        }
        trace({id}, maps.front().id, stop);
        return maps;
    });
}

} // namespace wd
