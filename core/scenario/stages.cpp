#include "core/scenario/stages.h"

#include "core/dxil/stages.h"
#include "core/support/files.h"

#include <algorithm>

namespace dxlens::scenario {
namespace {

using dxil::Stage;

/// One for each shader that has the stage.
std::vector<StageCode> candidatesFor(std::span<const dxil::ShaderPtr> shaders, Stage stage) {
    std::vector<StageCode> candidates;
    for (const dxil::ShaderPtr& shader : shaders) {
        const auto entry = std::ranges::find(shader->entries, stage, &dxil::EntryPoint::stage);
        if (entry != shader->entries.end())
            candidates.push_back({shader.get(), &*entry});
    }
    return candidates;
}

Error requireAtMostOne(std::span<const StageCode> candidates) {
    if (candidates.size() < 2)
        return Error::success();
    return failure("{} and {} are both {} shaders; list only one", fileName(candidates[0].shader->path),
                   fileName(candidates[1].shader->path), dxil::nameOf(candidates[0].entry->stage));
}

}  // namespace

const dxil::EntryPoint* findStage(std::span<const dxil::ShaderPtr> shaders, Stage stage) {
    const std::vector<StageCode> candidates = candidatesFor(shaders, stage);
    return candidates.empty() ? nullptr : candidates.front().entry;
}

Expected<std::vector<StageCode>> graphicsStages(std::span<const dxil::ShaderPtr> shaders) {
    std::vector<StageCode> stages;
    for (const Stage stage : dxil::kGraphicsStages) {
        const std::vector<StageCode> candidates = candidatesFor(shaders, stage);
        DXLENS_TRY(requireAtMostOne(candidates));
        if (candidates.empty())
            continue;
        if (isMeshPath(stage) && !stages.empty() && isVertexPath(stages.front().entry->stage))
            return failure("a {} shader and a {} shader cannot be in one pipeline; list only one kind",
                           dxil::nameOf(stages.front().entry->stage), dxil::nameOf(stage));
        stages.push_back(candidates.front());
    }
    if (stages.empty())
        return failure("a draw needs a graphics shader, and `shaders` lists none");
    return stages;
}

Expected<StageCode> computeStage(std::span<const dxil::ShaderPtr> shaders) {
    const std::vector<StageCode> candidates = candidatesFor(shaders, Stage::Compute);
    DXLENS_TRY(requireAtMostOne(candidates));
    if (candidates.empty())
        return failure("a dispatch needs a compute shader, and `shaders` lists none");
    return candidates.front();
}

}  // namespace dxlens::scenario
