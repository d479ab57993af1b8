#pragma once

#include "project/project.h"

namespace wd {

/// A SweepSpec is a project's [sweep] table.
struct SweepSpec {
    /// Each constant has its values, such as "16, 32, 64", "1..8", "32..256 + 32" or "32..1024 * 2".
    Settings values;
    std::vector<std::string> constraints;
    std::string across;       ///< This constant is the problem's size, and is not tuned.
    std::uint64_t sample = 0; ///< Only this many variants are tried, chosen at random.
    std::uint64_t seed = 1;

    bool operator==(const SweepSpec&) const = default;
};

Result<SweepSpec> readSweepSpec(const Project& project);
void storeSweepSpec(Project& project, const SweepSpec& spec);

/// A Variant has a value for each swept constant.
using Variant = std::vector<double>;

struct SweepSpace {
    std::vector<std::string> names;
    std::vector<bool> areFloats;       ///< Each name's flag says whether a whole value is still a float.
    std::optional<std::size_t> across; ///< This indexes `names`.
    std::uint64_t combinationCount = 0;
    std::uint64_t allowedCount = 0; ///< This many combinations meet the constraints.
    std::vector<Variant> variants;  ///< These variants are to be tried.

    /// Returns text such as "144 combinations, of which 60 meet the constraints; 20 of those are tried."
    std::string summary() const;
    /// Returns text such as "BM = 64, BN = 32". The problem's size is left out of this and the next, unless `withSize`.
    std::string describe(const Variant& variant, bool withSize = true) const;
    void apply(const Variant& variant, Project& project, bool withSize = true) const;
};

/// Lists the variants, and compiles nothing.
Result<SweepSpace> enumerate(const Project& project, const SweepSpec& spec);

/// Returns text such as "64", not "64.0" or "6.4e1".
std::string valueText(double value);

} // namespace wd
