#include "core/dxil/stages.h"
#include "core/pipeline/checks.h"
#include "core/support/files.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::pipeline {
namespace {

using dxil::Shader;
using dxil::Stage;

Finding conflict(std::string rule, const Shader& first, const Shader& second, std::string message, std::string fix) {
    return {.rule = std::move(rule),
            .file = second.path,
            .message = std::move(message),
            .fix = std::move(fix),
            .otherFile = first.path};
}

/// `first` runs right before `second`.
std::optional<Finding> checkNeighbours(const Shader& first, const Shader& second) {
    const auto describe = [](const Shader& shader) {
        return text("the {} shader {}", nameOf(shader.stage), fileName(shader.path));
    };
    const std::string apart = "Check one pipeline at a time, or list several in a manifest.";
    if (first.stage == second.stage)
        return conflict("stage-duplicate", first, second,
                        text("{} and {} are both {} shaders, but a pipeline has one shader for each stage.",
                             fileName(first.path), fileName(second.path), nameOf(first.stage)),
                        apart);
    if (second.stage == Stage::Compute)
        return conflict("stage-compute", first, second,
                        text("A pipeline cannot hold both {} and {}.", describe(first), describe(second)), apart);
    if (isVertexPath(first.stage) && isMeshPath(second.stage))
        return conflict(
            "stage-mesh", first, second,
            text("A pipeline cannot hold both {} and {}.", describe(first), describe(second)),
            "Use either the vertex, hull, domain and geometry stages, or the amplification and mesh stages.");
    if (first.stage == Stage::Amplification && !canFeed(first.stage, second.stage))
        return conflict("stage-mesh-missing", first, second,
                        text("There is no mesh shader between {} and {}.", describe(first), describe(second)),
                        "Add the mesh shader that DispatchMesh launches.");
    if ((first.form == dxil::Form::Legacy) != (second.form == dxil::Form::Legacy))
        return conflict("stage-bytecode", first, second,
                        text("{} is {} and {} is {}, but a pipeline cannot mix DXBC and DXIL.", fileName(first.path),
                             first.profile(), fileName(second.path), second.profile()),
                        "Compile every stage with DXC, for shader model 6.0 or later.");
    return std::nullopt;
}

}  // namespace

Findings checkStageSet(Shaders shaders) {
    Findings findings;
    for (size_t index = 1; index < shaders.size() && !shaders[index]->shader().isLibrary(); ++index)
        if (auto finding = checkNeighbours(shaders[index - 1]->shader(), shaders[index]->shader()))
            findings.push_back(std::move(*finding));
    return findings;
}

Findings checkPosition(Shaders shaders, const Settings& settings) {
    const auto pixel =
        llvm::find_if(shaders, [](const ShaderFacts* facts) { return facts->shader().stage == Stage::Pixel; });
    if (pixel == shaders.begin() || pixel == shaders.end())
        return {};
    const Shader& producer = (*std::prev(pixel))->shader();
    const auto isRasterizedPosition = [&](const dxil::SignatureElement& element) {
        return element.kind == dxil::SemanticKind::Position &&
               (producer.stage != Stage::Geometry ||
                settings.rasterizedStream.value_or(element.stream) == element.stream);
    };
    if (producer.stage == Stage::Hull || llvm::any_of(producer.entry().outputs(), isRasterizedPosition))
        return {};
    return {
        {.rule = "position-missing",
         .file = producer.path,
         .message = text("The {} shader feeds the rasterizer, but gives it no SV_Position.", nameOf(producer.stage)),
         .fix = "Add a float4 output with the semantic SV_Position; POSITION is only user data.",
         .subject = "SV_Position",
         .otherFile = (*pixel)->shader().path}};
}

}  // namespace dxlens::pipeline
