#include "core/dxil/stages.h"
#include "core/pipeline/checks.h"
#include "core/pipeline/fit.h"
#include "core/support/files.h"

#include <algorithm>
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

std::string describeStage(const Shader& shader) {
    return text("the {} shader {}", nameOf(shader.stage), fileName(shader.path));
}

/// Whether they compete for a place. Here and below, `first` runs right before `second`.
std::optional<Finding> checkRivals(const Shader& first, const Shader& second) {
    if (second.isLibrary())
        return std::nullopt;
    const std::string apart = "Check one pipeline at a time, or list several in a manifest.";
    if (first.stage == second.stage)
        return conflict("stage-duplicate", first, second,
                        text("{} and {} are both {} shaders, but a pipeline has one shader for each stage.",
                             fileName(first.path), fileName(second.path), nameOf(first.stage)),
                        apart);
    if (second.stage == Stage::Compute)
        return conflict("stage-compute", first, second,
                        text("A pipeline cannot hold both {} and {}.", describeStage(first), describeStage(second)),
                        apart);
    if (isVertexPath(first.stage) && isMeshPath(second.stage))
        return conflict(
            "stage-mesh", first, second,
            text("A pipeline cannot hold both {} and {}.", describeStage(first), describeStage(second)),
            "Use either the vertex, hull, domain and geometry stages, or the amplification and mesh stages.");
    return std::nullopt;
}

std::optional<Finding> checkNeighbours(const Shader& first, const Shader& second) {
    if (std::optional<Finding> rivalry = checkRivals(first, second); rivalry || second.isLibrary())
        return rivalry;
    if (first.stage == Stage::Amplification && !canFeed(first.stage, second.stage))
        return conflict("stage-mesh-missing", first, second,
                        text("There is no mesh shader between {} and {}.", describeStage(first), describeStage(second)),
                        "Add the mesh shader that DispatchMesh launches.");
    if ((first.form == dxil::Form::Legacy) != (second.form == dxil::Form::Legacy))
        return conflict("stage-bytecode", first, second,
                        text("{} is {} and {} is {}, but a pipeline cannot mix DXBC and DXIL.", fileName(first.path),
                             first.profile(), fileName(second.path), second.profile()),
                        "Compile every stage with DXC, for shader model 6.0 or later.");
    return std::nullopt;
}

}  // namespace

const Shader* findStage(Shaders shaders, Stage stage) {
    const auto found = llvm::find_if(shaders, [&](const ShaderFacts* facts) { return facts->shader().stage == stage; });
    return found == shaders.end() ? nullptr : &(*found)->shader();
}

Findings checkStageSet(Shaders shaders) {
    Findings findings;
    for (size_t index = 1; index < shaders.size(); ++index)
        if (auto finding = checkNeighbours(shaders[index - 1]->shader(), shaders[index]->shader()))
            findings.push_back(std::move(*finding));
    return findings;
}

bool canBeLinked(std::span<const dxil::ShaderPtr> shaders) {
    return std::ranges::adjacent_find(shaders, [](const dxil::ShaderPtr& first, const dxil::ShaderPtr& second) {
               return checkNeighbours(*first, *second).has_value();
           }) == shaders.end();
}

bool fitTogether(std::vector<const ShaderFacts*> shaders, std::span<const RootSignatureFile> rootSignatures) {
    std::ranges::stable_sort(shaders, dxil::runsBefore, [](const ShaderFacts* facts) { return facts->shader().stage; });
    for (size_t index = 1; index < shaders.size(); ++index)
        if (checkRivals(shaders[index - 1]->shader(), shaders[index]->shader()))
            return false;
    std::vector<RootSource> given;
    Findings ownFaults;
    for (const RootSignatureFile& file : rootSignatures)
        if (std::optional<RootSource> source = loadRootSource(file.path, file.bytes, ownFaults))
            given.push_back(std::move(*source));
    return !checkRootCount(shaders, given);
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
