#include "core/debug/isolation.h"

#include "core/dxil/calls.h"
#include "core/dxil/handles.h"
#include "core/run/side_effects.h"
#include "core/scenario/stages.h"

#include <algorithm>

namespace dxlens::debug {
namespace {

using dxil::DxOp;
using dxil::OpRole;
using GridSize = std::array<uint64_t, 3>;

/// In threads or rays; none for other work.
std::optional<GridSize> gridOf(const run::Program& program) {
    if (const auto* trace = std::get_if<scenario::Trace>(&program.scenario.work))
        return GridSize{trace->size[0], trace->size[1], trace->size[2]};
    const auto* dispatch = std::get_if<scenario::Dispatch>(&program.scenario.work);
    const dxil::EntryPoint* entry = scenario::findStage(program.shaders, dxil::Stage::Compute);
    if (!dispatch || !entry)
        return std::nullopt;
    GridSize size{};
    for (size_t axis = 0; axis < size.size(); ++axis)
        size[axis] = uint64_t{dispatch->groups[axis]} * entry->threads[axis];
    return size;
}

/// As in `image[DispatchRaysIndex().xy] += colour`, where no two invocations name one texel.
bool isAtOwnTexel(const ir::Module& module, ir::ValueId access, GridSize grid) {
    const dxil::OpCall call(module, access);
    if (call.info().op != DxOp::TextureLoad && call.info().op != DxOp::TextureStore)
        return false;
    for (const auto [axis, coordinate] : llvm::enumerate(call.range(OpRole::Coordinates, grid.size()))) {
        const dxil::OpCall source(module, coordinate);
        const bool isOwn = source &&
                           (source.info().op == DxOp::ThreadId || source.info().op == DxOp::DispatchRaysIndex) &&
                           source.constant(OpRole::Component) == axis;
        if (grid[axis] > 1 && !isOwn)
            return false;
    }
    return true;
}

bool mayReadWhatAnotherStored(const run::Program& program, std::optional<GridSize> grid) {
    bool readsUav = false;
    bool allKeepToOwnTexel = true;
    for (const dxil::ShaderPtr& shader : program.shaders) {
        for (const ir::FunctionId function : shader->module.functions()) {
            for (const ir::ValueId id : shader->module.instructions(function)) {
                const std::optional<dxil::ResourceAccess> access = dxil::resourceAccess(shader->module, id);
                if (!access)
                    continue;
                const std::optional<dxil::ResourceShape> shape = dxil::resolveHandle(*shader, access->handle).shape;
                if (shape && shape->resourceClass != dxil::ResourceClass::Uav)
                    continue;
                readsUav = readsUav || access->reads;
                allKeepToOwnTexel = allKeepToOwnTexel && grid && isAtOwnTexel(shader->module, id, *grid);
            }
        }
    }
    return readsUav && !allKeepToOwnTexel;
}

}  // namespace

bool canRunAlone(const run::Program& program, dxil::Stage stage, scenario::Extent at) {
    const std::optional<GridSize> grid = gridOf(program);
    if (const run::SideEffects effects = run::sideEffectsOf(program.shaders);
        effects == run::SideEffects::Atomics ||
        (effects == run::SideEffects::Stores && mayReadWhatAnotherStored(program, grid)))
        return false;
    return grid ? std::ranges::equal(at, *grid, std::less()) : stage == dxil::Stage::Pixel;
}

}  // namespace dxlens::debug
