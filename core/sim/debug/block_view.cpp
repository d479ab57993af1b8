#include "sim/debug/block_view.h"

#include <ranges>

namespace wd::sim {
namespace {

using Activity = ThreadState::Activity;
using DebugKind = ptx::DebugType::Kind;

/// The first extent follows from the size, which for dynamic shared memory is known only at the launch.
void addAxes(MemoryArea& area, std::vector<std::uint64_t> shape, std::uint64_t sizeBytes) {
    if (shape.empty()) shape.push_back(0);
    std::uint64_t rowBytes = sizeOf(area.type);
    for (std::size_t axis = 1; axis < shape.size(); ++axis) rowBytes = saturatingProduct(rowBytes, shape[axis]);
    shape.front() = rowBytes == 0 ? 0 : sizeBytes / rowBytes;
    area.shape.insert(area.shape.end(), shape.begin(), shape.end());
}

/// Sets the area's element type and shape. A struct of equal scalars adds an axis, and any other is shown as bytes.
void shapeAs(MemoryArea& area, const ptx::DebugType* type, std::uint64_t sizeBytes) {
    std::vector<std::uint64_t> shape;
    for (; type && type->kind == DebugKind::Array; type = type->element) shape.push_back(type->count);
    area.type = !type && sizeBytes % 4 == 0 ? ScalarType::U32 : ScalarType::U8;
    if (type && type->kind == DebugKind::Scalar) {
        area.type = type->scalar;
    } else if (type) {
        const auto isLikeFirst = [&](const ptx::DebugType::Field& field) {
            return field.type->kind == DebugKind::Scalar && field.type->scalar == type->fields.front().type->scalar;
        };
        if (!type->fields.empty() && std::ranges::all_of(type->fields, isLikeFirst))
            area.type = type->fields.front().type->scalar;
        shape.push_back(type->sizeBytes / sizeOf(area.type));
    }
    addAxes(area, std::move(shape), sizeBytes);
}

} // namespace

BlockView::BlockView(const Block& block, const Op& op, const SourceMap& sources, const ptx::DebugInfo& info)
    : m_block(block), m_sources(sources), m_info(info), m_reader(block, info), m_ops(block.grid.shape.threadCount),
      m_activities(m_ops.size()) {
    const auto place = [&](const LaneSet& threads, const Op& at, Activity activity) {
        threads.forEachThread([&](std::uint32_t thread) {
            m_ops[thread] = &at;
            m_activities[thread] = activity;
        });
    };
    place(block.active().set, op, Activity::Active);
    block.forEachWaitingBatch([&](const Batch& batch, Block::Wait wait) {
        const std::vector<Op>& ops = block.grid.program.ops;
        if (wait == Block::Wait::Turn)
            place(batch.threads, ops[batch.at.pc], Activity::Ready);
        else
            place(batch.threads, ops[batch.at.pc - 1],
                  wait == Block::Wait::Barrier ? Activity::AtBarrier : Activity::AtWarpSync);
    });
}

void BlockView::describeThreads(DebugView& view) const {
    const auto keyOf = [&](std::uint32_t thread) {
        const Location where = m_block.locate(*m_ops[thread], thread);
        return std::pair(where.file, where.line);
    };
    std::map<std::pair<std::string, int>, std::uint32_t> places;
    m_block.scheduler.live().forEachThread([&](std::uint32_t thread) { places[keyOf(thread)]; });
    for (auto& [line, index] : places) {
        index = static_cast<std::uint32_t>(view.places.size());
        view.places.push_back({line.first, line.second});
    }
    for (std::uint32_t thread = 0; thread < m_ops.size(); ++thread)
        view.threads.push_back({m_activities[thread], m_ops[thread] ? places[keyOf(thread)] : 0});
}

void BlockView::describe(DebugView& view, bool showsRegisters, std::span<const MemoryArea> sharedShapes) const {
    describeThreads(view);
    addSharedAreas(view, sharedShapes);
    view.hasVariables = !m_info.functions.empty();
    const Op* op = m_ops[view.focus.thread];
    if (!op) return;
    view.ptxLine = op->instruction ? op->instruction->line : op->function->line;
    const std::vector<Frame> stack = m_sources.framesOf(m_block, *op, view.focus.thread);
    for (const Frame& frame : std::views::reverse(stack)) view.stack.push_back({frame.function, frame.where});
    view.frame = std::min(view.frame, static_cast<std::uint32_t>(stack.size() - 1));

    const std::size_t level = stack.size() - 1 - view.frame;
    const std::uint32_t warp = view.focus.thread / kWarpSize;
    WarpFrames frames;
    for (const auto lane : SetBits{m_block.scheduler.live().lanes[warp]}) {
        const std::uint32_t thread = warp * kWarpSize + lane;
        std::vector<Frame> own = m_sources.framesOf(m_block, *m_ops[thread], thread);
        if (level < own.size() && own[level].routine == stack[level].routine) frames[lane] = std::move(own[level]);
    }
    view.rows = showsRegisters || !view.hasVariables ? m_reader.registerRows(stack[level], frames, warp)
                                                     : m_reader.variableRows(stack[level], frames, warp);
    addLocalAreas(view, stack[level], frames);
}

const ptx::DebugType* BlockView::typeOfShared(std::size_t region) const {
    const ptx::DebugType* type = nullptr;
    const auto search = [&](const std::vector<ptx::DebugVariable>& variables, const ptx::Function& function) {
        for (const ptx::DebugVariable& variable : variables) {
            const Placement* place =
                variable.places.empty() ? nullptr : m_reader.placementOf(variable.places.front(), function);
            if (!type && place && place->space == ptx::Space::Shared && place->index == region) type = variable.type;
        }
    };
    const auto descend = [&](const auto& self, const ptx::DebugScope& scope, const ptx::Function& function) -> void {
        search(scope.variables, function);
        for (const ptx::DebugScope& inner : scope.scopes) self(self, inner, function);
    };
    for (const Routine& routine : m_block.grid.program.routines) {
        if (const auto scope = m_info.functions.find(routine.function); scope != m_info.functions.end())
            descend(descend, scope->second, *routine.function);
        search(m_info.globals, *routine.function);
    }
    return type;
}

void BlockView::addSharedAreas(DebugView& view, std::span<const MemoryArea> shapes) const {
    const Window& shared = m_block.grid.addresses.window(ptx::Space::Shared);
    for (std::size_t index = 0; index < shared.regions.size(); ++index) {
        const Place place = m_block.memory.locate(ptx::Space::Shared, shared.addressOf(index), Direction::Read);
        MemoryArea& area =
            view.areas.emplace_back(MemoryArea{.name = shared.regions[index].name + " (shared)",
                                               .bytes = Bytes(place.host, place.host + place.roomBytes)});
        const ptx::DebugType* type = typeOfShared(index);
        const auto known = std::ranges::find_if(shapes, [&](const MemoryArea& shape) {
            std::uint64_t sizeBytes = sizeOf(shape.type);
            for (const std::uint64_t extent : shape.shape) sizeBytes *= extent;
            return shape.name == shared.regions[index].name &&
                   (shape.shape.empty() || sizeBytes == 0 || sizeBytes == place.roomBytes);
        });
        if (type || known == shapes.end()) {
            shapeAs(area, type, place.roomBytes);
        } else {
            area.type = known->type;
            addAxes(area, known->shape, place.roomBytes);
        }
    }
}

void BlockView::addLocalAreas(DebugView& view, const Frame& focused, const WarpFrames& frames) const {
    const std::uint32_t warp = view.focus.thread / kWarpSize;
    const auto add = [&](const ptx::DebugVariable& variable, const ptx::DebugType* type, std::uint64_t sizeBytes) {
        MemoryArea& area =
            view.areas.emplace_back(MemoryArea{.name = variable.name + " (local, by lane)", .shape = {kWarpSize}});
        shapeAs(area, type, sizeBytes);
        for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
            Bytes own =
                frames[lane] ? m_reader.read(variable, *frames[lane], warp * kWarpSize + lane, sizeBytes) : Bytes();
            own.resize(sizeBytes);
            area.bytes.insert(area.bytes.end(), own.begin(), own.end());
        }
    };
    const ptx::Function& function = *focused.routine->function;
    for (const ptx::DebugVariable* variable : m_reader.visibleIn(focused)) {
        const Placement* place =
            variable->places.empty() ? nullptr : m_reader.placementOf(variable->places.front(), function);
        if (place && place->space == ptx::Space::Local && variable->type->kind == DebugKind::Array &&
            variable->type->sizeBytes <= focused.routine->frameBytes)
            add(*variable, variable->type, variable->type->sizeBytes);
    }
    if (view.hasVariables) return;
    for (const ptx::Variable& variable : function.variables)
        if (variable.space == ptx::Space::Local)
            add({.name = variable.name, .places = {{{}, ptx::VariableLocation::Kind::InVariable, variable.name}}},
                nullptr, variable.sizeBytes());
}

} // namespace wd::sim
