#include "project/constants.h"

#include "base/text.h"

#include <cmath>
#include <numeric>

namespace wd {
namespace {

constexpr std::size_t kMaxDepth = 256;

/// TOML allows any key, but a text such as "96" stays a number even if a constant has that key.
bool namesConstant(const Project& project, std::string_view text) {
    return project.constants.find(text) &&
           std::ranges::any_of(namesIn(text), [&](const auto& used) { return used.name == text; });
}

} // namespace

std::optional<Number> Constants::find(const std::string& name) {
    if (const auto known = m_known.find(name); known != m_known.end()) return known->second;
    if (m_pending.contains(name) || m_pending.size() == kMaxDepth)
        raise(Code::BadProject, fmt::format("{} depends on itself.", name), "Give one of the constants a number.",
              m_project.locate("constants." + name));
    m_pending.insert(name);
    const std::string* text = m_project.constants.find(name);
    Result<std::optional<Number>> value =
        attempt([&] { return text ? std::optional(evaluate(*text)) : findSizeOfBuffer(name); });
    m_pending.erase(name);
    if (!value && value.error().where.file.empty() && text) value.error().where = m_project.locate("constants." + name);
    if (value && *value) m_known[name] = **value;
    return require(std::move(value));
}

/// Reads a name such as "photo.rows".
std::optional<Number> Constants::findSizeOfBuffer(const std::string& name) {
    const std::size_t dot = name.rfind('.');
    const ProjectBuffer* buffer = findNamed(m_project.buffers, name.substr(0, dot));
    const std::string measure = name.substr(dot + 1);
    if (!buffer || dot == std::string::npos || (measure != "rows" && measure != "cols" && measure != "size"))
        return std::nullopt;
    std::vector<std::uint64_t> shape;
    if (!trimmed(buffer->shape).empty()) {
        shape = sizes(buffer->shape);
    } else if (buffer->contents.source == Contents::Source::File) {
        const FileBuffer file = fileOf(buffer->contents);
        const std::optional<ScalarType> type = scalarTypeNamed(buffer->type);
        if (!type && isRawFile(file.path))
            raise(Code::BadProject, fmt::format("{} is raw bytes, so {} depends on its type.", file.path, name),
                  "Give the buffer a type.");
        shape = require(describeDataFile(file.path, type.value_or(ScalarType::F64), file.options)).cellShape();
    } else if (buffer->contents.source == Contents::Source::Values) {
        shape = require(parseValueList(buffer->contents.text)).shape;
    }
    if (shape.size() < 2) shape.resize(2, 1);
    return measure == "rows"   ? shape[0]
           : measure == "cols" ? shape[1]
                               : std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, saturatingProduct);
}

Variables Constants::variablesFor(std::string_view text, const Variables& local) {
    Variables variables = local;
    for (const auto& [part, isIndexed] : namesIn(text)) {
        const std::string name(part);
        if (isIndexed) continue;
        if (m_project.constants.find(name) && (local.contains(name) || builtInConstant(name)))
            raise(Code::BadProject, fmt::format("{} is both a constant of the project and a built-in name here.", name),
                  fmt::format("Rename the constant, for example to {}0.", name));
        if (local.contains(name)) continue;
        if (const std::optional<Number> value = find(name)) {
            variables[name] = *value;
            continue;
        }
        if (builtInConstant(name)) continue;
        std::vector<std::string> known;
        for (const auto& [constant, ignored] : m_project.constants) known.push_back(constant);
        for (const auto& [other, ignored] : local)
            if (!m_project.constants.find(other)) known.push_back(other);
        const std::optional<std::string> meant = name.size() > 1 ? nearMatch(name, known) : std::nullopt;
        raise(Code::BadProject, fmt::format("there is no constant {:.60}.", name),
              meant           ? fmt::format("Did you mean {}?", *meant)
              : known.empty() ? "Add it to the constants."
                              : fmt::format("Add it to the constants, or use one of: {:.300}.", join(known, ", ")));
    }
    return variables;
}

Number Constants::evaluate(const std::string& text, const Variables& local) {
    // A plain number may be spelt in more ways than one inside an expression, such as "Inf" or "TRUE".
    if (const Result<std::uint64_t> bits = parseScalar(ScalarType::F64, text);
        bits && !namesConstant(m_project, trimmed(text))) {
        const Result<std::vector<Number>> exact = evaluateList(lowercase(text), {});
        return exact && exact->front().isInteger() ? exact->front() : Number::fromBits(ScalarType::F64, *bits);
    }
    if (trimmed(text).empty()) raise(Code::BadProject, "no value is given.", "Give a number or an expression.");
    const Variables variables = variablesFor(text, local);
    return Formula(text, variables).value();
}

std::string Constants::literal(const std::string& text, const Variables& local, ScalarType type) {
    std::string name(trimmed(text));
    if (parseScalar(ScalarType::F64, name) && !namesConstant(m_project, name)) return name;
    const Number value = evaluate(name, local);
    // Its text would pass for an exact integer, so toBits() must refuse it.
    if (value.kind() == Number::Kind::Rounded) value.toBits(type);
    return namesConstant(m_project, name) ? literalOfConstant(name) : value.text();
}

std::string Constants::literalOfConstant(const std::string& name) {
    find(name); // It refuses a constant that depends on itself.
    return literal(*m_project.constants.find(name));
}

std::vector<std::uint64_t> Constants::sizes(const std::string& text, const Variables& local) {
    if (trimmed(text).empty())
        raise(Code::BadProject, "no size is given.", "Give one, such as 256 or \"ceil(n / 256)\".");
    return require(evaluateSizes(text, variablesFor(text, local)));
}

std::uint64_t Constants::size(const std::string& text, const Variables& local) {
    const std::vector<std::uint64_t> all = sizes(text, local);
    if (all.size() != 1)
        raise(Code::BadProject, fmt::format("\"{}\" is a list, not one size.", text), "Write it without commas.");
    return all.front();
}

std::string Constants::substitute(std::string_view text) {
    // A template takes no floats, so a whole one is meant as an integer.
    return replaceConstants(text, [&](const std::string& name) {
        const Number value = *find(name);
        const bool isWholeFloat = !value.isInteger() && value.isSmall() && value.real() == std::trunc(value.real());
        return isWholeFloat ? rounded(value, RoundTo::Floor).text() : literalOfConstant(name);
    });
}

std::string Constants::substituteInMacro(std::string_view text) {
    return replaceConstants(text, [&](const std::string& name) {
        const std::string value = literalOfConstant(name);
        return value.starts_with('-') && trimmed(text) != name ? "(" + value + ")" : value;
    });
}

std::string Constants::replaceConstants(std::string_view text,
                                        const std::function<std::string(const std::string&)>& spell) const {
    std::string result;
    const char* copied = text.data();
    for (const auto& [name, isIndexed] : namesIn(text)) {
        if (!m_project.constants.find(name)) continue;
        result += std::string(copied, name.data()) + spell(std::string(name));
        copied = name.data() + name.size();
    }
    return result + std::string(copied, text.data() + text.size());
}

FileBuffer Constants::fileOf(const Contents& contents) {
    if (trimmed(contents.text).empty()) raise(Code::FileMissing, "no file is named.", "Name a data file.");
    const std::uint64_t channels = contents.channels.empty() ? 0 : size(contents.channels);
    if (channels > 4) raise(Code::BadProject, "an image has at most 4 channels.", "Give 1, 3 or 4.");
    return {m_project.resolve(contents.text), {.channels = static_cast<int>(channels), .converts = contents.converts}};
}

Result<CompileOptions> resolveOptions(const Project& project) {
    return attempt([&] {
        Constants constants(project);
        CompileOptions options = project.options;
        for (std::string& define : options.defines) {
            if (project.constants.find(define)) define += "=" + define;
            if (const std::size_t equals = define.find('='); equals != std::string::npos && !contains(define, "\""))
                define = define.substr(0, equals + 1) +
                         constants.substituteInMacro(std::string_view(define).substr(equals + 1));
        }
        for (std::string& folder : options.includeFolders) folder = project.resolve(folder);
        if (!options.includedBy.empty()) options.includedBy = project.resolve(options.includedBy);
        return options;
    });
}

} // namespace wd
