#include "project/planner.h"

#include "base/text.h"
#include "launch/cell_layout.h"
#include "launch/gpu_limits.h"
#include "project/buffer_planner.h"
#include "project/reference_planner.h"
#include "project/table_names.h"
#include "project/texture_planner.h"
#include "ptx/parser.h"
#include "signature/choose_entry.h"

namespace wd {
namespace {

using Kind = CType::Kind;

constexpr std::uint64_t kMaxSteps = 100'000;

std::string kernelName(const std::string& written, Constants& constants) {
    const std::size_t bracket = std::min(written.find('<'), written.size());
    return written.substr(0, bracket) + constants.substitute(std::string_view(written).substr(bracket));
}

const KernelSignature& kernelIn(const CompiledModule& compiled, const ptx::Module& module, const std::string& name) {
    const auto instance = compiled.instances.find(name);
    const std::string entry =
        instance != compiled.instances.end() ? instance->second : require(chooseEntry(module, name))->name;
    const auto kernel = std::ranges::find(compiled.kernels, entry, &KernelSignature::entry);
    if (kernel == compiled.kernels.end())
        raise(Code::EntryNotFound, fmt::format("There is no kernel {}.", name), "Compile again.");
    return *kernel;
}

ptx::Module parseModule(const CompiledModule& compiled) {
    if (compiled.kernels.empty())
        raise(Code::NoEntries, "There is no kernel to run.", "Open a source, and correct any errors in it.");
    return require(ptx::parse(compiled.ptx.text, compiled.ptx.path));
}

/// Returns whether the project's one launch is only expected to leave its input files as they are. A sequence may well
/// come back to its input, as a transform and its inverse do.
bool expectsOnlyItsInputs(const Project& project) {
    const auto expectsInput = [&](const Expectation& expectation) {
        const ProjectBuffer* buffer = findNamed(project.buffers, expectation.buffer);
        if (!buffer) buffer = findNamed(project.symbols, expectation.buffer);
        if (!buffer || !expectation.equals.empty() || buffer->contents.source != Contents::Source::File) return false;
        Contents input = buffer->contents;
        input.written = expectation.contents.written;
        return input == expectation.contents;
    };
    return project.launches.size() == 1 && project.launches.front().swap.empty() && !project.expectations.empty() &&
           std::ranges::all_of(project.expectations, expectsInput);
}

class Planner {
public:
    Planner(const Project& project, const CompiledModule& compiled, const Settings* referenceArguments = nullptr)
        : m_project(project), m_compiled(compiled), m_referenceArguments(referenceArguments), m_constants(project),
          m_buffers(project, m_constants, compiled.symbols), m_textures(project, m_module, m_buffers) {}

    Planning run() {
        const Result<void> outcome = attempt([&] {
            m_module = parseModule(m_compiled);
            if (m_project.launches.empty())
                raise(Code::BadProject, "The project has no launch.", "Add a [[launch]] with a grid and a block.",
                      {m_project.path});
            for (const auto& [name, text] : m_project.constants)
                line("constants." + name, name, [&] { return m_constants.literalOfConstant(name); });
            planLimits();
            m_plan.launches.resize(m_project.launches.size());
            m_planning.arguments.resize(m_project.launches.size());
            for (std::size_t first = 0; first < m_project.launches.size();) first = planLoop(first);
            for (const ProjectBuffer& buffer : m_project.buffers)
                if (!trimmed(buffer.address).empty()) m_buffers.use(buffer.name);
            planVariables();
            for (std::size_t i = 0; i < m_project.expectations.size(); ++i) planExpectation(i);
            planBuffers();
        });
        if (!outcome && !m_firstProblem) m_firstProblem = outcome.error();
        m_plan.ptx = m_compiled.ptx;
        m_plan.findings = m_buffers.findings();
        append(m_plan.findings, findMisspeltTables(m_project));
        if (expectsOnlyItsInputs(m_project))
            m_plan.findings.push_back(warning(
                Code::Expectation,
                "The launch is expected to change nothing, so meeting that proves nothing: an empty kernel meets it "
                "too.",
                "Start the output from other values, or extract a launch that changes it, such as the first of a loop.",
                m_project.locate("expect.0")));
        for (const auto& [launch, finding] : m_limitFindings) m_plan.findings.push_back(finding);
        m_planning.plan = m_firstProblem ? Result<RunPlan>(fail(*m_firstProblem)) : std::move(m_plan);
        return std::move(m_planning);
    }

private:
    /// Records a line's first result, or its problem. Returns false if there is a problem.
    bool line(const std::string& key, std::string_view label, auto compute) {
        Result<std::string> result = attempt(compute);
        Planning::Line& noted = m_planning.lines[key];
        if (result) {
            if (noted.result.empty()) noted.result = std::move(*result);
            return true;
        }
        Finding& problem = result.error();
        if (!label.empty() && !problem.message.starts_with(fmt::format("{}:", label)))
            problem.message = fmt::format("{}: {}", label, problem.message);
        if (problem.where.line == 0 && m_project.locate(key).line > 0) problem.where = m_project.locate(key);
        if (!noted.problem) noted.problem = problem;
        if (!m_firstProblem) m_firstProblem = problem;
        return false;
    }

    static std::string keyOf(std::size_t launch, std::string_view part) {
        return fmt::format("launch.{}.{}", launch, part);
    }

    void planLimits() {
        constexpr std::uint64_t kMostStackBytes = 512 << 10;
        for (const auto& [name, text] : m_project.limits)
            line("limits." + name, name, [&] {
                std::uint64_t* limit = name == "stack"    ? &m_limits.stackBytes
                                       : name == "heap"   ? &m_limits.heapBytes
                                       : name == "shared" ? &m_allowedSharedBytes
                                                          : nullptr;
                if (!limit) raise(Code::BadProject, "there is no such limit.", "Name stack, heap or shared.");
                *limit = m_constants.size(text);
                if (m_limits.stackBytes > kMostStackBytes && name == "stack")
                    raise(Code::Limit, "a GPU's thread can have at most 512 KiB.", "Give a smaller number of bytes.");
                return std::to_string(*limit);
            });
    }

    /// Keeps each launch's gravest finding.
    void checkLimits(std::size_t index, const Geometry& geometry) {
        std::optional<Finding> finding = checkGpuLimits(*m_kernels[index], geometry, m_allowedSharedBytes);
        if (!finding) return;
        const auto [known, isNew] = m_limitFindings.try_emplace(index, *finding);
        if (finding->severity > known->second.severity) known->second = std::move(*finding);
    }

    /// Plans the launches from `first` on that repeat together, and returns the index of the next launch.
    std::size_t planLoop(std::size_t first) {
        const std::vector<ProjectLaunch>& launches = m_project.launches;
        std::size_t end = first + 1;
        while (end < launches.size() && launches[end].isInSameLoop) ++end;
        std::uint64_t repeat = 1;
        for (std::size_t i = first; i < end; ++i)
            line(keyOf(i, "repeat"), "repeat", [&] {
                if (trimmed(launches[i].repeat).empty()) return std::string();
                if (i != first)
                    raise(Code::BadProject, "the first launch of a loop says how often it repeats.",
                          "Take repeat or same_loop out of this one.");
                const std::uint64_t count = m_constants.size(launches[i].repeat);
                if (count > kMaxSteps || m_plan.steps.size() + count * (end - first) > kMaxSteps)
                    raise(Code::Limit, fmt::format("a run makes at most {} launches.", kMaxSteps),
                          "Repeat it less often.");
                return std::to_string(repeat = count);
            });

        std::vector<std::optional<PlannedStep>> firstSteps;
        std::vector<bool> varies;
        for (std::size_t i = first; i < end; ++i) {
            firstSteps.push_back(planLaunch(i));
            varies.push_back(usesStep(launches[i]));
        }
        if (repeat > 1) m_plan.steps.reserve(m_plan.steps.size() + repeat * (end - first));
        for (std::uint64_t repetition = 0; repetition < repeat && !m_firstProblem; ++repetition)
            for (std::size_t i = first; i < end; ++i) {
                m_plan.steps.push_back(repetition > 0 && varies[i - first] ? planStep(i, repetition)
                                                                           : *firstSteps[i - first]);
                m_plan.steps.back().repetition = repetition;
            }
        return end;
    }

    /// The launch must be the one planned last. A parameter named `step` takes the step by default.
    bool usesStep(const ProjectLaunch& launch) const {
        return m_takenArguments.contains("step") || contains(launch.grid + launch.block + launch.sharedBytes +
                                                                 join(launch.arguments, " ", &Settings::Entry::second),
                                                             "step");
    }

    /// Returns the launch's first step.
    std::optional<PlannedStep> planLaunch(std::size_t index) {
        const ProjectLaunch& launch = m_project.launches[index];
        PlannedLaunch& planned = m_plan.launches[index];
        if (!line(keyOf(index, "kernel"), "", [&] {
                const std::string name = kernelName(launch.kernel, m_constants);
                const KernelSignature& kernel = kernelIn(m_compiled, m_module, name);
                planned = {.kernel = kernel.name, .entry = kernel.entry, .isReference = launch.isReference};
                planned.limits = m_limits;
                planned.limits.frameBytes = kernel.demands.frameBytes;
                m_kernels[index] = &kernel;
                return kernel.name;
            }))
            return std::nullopt;
        PlannedStep step = planStep(index, 0);
        const KernelSignature& kernel = *m_kernels[index];
        line(keyOf(index, "signature"), "", [&] {
            for (const Finding& finding : findingsOf(kernel))
                if (finding.severity == Severity::Error) throw Failure(finding);
            return std::string();
        });
        for (const auto& [name, text] : launch.arguments)
            if (!m_takenArguments.contains(name))
                line(keyOf(index, "args." + name), "", [&]() -> std::string {
                    raise(Code::ArgCount, fmt::format("{} has no parameter {:.60}.", kernel.name, name),
                          fmt::format("Give values for: {}.", join(kernel.launchParams(), ", ", &CField::declaration)));
                });
        line(keyOf(index, "swap"), "swap", [&] {
            if (launch.swap.size() % 2 != 0)
                raise(Code::BadProject, "it takes pairs of buffers.", "Name two, or four.");
            for (std::size_t i = 0; i < launch.swap.size(); i += 2) {
                const BufferId second = m_buffers.usePartner(launch.swap[i + 1], m_buffers.use(launch.swap[i]));
                planned.swaps.emplace_back(m_buffers.usePartner(launch.swap[i], second), second);
            }
            return std::string();
        });
        const auto planCount = [&](std::string_view key, const std::string& text, std::optional<double>& count) {
            line(keyOf(index, key), key, [&] {
                if (!trimmed(text).empty()) count = m_constants.number(text, m_local);
                return count ? fmt::format("{}", *count) : "";
            });
        };
        planCount("operations", launch.operations, planned.operations);
        planCount("bytes", launch.bytes, planned.bytes);
        for (std::size_t i = 0; i < step.arguments.size(); ++i)
            if (const auto* address = std::get_if<Value::Address>(&m_planning.arguments[index][i].is)) {
                m_params[address->buffer] = static_cast<int>(i);
                if (static_cast<int>(i) == kernel.likeliestOutput() && !launch.isReference)
                    m_plan.likeliestOutput = address->buffer;
            }
        noteWrites(planned, step, kernel);
        for (const auto& [one, other] : planned.swaps)
            if (m_plan.likeliestOutput == one || m_plan.likeliestOutput == other)
                m_plan.likeliestOutput = m_plan.likeliestOutput == one ? other : one;
        return step;
    }

    /// If the PTX does not show how a pointer is used, the kernel may write through it unless it points to const.
    void noteWrites(PlannedLaunch& planned, const PlannedStep& step, const KernelSignature& kernel) {
        const std::vector<CField> params = kernel.launchParams();
        for (std::size_t i = 0; i < step.arguments.size() && i < kernel.usage.params.size(); ++i)
            for (const PackedValue::Pointer& pointer : step.arguments[i].pointers) {
                m_owningParams.emplace(pointer.buffer, static_cast<int>(i));
                const CType* pointee = pointeeAt(params[i].type, pointer.positionBytes);
                const std::vector<ptx::Access>& accesses = kernel.usage.params[i].accesses;
                if (accesses.empty() ? pointee && pointee->isConst
                                     : std::ranges::none_of(accesses, &ptx::Access::writes))
                    continue;
                std::uint64_t accessBytes =
                    accesses.empty() ? sizeOf((pointee ? *pointee : CType{}).uniformScalar().value_or(ScalarType::F32))
                                     : UINT64_MAX;
                for (const ptx::Access& access : accesses)
                    accessBytes =
                        std::min<std::uint64_t>(accessBytes, std::max(1U, sizeOf(access.type) * access.vectorWidth));
                planned.writtenBuffers.emplace(pointer.buffer, accessBytes);
            }
    }

    PlannedStep planStep(std::size_t index, std::uint64_t repetition) {
        const ProjectLaunch& launch = m_project.launches[index];
        PlannedStep step{index};
        m_local.clear();
        m_takenArguments.clear();
        m_local["step"] = repetition;
        Geometry& geometry = step.geometry;
        line(keyOf(index, "block"), "block", [&] { return extent(launch.block, "blockDim", geometry.block); });
        line(keyOf(index, "grid"), "grid", [&] { return extent(launch.grid, "gridDim", geometry.grid); });
        if (!trimmed(launch.cluster).empty())
            line(keyOf(index, "cluster"), "cluster",
                 [&] { return extent(launch.cluster, "clusterDim", geometry.cluster); });
        line(keyOf(index, "shared"), "shared memory", [&] {
            if (!trimmed(launch.sharedBytes).empty())
                geometry.sharedBytes = m_constants.size(launch.sharedBytes, m_local);
            return std::to_string(geometry.sharedBytes);
        });
        checkLimits(index, geometry);

        std::vector<CField> params = m_kernels[index]->launchParams();
        for (std::size_t i = 0; i < params.size(); ++i) {
            CField& param = params[i];
            const std::string* text = argument(launch, param.name);
            if (!text) text = argument(launch, std::to_string(i));
            const std::string given(trimmed(text ? text->substr(0, text->find('+')) : param.name));
            if (mayBeAddress(*m_kernels[index], i) && !m_textures.takesTexture(param.type, given) &&
                (findNamed(m_project.buffers, given) || given == "null"))
                param.type = CType::pointerTo({});
            if (text && isBytesLiteral(*text))
                param.type = CType::arrayOf(CType::of(ScalarType::U8), sizeOfParam(index, i));
            const Value value = valueOf(index, param.name, param.type, text, static_cast<int>(i));
            step.arguments.push_back(packValue(value, param).value_or(PackedValue{}));
            if (repetition == 0) m_planning.arguments[index].push_back(value);
        }
        return step;
    }

    std::uint64_t sizeOfParam(std::size_t launch, std::size_t param) {
        const std::vector<PtxParam>& params = m_kernels[launch]->ptxParams;
        return param < params.size() ? params[param].sizeBytes : 0;
    }

    const std::string* argument(const ProjectLaunch& launch, const std::string& name) {
        m_takenArguments.insert(name);
        return launch.arguments.find(name);
    }

    std::string extent(const std::string& text, std::string_view name, Dim3& size) {
        for (const char axis : {'x', 'y', 'z'}) m_local[fmt::format("{}.{}", name, axis)] = 1;
        std::vector<std::uint64_t> sizes = m_constants.sizes(text, m_local);
        if (sizes.size() > 3)
            raise(Code::LaunchConfig, "it has more than three sizes.", "Give x, or x, y, or x, y, z.");
        std::string result = join(sizes, ", ", [](std::uint64_t each) { return std::to_string(each); });
        sizes.resize(3, 1);
        size = Dim3::clamped(sizes[0], sizes[1], sizes[2]);
        for (std::size_t axis = 0; axis < 3; ++axis) m_local[fmt::format("{}.{}", name, "xyz"[axis])] = size[axis];
        return result;
    }

    /// Evaluates a parameter or one of its fields. A struct that has no text of its own is given field by field.
    Value valueOf(std::size_t launch, const std::string& name, const CType& type, const std::string* text,
                  int position) {
        if (!text && type.kind == Kind::Record && !type.fields.empty()) {
            Value::Fields members;
            for (const CField& member : type.fields) {
                const std::string inner = name + "." + member.name;
                members.push_back(
                    valueOf(launch, inner, member.type, argument(m_project.launches[launch], inner), position));
            }
            return {std::move(members)};
        }
        Value value;
        line(keyOf(launch, "args." + name), name, [&] {
            Result<void> outcome = attempt([&] {
                const bool takesBuffer =
                    type.kind == Kind::Pointer || m_textures.takesTexture(type, text ? *text : name);
                const bool hasNamesake = takesBuffer ? findNamed(m_project.buffers, name) != nullptr
                                                     : m_project.constants.find(name) || m_local.contains(name);
                if (!text && !hasNamesake)
                    raise(Code::ArgCount, "the launch gives it no value.",
                          fmt::format("Add it to the launch's args, or add a {} of that name.",
                                      takesBuffer ? "buffer" : "constant"));
                const bool takesConstant =
                    !text && !takesBuffer && type.kind == Kind::Scalar && m_project.constants.find(name);
                value = takesConstant ? Value{Value::Number{m_constants.literalOfConstant(name)}}
                                      : parse(launch, text ? *text : name, type);
                require(packValue(value, {name, type}));
            });
            if (!outcome) outcome.error().param = position;
            require(std::move(outcome));
            const auto* number = std::get_if<Value::Number>(&value.is);
            return number && !m_textures.takesTexture(type, text ? *text : name) ? number->text : "";
        });
        return value;
    }

    Value parse(std::size_t launch, const std::string& written, const CType& type) {
        const std::string text(trimmed(written));
        if (isBytesLiteral(text) && type.kind == Kind::Array && type.element().sizeBytes == 1)
            return require(parseBytesLiteral(text, type.sizeBytes));
        if (type.kind == Kind::Pointer) return m_buffers.point(text, type.element(), m_local);
        if (m_textures.takesTexture(type, text)) return m_textures.use(text, type, m_plan.launches[launch], m_local);
        if (type.kind == Kind::Scalar) {
            if (findNamed(m_project.buffers, text) && !m_project.constants.find(text))
                raise(Code::ArgType, fmt::format("it is of type {}, but is given the buffer {}.", type.spelling, text),
                      "Give a number.");
            return {Value::Number{m_constants.literal(text, m_local, type.scalar)}};
        }
        if (!text.starts_with('{') || !text.ends_with('}'))
            raise(Code::ArgType, fmt::format("it is of type {}, but is given \"{:.60}\".", type.spelling, text),
                  "Give its values in order, as a list.");
        Value::Fields members;
        for (const std::string_view part :
             splitOutsideBrackets(std::string_view(text).substr(1, text.size() - 2), ',')) {
            const bool isKnown = type.kind == Kind::Array || members.size() < type.fields.size();
            members.push_back(
                !isKnown ? Value{}
                         : parse(launch, std::string(part),
                                 type.kind == Kind::Array ? type.element() : type.fields[members.size()].type));
        }
        return {std::move(members)};
    }

    void planVariables() {
        for (const ProjectBuffer& variable : m_project.symbols)
            line("symbols." + variable.name, "", [&] {
                if (findNamed(m_project.buffers, variable.name))
                    raise(Code::BadProject, fmt::format("{} is both a buffer and a variable.", variable.name),
                          "Rename the buffer.");
                m_buffers.use(variable.name);
                return std::string();
            });
        for (const Symbol& symbol : m_compiled.symbols)
            if (const ptx::Variable* variable = m_module.findVariable(symbol.ptxName))
                m_buffers.keep(symbol, *variable);
    }

    void planExpectation(std::size_t index) {
        const Expectation& expectation = m_project.expectations[index];
        const std::string key = fmt::format("expect.{}", index);
        line(key, "expected " + expectation.buffer, [&] {
            const auto amount = [&](const std::string& text) {
                const double value = trimmed(text).empty() ? 0 : m_constants.number(text);
                if (!(value >= 0))
                    raise(Code::ArgRange, fmt::format("a tolerance cannot be {}.", value), "Give 0 or more.");
                return value;
            };
            const BufferId buffer = m_buffers.use(expectation.buffer);
            m_plan.expectations.push_back({buffer,
                                           planExpected(expectation, buffer, key),
                                           {amount(expectation.absolute), amount(expectation.relative),
                                            trimmed(expectation.ulps).empty() ? 0 : m_constants.size(expectation.ulps)},
                                           m_project.locate(key)});
            return std::string();
        });
        if (index == 0 && !m_plan.expectations.empty()) m_plan.likeliestOutput = m_plan.expectations[0].buffer;
    }

    BufferId planExpected(const Expectation& expectation, BufferId buffer, const std::string& key) {
        if (!expectation.equals.empty()) return m_buffers.usePartner(expectation.equals, buffer);
        const Contents& contents = expectation.contents;
        if (!contents.isFunction()) return m_buffers.expect(buffer, contents, key);
        const auto kernel = m_kernels.find(m_project.mainLaunch().value_or(SIZE_MAX));
        Settings arguments;
        if (m_referenceArguments)
            arguments = *m_referenceArguments;
        else if (kernel != m_kernels.end() && kernel->second)
            arguments = argumentTexts(m_project.launches[kernel->first], *kernel->second);
        ReferencePlanner planner(m_project, m_compiled, std::move(arguments), m_constants, m_buffers);
        return m_buffers.expect(planner.plan(contents, buffer), contents, key);
    }

    void planBuffers() {
        for (BufferId id = 0; id < m_buffers.count(); ++id)
            if (const Result<BufferInfo> info = attempt([&] { return m_buffers.plan(id).info; }))
                m_planning.bufferInfos.emplace(m_buffers.labelOf(id), *info);
        bool areWhole = true;
        for (BufferId id = 0; id < m_buffers.count(); ++id)
            areWhole &= line(m_buffers.keyOf(id), m_buffers.labelOf(id), [&] {
                Result<std::string> text = attempt([&] { return toText(m_buffers.plan(id).info); });
                if (!text && m_owningParams.contains(id)) text.error().param = m_owningParams.at(id);
                return require(std::move(text));
            });
        if (!areWhole) return;
        for (std::size_t i = 0; i < m_textures.count(); ++i)
            line(m_buffers.keyOf(m_textures.bufferOf(i)), m_buffers.labelOf(m_textures.bufferOf(i)), [&] {
                m_plan.textures.push_back(m_textures.plan(i));
                return std::string();
            });
        if (!m_plan.likeliestOutput) m_plan.likeliestOutput = m_textures.likeliestOutput();
        for (BufferId id = 0; id < m_buffers.count(); ++id) m_plan.buffers.push_back(m_buffers.plan(id));
        for (const auto& [id, param] : m_params) m_plan.buffers[id].param = param;
        for (std::vector<Value>& arguments : m_planning.arguments)
            for (Value& value : arguments)
                if (const auto* address = std::get_if<Value::Address>(&value.is))
                    value = {BufferRecipe(m_plan.buffers[address->buffer].recipe)};
        for (std::size_t i = 0; i < m_plan.launches.size(); ++i)
            for (const auto& [one, other] : m_plan.launches[i].swaps) checkAlike(keyOf(i, "swap"), one, other, true);
        if (m_plan.expectations.size() == m_project.expectations.size())
            for (std::size_t i = 0; i < m_plan.expectations.size(); ++i)
                checkAlike(fmt::format("expect.{}", i), m_plan.expectations[i].buffer, m_plan.expectations[i].expected,
                           false);
    }

    void checkAlike(const std::string& key, BufferId one, BufferId other, bool inType) {
        line(key, "", [&] {
            const PlannedBuffer& a = m_plan.buffers[one];
            const PlannedBuffer& b = m_plan.buffers[other];
            if (one == other)
                raise(Code::BadProject, fmt::format("{} is paired with itself.", a.label),
                      "Name two different buffers.");
            if (inType ? a.info.sizeBytes() != b.info.sizeBytes() || a.info.type != b.info.type
                       : a.info.valueCount() != b.info.valueCount())
                raise(Code::BadProject,
                      fmt::format("{} is {}, but {} is {}.", a.label, toText(a.info), b.label, toText(b.info)),
                      "Give both the same type and size.");
            return std::string();
        });
    }

    const Project& m_project;
    const CompiledModule& m_compiled;
    const Settings* m_referenceArguments; ///< If this is null, references get the arguments of the main launch.
    ptx::Module m_module;
    Constants m_constants;
    BufferPlanner m_buffers;
    TexturePlanner m_textures;
    std::map<std::size_t, const KernelSignature*> m_kernels; ///< The keys are launch indices.
    std::map<BufferId, int> m_params;                        ///< It has the buffers that are a whole argument.
    std::map<BufferId, int> m_owningParams; ///< It also has those that a field of an argument points to.
    Variables m_local;                      ///< These two members belong to the step being planned.
    std::set<std::string> m_takenArguments;
    RunPlan m_plan;
    Planning m_planning;
    LaunchLimits m_limits;
    std::uint64_t m_allowedSharedBytes = 0;
    std::map<std::size_t, Finding> m_limitFindings; ///< The key is the launch.
    std::optional<Finding> m_firstProblem;
};

} // namespace

Planning planRun(const Project& project, const CompiledModule& module) {
    return Planner(project, module).run();
}

Planning planVersionRun(const Project& project, const CompiledModule& module, const Settings& ownArguments) {
    return Planner(project, module, &ownArguments).run();
}

Result<std::vector<std::string>> kernelNames(const Project& project) {
    return attempt([&] {
        Constants constants(project);
        std::vector<std::string> names;
        for (const ProjectLaunch& launch : project.launches) names.push_back(kernelName(launch.kernel, constants));
        return names;
    });
}

Result<const KernelSignature*> findKernel(const CompiledModule& module, const std::string& name) {
    // Most names are exact, and need no parse of the PTX.
    const auto instance = module.instances.find(name);
    const auto isIt = [&](const KernelSignature& kernel) {
        return name.empty() || kernel.name == name ||
               kernel.entry == (instance == module.instances.end() ? name : instance->second);
    };
    if (std::ranges::count_if(module.kernels, isIt) == 1) return &*std::ranges::find_if(module.kernels, isIt);
    return attempt([&] { return &kernelIn(module, parseModule(module), name); });
}

} // namespace wd
