#include "player/access_trace.h"

#include <cmath>
#include <ranges>

namespace wd {
namespace {

const auto& swapsAfter(const RunPlan& plan, std::size_t step) {
    return plan.launches[plan.steps[step].launch].swaps;
}

BufferId nameAfter(const std::pair<BufferId, BufferId>& swap, BufferId name) {
    return name == swap.first ? swap.second : name == swap.second ? swap.first : name;
}

/// Follows one byte of memory through the swaps of a run.
class ByteTracer {
public:
    ByteTracer(Player& player, BufferByte byte, std::stop_token stop)
        : m_player(player), m_byte(byte), m_finishedSteps(player.finishedSteps()), m_stop(std::move(stop)) {}

    /// Plays the steps from `first` up to `end`, and returns their last write to the byte.
    std::optional<LastWrite> trace(std::size_t first, std::size_t end, std::optional<BufferId> firstMap = {}) {
        BufferByte byte = m_byte;
        for (std::size_t step = m_finishedSteps; step-- > first;)
            for (const auto& swap : swapsAfter(m_player.plan(), step) | std::views::reverse)
                byte.buffer = nameAfter(swap, byte.buffer);
        require(m_player.seekOnCpu(first, false, m_stop));
        std::optional<LastWrite> last;
        for (std::size_t step = first; step < end; ++step) {
            const TraceResult result = require(m_player.traceStep(byte, firstMap, m_stop));
            if (result.writer) last = {*result.writer, step, byte};
            if (!result.hasFinished) break;
            for (const auto& swap : swapsAfter(m_player.plan(), step)) byte.buffer = nameAfter(swap, byte.buffer);
        }
        return last;
    }

private:
    Player& m_player;
    BufferByte m_byte; ///< It has the name that the buffer has after the finished steps.
    std::size_t m_finishedSteps;
    std::stop_token m_stop;
};

/// Returns the field of a cell that holds a byte, and the number of that value in the buffer.
std::pair<CellField, std::uint64_t> valueAt(const BufferInfo& info, std::uint64_t offsetBytes) {
    const std::vector<CellField> fields = info.cellFields();
    std::size_t index = 0;
    while (index + 1 < fields.size() && fields[index + 1].offsetBytes <= offsetBytes % info.cellBytes()) ++index;
    return {fields[index], offsetBytes / info.cellBytes() * fields.size() + index};
}

} // namespace

std::string LastWrite::sentence() const {
    const std::string caveat =
        valueOfRun.empty()
            ? ""
            : fmt::format(" That is in a replay on the CPU device; the run itself had left {} there.", valueOfRun);
    return fmt::format(
        "Thread {} of block {} wrote {} to {}{}.{}", toText(author.thread), toText(author.block), value, cell,
        author.writeCount > 1 ? fmt::format(", the last of that launch's {} writes there", author.writeCount) : "",
        caveat);
}

Finding LastWrite::finding() const {
    return {Code::Usage, Severity::Note, sentence(), {}, author.where};
}

Result<std::optional<LastWrite>> findLastWrite(Player& player, BufferByte byte, const std::stop_token& stop) {
    return attempt([&] {
        if (byte.buffer >= player.plan().buffers.size())
            raise(Code::Usage, "No kernel writes this.", "Choose a cell of a buffer.");
        const PlannedBuffer& buffer = player.plan().buffers[byte.buffer];
        const std::pair<CellField, std::uint64_t> place = valueAt(buffer.info, byte.offsetBytes);
        const CellField& field = place.first;
        const auto readCell = [&] {
            const std::uint64_t cellStart = byte.offsetBytes - byte.offsetBytes % buffer.info.cellBytes();
            const Bytes bytes = require(
                player.buffers().read(buffer.id, Stage::Output, cellStart + field.offsetBytes, sizeOf(field.type)));
            return toText(field.type, loadBits(bytes.data(), bytes.size()));
        };
        const std::string shownValue = readCell();

        // Tracing is much slower than playing, and the write is usually recent. So ever more steps are searched,
        // from the last ones backwards.
        const std::size_t position = player.position();
        ByteTracer tracer(player, byte, stop);
        std::optional<LastWrite> last;
        for (std::size_t end = position, length = 2; end > 0 && !last; length *= 8) {
            const std::size_t first = end - std::min(length, end);
            last = tracer.trace(first, std::exchange(end, first));
        }
        if (player.position() != position) tracer.trace(position - 1, position);
        if (!last) return last;
        last->cell = buffer.label + buffer.info.indexText(place.second);
        last->value = readCell();
        if (last->value != shownValue) last->valueOfRun = shownValue;
        return last;
    });
}

Result<std::vector<PlannedBuffer>> mapTouches(Player& player, BufferId id, const std::stop_token& stop) {
    return attempt([&] {
        if (id >= player.plan().buffers.size()) raise(Code::Usage, "No kernel touches this.", "Choose a buffer.");
        const PlannedBuffer& buffer = player.plan().buffers[id];
        if (saturatingProduct(buffer.info.cellCount(), 4 * kTouchMaps) > physicalMemoryBytes() / 4)
            raise(Code::Limit, fmt::format("The maps of {} would not fit in memory.", buffer.label),
                  "Use a smaller buffer.");
        constexpr std::array<std::string_view, kTouchMaps> kNames{"reads", "writes", "block", "thread"};
        std::vector<PlannedBuffer> maps;
        for (const std::string_view name : kNames) {
            const bool counts = static_cast<TouchMap>(maps.size()) <= TouchMap::Writes;
            PlannedBuffer map{static_cast<BufferId>(player.plan().buffers.size() + maps.size()),
                              fmt::format("{} ({})", buffer.label, name)};
            map.info = {counts ? ScalarType::U32 : ScalarType::F32, buffer.info.cellShape(), buffer.info.columnMajor};
            Bytes untouched(4);
            if (!counts) storeAs(untouched.data(), std::nanf(""));
            require(player.buffers().inspect(
                worker::CreateBuffer{.id = map.id, .label = map.label, .info = map.info, .cell = untouched}));
            maps.push_back(std::move(map));
        }
        ByteTracer(player, {id}, stop).trace(0, player.position(), maps.front().id);
        return maps;
    });
}

} // namespace wd
