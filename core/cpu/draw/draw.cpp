#include "core/cpu/draw/draw.h"

#include "core/cpu/draw/raster_stage.h"
#include "core/run/unexamined.h"

namespace dxlens::cpu {
namespace {

scenario::StageCode stageAmong(std::span<const scenario::StageCode> stages, dxil::Stage wanted) {
    for (const scenario::StageCode stage : stages)
        if (stage.entry->stage == wanted)
            return stage;
    return {};
}

/// The stages before the rasterizer, each joined to the next.
struct FrontEnd {
    std::unique_ptr<graphics::Consumer> geometry;
    std::unique_ptr<graphics::Consumer> tessellation;
    std::unique_ptr<graphics::Source> source;
};

/// `prepare` has supplied a stand-in for each stage that the others need.
Expected<FrontEnd> makeFrontEnd(const graphics::Pass& pass, std::span<const scenario::StageCode> stages,
                                graphics::Consumer& rasterizer) {
    using dxil::Stage;
    FrontEnd front;
    graphics::Consumer* next = &rasterizer;
    if (const scenario::StageCode mesh = stageAmong(stages, Stage::Mesh); mesh.entry) {
        DXLENS_ASSIGN(front.source, makeMeshStages(pass, stageAmong(stages, Stage::Amplification), mesh, *next));
        return front;
    }
    if (const scenario::StageCode geometry = stageAmong(stages, Stage::Geometry); geometry.entry) {
        DXLENS_ASSIGN(front.geometry, makeGeometryStage(pass, geometry, *next));
        next = front.geometry.get();
    }
    if (const scenario::StageCode hull = stageAmong(stages, Stage::Hull); hull.entry) {
        DXLENS_ASSIGN(front.tessellation, makeTessellationStages(pass, hull, stageAmong(stages, Stage::Domain), *next));
        next = front.tessellation.get();
    }
    DXLENS_ASSIGN(front.source, makeVertexStage(pass, stages.front(), *next));
    return front;
}

}  // namespace

Expected<run::RunResult> draw(Launch& launch, const scenario::Draw& work) {
    DXLENS_ASSIGN(const std::vector<scenario::StageCode> stages, scenario::graphicsStages(launch.program().shaders));
    const dxil::EntryPoint& pixelEntry = *stages.back().entry;
    DXLENS_ASSIGN(const Code* pixel, launch.compile(stages.back()));
    for (std::string& caveat : run::unexaminedOutputs(work, pixelEntry))
        launch.addCaveat(std::move(caveat));

    graphics::Pass pass{launch, work};
    graphics::Targets targets(work, pixelEntry.outputs());
    graphics::RasterStage rasterizer(pass, *stages[stages.size() - 2].entry, *pixel, targets);
    DXLENS_ASSIGN(const FrontEnd front, makeFrontEnd(pass, stages, rasterizer));
    for (; pass.view < work.views; ++pass.view)
        DXLENS_TRY(front.source->run(graphics::Progress().part(pass.view, pass.view + 1, work.views)));
    return launch.finish({.outputs = launch.options().focus ? std::vector<run::Output>() : targets.take()});
}

}  // namespace dxlens::cpu
