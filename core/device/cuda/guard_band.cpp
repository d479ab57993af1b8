#include "device/cuda/guard_band.h"

#include "base/text.h"

#include <ranges>

namespace wd::cuda {

Bytes GuardBand::contents() const {
    // As half, float or double this is a NaN that arithmetic alters, so `y[i] += 0` shows and a stray read poisons
    // its result. It differs between buffers, so that a copy from one band to another shows too.
    const std::array<std::uint32_t, 4> word{0x81 + seed % 0x7f, 0xfd, 0xf0 + seed % 8, 0xff};
    Bytes band(kGuardBytes);
    for (std::size_t i = 0; i < band.size(); ++i)
        band[i] = static_cast<std::byte>(word[(static_cast<std::size_t>(offsetBytes) + i) % word.size()]);
    return band;
}

std::optional<Finding> GuardBand::check(std::span<const std::byte> found, const MemoryLabel& buffer,
                                        std::uint64_t bufferBytes) const {
    const Bytes band = contents();
    if (std::memcmp(band.data(), found.data(), band.size()) == 0) return std::nullopt;
    const auto elementBytes = static_cast<std::int64_t>(sizeOf(buffer.type));
    // A band starts at a whole element.
    const auto elementAt = [&](std::int64_t position) { return offsetBytes / elementBytes + position / elementBytes; };
    const std::int64_t first = elementAt(std::ranges::mismatch(band, found).in1 - band.begin());
    const std::int64_t last =
        elementAt(band.rend() - std::ranges::mismatch(band | std::views::reverse, found | std::views::reverse).in1 - 1);
    const std::string written = first == last ? fmt::format("{}[{}]", buffer.name, first)
                                              : fmt::format("from {0}[{1}] to {0}[{2}]", buffer.name, first, last);
    return error(Code::OutOfBounds,
                 fmt::format("On the GPU the kernel writes {}, but {} has {}.", written, buffer.name,
                             counted(bufferBytes / sizeOf(buffer.type), "element")),
                 "Run it on the CPU device, which names the line and the thread.");
}

} // namespace wd::cuda
