#include "export/function_builder.h"

#include "base/text.h"
#include "project/constants.h"

#include <numeric>
#include <set>

namespace wd::exporting {
namespace {

using Kind = CType::Kind;

bool isPlainNumber(const std::string& text) {
    return parseScalar(ScalarType::F64, std::string(trimmed(text))).has_value();
}

bool isWide(ScalarType type) {
    return sizeOf(type) == 8 && !isFloat(type);
}

/// Splits a name such as "photo.rows". The measure is empty if it is none of a buffer's.
std::pair<std::string, std::string> splitMeasure(const std::string& name) {
    const std::size_t dot = name.rfind('.');
    return {name.substr(0, dot), dot == std::string::npos ? "" : name.substr(dot + 1)};
}

class FunctionBuilder {
public:
    FunctionBuilder(const ExportedRun& run, const ptx::Module& module,
                    const std::function<std::string(std::string_view)>& identifier)
        : m_run(run), m_module(module), m_project(run.project), m_constants(run.project), m_identifier(identifier) {}

    Function build() {
        fixCompiledConstants();
        for (const ExportedArray& array : m_run.arrays) addArray(array);
        for (const FunctionArray& array : m_function.arrays) measure(array);
        for (FunctionArray& array : m_function.arrays) array.shape = shapeOf(array.data->label);
        for (const ExportedLaunch& launch : m_run.launches) addLaunch(launch);
        noteLimits();
        return std::move(m_function);
    }

private:
    /// The names in the text keep the values that they have now.
    void fix(const std::string& text) {
        for (const auto& [part, isIndexed] : namesIn(text)) {
            const std::string name(part);
            const ProjectBuffer* buffer = findNamed(m_project.buffers, splitMeasure(name).first);
            const std::string* definition = m_project.constants.find(name);
            if (definition && m_fixed.insert(name).second) fix(*definition);
            if (!definition && buffer && buffer->name != name && m_fixedArrays.insert(buffer->name).second)
                fix(buffer->shape);
        }
    }

    void fixCompiledConstants() {
        for (const std::string& define : m_project.options.defines) fix(define.substr(define.find('=') + 1));
        for (const auto& [name, text] : m_project.limits) fix(text);
        for (const ExportedLaunch& launch : m_run.launches) {
            fix(launch.given.kernel.substr(std::min(launch.given.kernel.find('<'), launch.given.kernel.size())));
            fix(launch.given.cluster);
        }
        // The addresses in an array are written at the places and with the offsets that were recorded.
        for (const ExportedArray& array : m_run.arrays) {
            const ProjectBuffer* buffer = findNamed(m_project.buffers, array.label);
            if (!buffer || array.pointers.empty()) continue;
            fix(buffer->name + ".size");
            if (std::ranges::any_of(array.pointers, &PackedValue::Pointer::offsetBytes))
                fix(buffer->contents.text + " " + join(buffer->contents.fields, " ", &Settings::Entry::second));
        }
    }

    /// Returns the first launch that takes the array as an argument, or else the first of all.
    const ExportedLaunch& firstLaunchOf(BufferId id) const {
        for (const ExportedLaunch& launch : m_run.launches)
            for (const PackedValue& argument : launch.step.arguments)
                if (std::ranges::count(argument.pointers, id, &PackedValue::Pointer::buffer) > 0) return launch;
        return m_run.launches.front();
    }

    /// A captured output comes from a file that holds whatever was in its memory, which no kernel looks at.
    bool isOnlyStoredTo(const ExportedArray& array) const {
        const ProjectBuffer* buffer = findNamed(m_project.buffers, array.label);
        const ExportedLaunch& launch = m_run.launches.front();
        const auto mayHideRead = [](const ptx::Instruction& instruction) {
            return instruction.name() == "atom" || instruction.name() == "red" || instruction.name() == "call";
        };
        if (!buffer || buffer->contents.source != Contents::Source::File || m_run.launches.size() != 1 ||
            !launch.planned.swaps.empty() ||
            std::ranges::any_of(m_module.findFunction(launch.kernel.entry)->instructions, mayHideRead))
            return false;
        std::vector<ptx::Access> accesses;
        for (std::size_t i = 0; i < launch.step.arguments.size(); ++i)
            if (std::ranges::count(launch.step.arguments[i].pointers, array.id, &PackedValue::Pointer::buffer) > 0)
                std::ranges::copy(launch.kernel.usage.params.at(i).accesses, std::back_inserter(accesses));
        return !accesses.empty() && std::ranges::all_of(accesses, &ptx::Access::writes);
    }

    void addArray(const ExportedArray& data) {
        FunctionArray array{&data};
        std::vector<std::uint64_t> cells = data.info.cellShape();
        const ProjectBuffer* buffer = findNamed(m_project.buffers, data.label);
        if (buffer && !trimmed(buffer->shape).empty()) {
            Variables local{{"step", 0}};
            const Geometry& geometry = firstLaunchOf(data.id).step.geometry;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                local[fmt::format("blockDim.{}", "xyz"[axis])] = geometry.block[axis];
                local[fmt::format("gridDim.{}", "xyz"[axis])] = geometry.grid[axis];
            }
            if (m_project.constants.find("step")) local.erase("step");
            cells = m_constants.sizes(buffer->shape, local);
        }
        const std::uint64_t cellCount =
            std::accumulate(cells.begin(), cells.end(), std::uint64_t{1}, std::multiplies());
        array.cellElements =
            data.info.elementCount() / (data.info.isComplex ? 2 : 1) / std::max<std::uint64_t>(cellCount, 1);
        m_recordedShapes[data.label] = std::move(cells);

        array.isWritten = data.isChanged;
        for (const ExportedLaunch& launch : m_run.launches) {
            array.isWritten |= launch.planned.writtenBuffers.contains(data.id);
            for (const auto& [one, other] : launch.planned.swaps) array.isWritten |= one == data.id || other == data.id;
        }
        const bool isFilled = buffer ? buffer->contents.source == Contents::Source::Fill : data.isAsLoaded;
        array.isOptional =
            array.isWritten && data.pointers.empty() && ((isFilled && data.isZero) || isOnlyStoredTo(data));
        // Where the project expects something, the other arrays that the function makes are only its scratch space.
        const std::vector<Expectation>& expected = m_project.expectations;
        array.isReturned = array.isWritten && data.pointers.empty() &&
                           (!array.isOptional || expected.empty() ||
                            std::ranges::count(expected, data.label, &Expectation::buffer) > 0);
        m_function.arrays.push_back(array);
    }

    Term add(const std::string& key, std::string_view wish, Quantity quantity) {
        quantity.name = m_identifier(wish);
        m_indices[key] = m_function.quantities.size();
        m_function.quantities.push_back(std::move(quantity));
        return termOf(m_function.quantities.back());
    }

    static Term termOf(const Quantity& quantity) { return {Term::Kind::Name, quantity.name}; }

    static std::string axisKey(const std::string& label, std::size_t axis) { return fmt::format("{} {}", label, axis); }

    /// Has an input give the constants that its shape names. One that the project gives no shape has any shape.
    void measure(const FunctionArray& array) {
        const std::string& label = array.data->label;
        const ProjectBuffer* buffer = findNamed(m_project.buffers, label);
        if (!buffer || array.isOptional || m_fixedArrays.contains(label)) return;
        const std::vector<std::string_view> written = splitOutsideBrackets(buffer->shape, ',');
        const std::size_t count = m_recordedShapes[label].size();
        for (std::size_t axis = 0; axis < count; ++axis) {
            const Quantity length{.kind = Quantity::Kind::Measured,
                                  .array = array.data->id,
                                  .axis = array.data->info.columnMajor ? count - 1 - axis : axis};
            if (written.empty()) {
                if (isMeasuredByName(label))
                    add(axisKey(label, axis), fmt::format("{}_{}", array.name(), axis), length);
                continue;
            }
            const std::string name(written[axis]);
            const std::string* definition = m_project.constants.find(name);
            if (definition && isPlainNumber(*definition) && !m_fixed.contains(name) && !m_indices.contains(name))
                add(name, name, length);
        }
    }

    /// An array from a file may have another size only if some expression asks for its size.
    bool isMeasuredByName(const std::string& label) const {
        std::string all = join(m_project.constants, " ", &Settings::Entry::second) +
                          join(m_project.buffers, " ", [](const ProjectBuffer& buffer) { return " " + buffer.shape; });
        for (const ExportedLaunch& launch : m_run.launches)
            all += fmt::format(" {} {} {}", launch.given.grid, launch.given.block,
                               join(launch.given.arguments, " ", &Settings::Entry::second));
        return std::ranges::any_of(namesIn(all), [&](const NameUse& use) {
            return use.name != label && splitMeasure(std::string(use.name)).first == label;
        });
    }

    std::vector<Term> shapeOf(const std::string& label) {
        const auto data = std::ranges::find(m_run.arrays, label, &ExportedArray::label);
        if (const ProjectBuffer* buffer = findNamed(m_project.buffers, label);
            buffer && !trimmed(buffer->shape).empty())
            return parse(buffer->shape, &firstLaunchOf(data->id), false);
        std::vector<Term> shape;
        for (const std::uint64_t length : m_recordedShapes[label]) {
            const auto measured = m_indices.find(axisKey(label, shape.size()));
            shape.push_back(measured == m_indices.end() ? Term::of(length)
                                                        : termOf(m_function.quantities[measured->second]));
        }
        return shape;
    }

    /// The built-in names are those of `launch`, which may be null. Outside a loop, `step` is 0.
    std::vector<Term> parse(const std::string& text, const ExportedLaunch* launch, bool isInLoop) {
        return parseTerms(text, [&](const std::string& name) {
            const auto [owner, measure] = splitMeasure(name);
            if (m_project.constants.find(name)) return constant(name);
            if (name == "step") return isInLoop ? Term{Term::Kind::Name, name} : Term::of(0);
            if (const std::optional<Number> value = builtInConstant(name)) return Term::of(*value);
            if (!launch || findNamed(m_project.buffers, owner)) return sizeOfBuffer(owner, measure);
            const ProjectLaunch& given = launch->given;
            const std::string& extent = owner == "blockDim"  ? given.block
                                        : owner == "gridDim" ? given.grid
                                                             : given.cluster;
            const std::vector<std::string_view> sizes = splitOutsideBrackets(extent, ',');
            const auto axis = static_cast<std::size_t>(measure.front() - 'x');
            // An extent that names itself is 1 there.
            if (axis >= sizes.size() || !m_pending.insert(owner).second) return Term::of(1);
            Term size = parse(std::string(sizes[axis]), launch, isInLoop).front();
            m_pending.erase(owner);
            return size;
        });
    }

    Term sizeOfBuffer(const std::string& label, const std::string& measure) {
        if (!m_recordedShapes.contains(label)) return Term::of(m_constants.evaluate(label + "." + measure));
        std::vector<Term> shape = shapeOf(label);
        shape.resize(std::max<std::size_t>(shape.size(), 2), Term::of(1));
        if (measure != "size") return shape[measure == "rows" ? 0 : 1];
        return std::accumulate(shape.begin(), shape.end(), Term::of(1), std::mem_fn(&Term::times));
    }

    Term constant(const std::string& name) {
        if (const auto known = m_indices.find(name); known != m_indices.end())
            return termOf(m_function.quantities[known->second]);
        const std::string& definition = *m_project.constants.find(name);
        if (m_fixed.contains(name)) return add(name, name, {.value = Term::of(m_constants.evaluate(name))});
        if (!isPlainNumber(definition)) return add(name, name, {.value = parse(definition, nullptr, false).front()});
        return add(name, name, {.kind = Quantity::Kind::Parameter, .value = Term::of(m_constants.evaluate(name))});
    }

    void addLaunch(const ExportedLaunch& launch) {
        const ProjectLaunch& given = launch.given;
        if (!given.isInSameLoop || m_function.loops.empty()) {
            m_function.loops.emplace_back();
            if (!trimmed(given.repeat).empty())
                m_function.loops.back().count = scalar("repeat", given.repeat, nullptr, false);
        }
        const bool isInLoop = m_function.loops.back().count.has_value();
        Call call{&launch, parse(given.grid, &launch, isInLoop), parse(given.block, &launch, isInLoop),
                  trimmed(given.sharedBytes).empty() ? Term::of(0)
                                                     : parse(given.sharedBytes, &launch, isInLoop).front()};
        for (const CField& param : launch.kernel.launchParams()) {
            const std::size_t index = call.arguments.size();
            const PackedValue& recorded = launch.step.arguments[index];
            const std::string* text = given.arguments.find(param.name);
            if (!text) text = given.arguments.find(std::to_string(index));
            Argument& argument = call.arguments.emplace_back(Argument{param, recorded.bytes});
            addFields({launch, isInLoop, index, recorded, argument}, param.name, param.type, 0,
                      text ? std::optional(*text) : std::nullopt);
        }
        m_function.loops.back().calls.push_back(std::move(call));
    }

    /// A plain number becomes a parameter. Launches that give one name the same number share it.
    Term scalar(const std::string& label, const std::string& text, const ExportedLaunch* launch, bool isInLoop) {
        if (!isPlainNumber(text) || m_project.constants.find(trimmed(text)))
            return parse(text, launch, isInLoop).front();
        const Term value = Term::of(m_constants.evaluate(text));
        const std::string key = fmt::format("{} = {}", label, value.text);
        const auto known = m_indices.find(key);
        return known != m_indices.end() ? termOf(m_function.quantities[known->second])
                                        : add(key, label, {.kind = Quantity::Kind::Parameter, .value = value});
    }

    struct ArgumentSite {
        const ExportedLaunch& launch;
        bool isInLoop;
        std::size_t param;
        const PackedValue& recorded;
        Argument& argument;
    };

    /// This follows the planner: a struct without a text is given field by field, and a value without one is its
    /// namesake.
    void addFields(const ArgumentSite& site, const std::string& label, const CType& type, std::uint64_t offsetBytes,
                   const std::optional<std::string>& written) {
        if (!written && type.kind == Kind::Record) {
            for (const CField& field : type.fields) {
                const std::string inner = label + "." + field.name;
                const std::string* text = site.launch.given.arguments.find(inner);
                addFields(site, inner, field.type, offsetBytes + field.offsetBytes,
                          text ? std::optional(*text) : std::nullopt);
            }
            return;
        }
        const std::string text(trimmed(written.value_or(label)));
        const bool isList = type.kind == Kind::Record || type.kind == Kind::Array;
        if (isBytesLiteral(text) || (type.kind == Kind::Array && namesIn(text).empty())) return;
        if (!isList) return addField(site, label, type, offsetBytes, text);
        const std::vector<std::string_view> parts =
            splitOutsideBrackets(std::string_view(text).substr(1, text.size() - 2), ',');
        for (std::size_t i = 0; i < parts.size(); ++i)
            if (type.kind == Kind::Array)
                addFields(site, fmt::format("{}[{}]", label, i), type.element(),
                          offsetBytes + i * type.element().sizeBytes, std::string(parts[i]));
            else
                addFields(site, label + "." + type.fields[i].name, type.fields[i].type,
                          offsetBytes + type.fields[i].offsetBytes, std::string(parts[i]));
    }

    void addField(const ArgumentSite& site, const std::string& label, const CType& type, std::uint64_t offsetBytes,
                  const std::string& text) {
        Field field{label, offsetBytes};
        const auto pointer =
            std::ranges::find(site.recorded.pointers, offsetBytes, &PackedValue::Pointer::positionBytes);
        if (pointer != site.recorded.pointers.end()) {
            const std::size_t plus = findNamed(m_project.buffers, text) ? std::string::npos : text.find('+');
            const std::uint64_t stepBytes = type.kind == Kind::Pointer ? type.element().sizeBytes : 1;
            field.target = pointer->buffer;
            field.value = plus == std::string::npos ? Term::of(0)
                                                    : parse(text.substr(plus + 1), &site.launch, site.isInLoop)
                                                          .front()
                                                          .times(Term::of(std::max<std::uint64_t>(stepBytes, 1)));
        } else if (type.kind != Kind::Scalar || text == "null") {
            return;
        } else {
            field.type = type.scalar;
            field.value = scalar(label, text, &site.launch, site.isInLoop);
            const auto direct = std::ranges::find(m_function.quantities, field.value, termOf);
            if (direct != m_function.quantities.end() && direct->kind != Quantity::Kind::Derived) {
                if (!direct->place && &site.launch == &m_run.launches.front())
                    direct->place = {site.param, offsetBytes, type.scalar};
                const bool isInteger = direct->value.text.find_first_of(".en") == std::string::npos;
                if (direct->kind == Quantity::Kind::Parameter && isWide(type.scalar) && isInteger)
                    direct->wideType = type.scalar;
            }
        }
        site.argument.fields.push_back(std::move(field));
    }

    void noteLimits() {
        const auto note = [&](std::string message, std::string fix) {
            m_function.notes.push_back({Code::Limit, Severity::Note, std::move(message), std::move(fix)});
        };
        std::set<std::string> fixedSizes;
        bool hasFreeSize = false;
        for (const ProjectBuffer& buffer : m_project.buffers) {
            if (!m_recordedShapes.contains(buffer.name)) continue;
            for (const auto& [name, isIndexed] : namesIn(buffer.shape))
                if (m_fixed.contains(std::string(name))) fixedSizes.emplace(name);
        }
        for (const FunctionArray& array : m_function.arrays)
            hasFreeSize |=
                std::ranges::any_of(array.shape, [](const Term& term) { return term.kind != Term::Kind::Literal; });
        if (!fixedSizes.empty())
            note(fmt::format("The function cannot change {}, since the kernels or their addresses are built for that "
                             "size.",
                             join(fixedSizes, ", ")),
                 "Pass a size as an argument, and not as a macro or a template's argument.");
        else if (!hasFreeSize && !m_function.arrays.empty())
            note("The sizes are plain numbers, so the function takes arrays of only these sizes.",
                 "For any size, write them with constants in a project: shape = \"n\" and grid = \"ceil(n / 256)\".");
    }

    const ExportedRun& m_run;
    const ptx::Module& m_module;
    const Project& m_project;
    Constants m_constants;
    const std::function<std::string(std::string_view)>& m_identifier;
    Function m_function;
    std::set<std::string> m_fixed;
    std::set<std::string> m_fixedArrays;
    std::set<std::string> m_pending;                                    ///< These extents are being parsed.
    std::map<std::string, std::vector<std::uint64_t>> m_recordedShapes; ///< The keys are labels.
    std::map<std::string, std::size_t> m_indices;                       ///< The values index the quantities.
};

void markWideNames(Term& term, const std::set<std::string>& wide) {
    if (term.kind == Term::Kind::Name && wide.contains(term.text)) term.kind = Term::Kind::WideName;
    for (Term& operand : term.operands) markWideNames(operand, wide);
}

/// Whether a parameter is wide is known only once every launch has been seen.
void markWideNames(Function& function) {
    std::set<std::string> wide;
    for (const Quantity& quantity : function.quantities)
        if (quantity.wideType) wide.insert(quantity.name);
    const auto mark = [&](Term& term) { markWideNames(term, wide); };
    for (Quantity& quantity : function.quantities) mark(quantity.value);
    for (FunctionArray& array : function.arrays) std::ranges::for_each(array.shape, mark);
    for (Loop& loop : function.loops) {
        if (loop.count) mark(*loop.count);
        for (Call& call : loop.calls) {
            std::ranges::for_each(call.grid, mark);
            std::ranges::for_each(call.block, mark);
            mark(call.sharedBytes);
            for (Argument& argument : call.arguments)
                for (Field& field : argument.fields) mark(field.value);
        }
    }
}

} // namespace

Function buildFunction(const ExportedRun& run, const ptx::Module& module,
                       const std::function<std::string(std::string_view)>& identifier) {
    Function function = FunctionBuilder(run, module, identifier).build();
    markWideNames(function);
    return function;
}

} // namespace wd::exporting
