#include "differential/probe.h"

#include "base/text.h"
#include "sim/isa/narrow_floats.h"

#include <cmath>
#include <numbers>

namespace wd::differential {
namespace {

using ptx::Type;

/// Of an approximate instruction, every so many results are kept.
constexpr std::size_t kKeptStride = 8;

/// The floats that a result holds, of which there are none in an integer.
std::pair<Type, std::uint32_t> elementsOf(Type type) {
    const Type element = sim::elementOf(type);
    return {element, isFloat(type) ? sizeOf(type) / sizeOf(element) : 0};
}

std::uint64_t withPlainNans(Type type, std::uint64_t bits) {
    const auto [element, count] = elementsOf(type);
    const std::uint32_t sizeBits = 8 * sizeOf(element);
    for (std::uint32_t i = 0; i < count; ++i)
        if (std::isnan(sim::decodeAs(element, bits >> i * sizeBits)))
            bits |= UINT64_MAX >> (64 - sizeBits) << i * sizeBits;
    return bits;
}

/// The error that the PTX ISA allows the GPU, and one rounding of ours.
double allowedError(const Probe& probe, std::size_t sample, double value) {
    const Type type = sim::elementOf(probe.result);
    const auto is = [&](std::string_view name) { return probe.name.starts_with(name); };
    const auto power = [](double exponent) { return std::exp2(exponent); };
    const double size = std::abs(value);
    if (type == Type::F16)
        return is("tanh") ? power(-10.987) + power(-12) : size * (power(-9.9) + power(-11)) + power(-24);
    if (type == Type::BF16) return is("tanh") ? power(-8) + power(-9) : size * (power(-7) + power(-8));
    if (type == Type::F64) return size * power(contains(probe.name, "ftz") ? -19 : -51);
    if (is("sin") || is("cos")) {
        const double angle = std::abs(sim::decodeAs(type, samplesOf(type, 0)[sample]));
        return angle <= 2 * std::numbers::pi     ? power(-20.5) + power(-25)
               : angle <= 100 * std::numbers::pi ? power(-14.7)
                                                 : HUGE_VAL;
    }
    if (is("lg2")) return std::max(size, 1.0) * (power(-22) + power(-24));
    return size * (power(is("tanh") ? -11 : -22) + power(-24)) + power(-148);
}

} // namespace

bool Probe::isApproximate() const {
    return contains(name, ".approx") || contains(name, ".full");
}

/// FNV-1a.
std::uint32_t hashOf(std::string_view text) {
    std::uint32_t hash = 2166136261;
    for (const char letter : text) hash = (hash ^ static_cast<std::uint8_t>(letter)) * 16777619;
    return hash;
}

bool agreesAt(const Probe& probe, std::size_t sample, std::uint64_t ours, std::uint64_t theirs) {
    if (!probe.isApproximate()) return withPlainNans(probe.result, ours) == withPlainNans(probe.result, theirs);
    const auto [element, count] = elementsOf(probe.result);
    for (std::uint32_t i = 0; i < count; ++i) {
        const double a = sim::decodeAs(element, ours >> 16 * i);
        const double b = sim::decodeAs(element, theirs >> 16 * i);
        if (a == b || (std::isnan(a) && std::isnan(b))) continue;
        if (!std::isfinite(a) || !std::isfinite(b) || std::abs(a - b) > allowedError(probe, sample, b)) return false;
    }
    return true;
}

std::string recordOf(const Probe& probe, const Column& results) {
    if (results.empty()) return "-";
    Column kept;
    for (std::size_t i = 0; i < kSamples; i += probe.isApproximate() ? kKeptStride : 1)
        kept.push_back(probe.isApproximate() ? results[i] : withPlainNans(probe.result, results[i]));
    if (probe.isApproximate()) return join(kept, ",", [](std::uint64_t bits) { return fmt::format("{:x}", bits); });
    return fmt::format("{:08x}", hashOf({reinterpret_cast<const char*>(kept.data()), kept.size() * sizeof(kept[0])}));
}

bool agrees(const Probe& probe, const Column& results, std::string_view record) {
    if (!probe.isApproximate()) return recordOf(probe, results) == record;
    const std::vector<std::string_view> kept = split(record, ',');
    for (std::size_t i = 0; i < kSamples; i += kKeptStride)
        if (!agreesAt(probe, i, results[i], parseNumber<std::uint64_t>(kept.at(i / kKeptStride), 16).value()))
            return false;
    return true;
}

} // namespace wd::differential
