#include "tuning/sweep_space.h"

#include "base/text.h"
#include "expression/expression.h"
#include "project/constants.h"
#include "project/table_names.h"

#include <cmath>
#include <random>

namespace wd {
namespace {

constexpr std::string_view kTable = "sweep";
constexpr std::string_view kValuesKey = "values.";
constexpr std::uint64_t kMostCombinations = 1'000'000;
constexpr std::uint64_t kMostVariants = 20'000;

[[noreturn]] void refuseSize(std::string_view what, std::uint64_t most, std::string fix) {
    raise(Code::Limit, fmt::format("A sweep has at most {} {}.", most, what), std::move(fix));
}

void appendRange(std::vector<double>& values, std::string_view text, Constants& constants) {
    const std::size_t dots = text.find("..");
    const std::string_view rest = text.substr(dots + 2);
    const std::size_t sign = rest.find_last_of("+*");
    const bool multiplies = sign != std::string_view::npos && rest[sign] == '*';
    const double first = constants.number(std::string(trimmed(text.substr(0, dots))));
    const double last = constants.number(std::string(trimmed(rest.substr(0, sign))));
    const double step =
        sign == std::string_view::npos ? 1 : constants.number(std::string(trimmed(rest.substr(sign + 1))));
    const auto at = [&](double index) { return multiplies ? first * std::pow(step, index) : first + step * index; };
    if (!(at(1) > first && first <= last) || (multiplies && first < 0))
        raise(Code::BadProject, fmt::format("The range {} does not rise.", text),
              "Write it as 1..8, 32..256 + 32 or 32..1024 * 2.");
    for (std::uint64_t i = 0; at(static_cast<double>(i)) <= last; ++i) {
        if (values.size() == kMostVariants) refuseSize("values of one constant", kMostVariants, "Take larger steps.");
        values.push_back(at(static_cast<double>(i)));
    }
}

std::vector<double> valuesOf(const std::string& name, const std::string& text, const Project& project) {
    if (!project.constants.find(name))
        raise(Code::BadProject, fmt::format("The project has no constant {} to sweep.", name),
              "Add it to the constants, and use it in a macro, a template argument or the launch.");
    Constants constants(project);
    std::vector<double> values;
    for (const std::string_view part : splitOutsideBrackets(text, ',')) {
        if (contains(part, ".."))
            appendRange(values, part, constants);
        else if (!part.empty())
            values.push_back(constants.number(std::string(part)));
    }
    std::set<double> seen;
    std::erase_if(values, [&](double value) { return !std::isfinite(value) || !seen.insert(value).second; });
    if (values.empty())
        raise(Code::BadProject, fmt::format("{} has no values to sweep.", name), "Give some, such as 16, 32, 64.");
    return values;
}

/// A constant that is a float, or that takes a fraction, is a float in every variant.
bool isFloatAxis(const Project& project, const std::string& name, const std::vector<double>& values) {
    const bool isFloat = Constants(project).evaluate(*project.constants.find(name)).kind() == Number::Kind::Float;
    if (!isFloat && !std::ranges::all_of(values, &Number::isSmall, [](double value) { return Number(value); }))
        raise(Code::Limit, fmt::format("A sweep cannot keep all digits of the values of {}.", name),
              "Sweep a number below 2 ^ 53, and add the large part in another constant.");
    return isFloat || std::ranges::any_of(values, [](double value) { return value != std::trunc(value); });
}

Number numberAt(const SweepSpace& space, const Variant& variant, std::size_t axis) {
    return {variant[axis], space.areFloats[axis] ? Number::Kind::Float : Number::Kind::Integer};
}

/// Constraints compiles the constraints once, with the constants through which they depend on the swept ones.
class Constraints {
public:
    Constraints(const Project& project, const SweepSpec& spec) : m_project(project), m_constants(project) {
        for (const auto& [name, text] : spec.values) m_swept.push_back(&m_variables[name]);
        for (const std::string& text : spec.constraints) {
            declareNamesIn(text);
            m_conditions.emplace_back(text, m_variables);
        }
    }

    bool allow(const SweepSpace& space, const Variant& variant) {
        for (std::size_t i = 0; i < variant.size(); ++i) *m_swept[i] = numberAt(space, variant, i);
        for (auto& [value, formula] : m_derived) *value = formula.value();
        return std::ranges::all_of(m_conditions, [](const Formula& condition) {
            return std::ranges::all_of(
                condition.values(), [](const Number& value) { return value.real() != 0 && !std::isnan(value.real()); });
        });
    }

private:
    void declareNamesIn(const std::string& text) {
        for (const auto& [name, value] : m_constants.variablesFor(text)) {
            const std::string* own = m_project.constants.find(name);
            if (!m_variables.emplace(name, value).second || !own || parseScalar(ScalarType::F64, *own)) continue;
            declareNamesIn(*own);
            m_derived.emplace_back(&m_variables[name], Formula(*own, m_variables));
        }
    }

    const Project& m_project;
    Constants m_constants;
    Variables m_variables;
    std::vector<Number*> m_swept;
    std::vector<std::pair<Number*, Formula>> m_derived; ///< Each constant follows those that it uses.
    std::vector<Formula> m_conditions;
};

/// Each combination that is drawn is tried at every size, so that its line is whole.
void drawSample(SweepSpace& space, const SweepSpec& spec) {
    const auto tuned = [&](Variant variant) {
        if (space.across) variant[*space.across] = 0;
        return variant;
    };
    std::set<Variant> all;
    std::ranges::transform(space.variants, std::inserter(all, all.end()), tuned);
    std::set<Variant> drawn;
    std::sample(all.begin(), all.end(), std::inserter(drawn, drawn.end()), spec.sample, std::mt19937_64(spec.seed));
    std::erase_if(space.variants, [&](const Variant& variant) { return !drawn.contains(tuned(variant)); });
}

} // namespace

Result<SweepSpec> readSweepSpec(const Project& project) {
    return attempt([&] {
        SweepSpec spec;
        const ExtraTable* table = findNamed(project.extraTables, kTable);
        if (!table) refuseMisspeltTable(project, std::string(kTable));
        for (const auto& [key, texts, isList] : table ? table->entries : std::vector<ExtraTable::Entry>()) {
            const std::string text = join(texts, ", ");
            if (key.starts_with(kValuesKey))
                spec.values.set(key.substr(kValuesKey.size()), text);
            else if (key == "constraints")
                spec.constraints = texts;
            else if (key == "across")
                spec.across = text;
            else if (key == "sample" || key == "seed")
                (key == "seed" ? spec.seed : spec.sample) = Constants(project).size(text);
            else
                raise(Code::BadProject, fmt::format("[sweep] has no key {}.", key),
                      fmt::format("Its keys are constraints, across, sample, seed and values.NAME, such as values.{}.",
                                  key),
                      project.locate("sweep." + key));
        }
        return spec;
    });
}

void storeSweepSpec(Project& project, const SweepSpec& spec) {
    if (readSweepSpec(project) == spec) return;
    ExtraTable table{std::string(kTable)};
    for (const auto& [name, text] : spec.values) {
        const std::vector<std::string_view> parts = splitOutsideBrackets(text, ',');
        table.entries.push_back({std::string(kValuesKey) + name, {parts.begin(), parts.end()}, !contains(text, "..")});
    }
    if (!spec.constraints.empty()) table.entries.push_back({"constraints", spec.constraints, true});
    if (!spec.across.empty()) table.entries.push_back({"across", {spec.across}});
    if (spec.sample != 0) table.entries.push_back({"sample", {std::to_string(spec.sample)}});
    if (spec.seed != SweepSpec().seed) table.entries.push_back({"seed", {std::to_string(spec.seed)}});
    std::erase_if(project.extraTables, [](const ExtraTable& old) { return old.name == kTable; });
    if (!table.entries.empty()) project.extraTables.push_back(std::move(table));
}

std::string valueText(double value) {
    return value == std::trunc(value) ? fmt::format("{:.0f}", value) : fmt::format("{}", value);
}

std::string SweepSpace::summary() const {
    std::string text = counted(combinationCount, "combination");
    if (allowedCount < combinationCount) text += fmt::format(", of which the constraints allow {}", allowedCount);
    if (variants.size() < allowedCount) text += fmt::format("; a random {} will be tried", variants.size());
    return text + ".";
}

std::string SweepSpace::describe(const Variant& variant, bool withSize) const {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < names.size(); ++i)
        if (withSize || across != i) parts.push_back(fmt::format("{} = {}", names[i], valueText(variant[i])));
    return join(parts, ", ");
}

void SweepSpace::apply(const Variant& variant, Project& project, bool withSize) const {
    for (std::size_t i = 0; i < names.size(); ++i)
        if (withSize || across != i) project.constants.set(names[i], numberAt(*this, variant, i).text());
}

Result<SweepSpace> enumerate(const Project& project, const SweepSpec& spec) {
    return attempt([&] {
        if (spec.values.empty())
            raise(Code::BadProject, "There is nothing to sweep.",
                  "Give values for one of the project's constants, such as 16, 32, 64.");
        SweepSpace space{.combinationCount = 1};
        std::vector<std::vector<double>> axes;
        for (const auto& [name, text] : spec.values) {
            if (name == spec.across) space.across = axes.size();
            space.names.push_back(name);
            space.combinationCount =
                saturatingProduct(space.combinationCount, axes.emplace_back(valuesOf(name, text, project)).size());
            space.areFloats.push_back(isFloatAxis(project, name, axes.back()));
        }
        if (!spec.across.empty() && !space.across)
            raise(Code::BadProject, fmt::format("{} is the problem's size, but has no values to sweep.", spec.across),
                  "Give it some.");
        if (space.combinationCount > kMostCombinations)
            refuseSize("combinations", kMostCombinations, "Give fewer values.");

        Constraints constraints(project, spec);
        Variant variant(axes.size());
        for (std::uint64_t number = 0; number < space.combinationCount; ++number) {
            for (std::uint64_t axis = axes.size(), rest = number; axis-- > 0; rest /= axes[axis].size())
                variant[axis] = axes[axis][rest % axes[axis].size()];
            if (constraints.allow(space, variant)) space.variants.push_back(variant);
        }
        space.allowedCount = space.variants.size();
        if (space.variants.empty())
            raise(Code::BadProject,
                  fmt::format("The constraints allow none of {}.", counted(space.combinationCount, "combination")),
                  "Loosen one, or give other values.");
        if (spec.sample != 0) drawSample(space, spec);
        if (space.variants.size() > kMostVariants)
            refuseSize(fmt::format("variants to try, not {}", space.variants.size()), kMostVariants,
                       "Add constraints, or take a random sample.");
        return space;
    });
}

} // namespace wd
