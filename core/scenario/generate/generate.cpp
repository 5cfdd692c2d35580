#include "core/scenario/generate.h"
#include "core/dxil/stages.h"

#include "core/dxil/handles.h"
#include "core/scenario/builtin/space.h"
#include "core/scenario/checks.h"
#include "core/scenario/generate/generator.h"
#include "core/scenario/graphs.h"
#include "core/scenario/mentions.h"
#include "core/viewid/storage.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::scenario {
namespace {

using dxil::Stage;

constexpr uint32_t kElements = 256;

bool writesTexture(const dxil::Shader& shader) {
    return llvm::any_of(shader.resources, [](const dxil::Resource& resource) {
        return resource.resourceClass() == dxil::ResourceClass::Uav && dxil::isTexture(resource.shape.kind);
    });
}

Error bindResources(Generator& generator, StageCode stage) {
    const dxil::Shader& shader = *stage.shader;
    DXLENS_ASSIGN(const rootsig::RootSignature signature, embeddedRootSignature(shader));
    generator.fillHeaps(shader);
    for (const size_t index : dxil::resourcesUsedBy(shader, dxil::functionsOf(shader, *stage.entry))) {
        if (!staticSamplerFor(&signature, shader.resources[index]))
            generator.bind(generator.needOf(shader, index));
    }
    return Error::success();
}

/// One thread for each texel of a storage texture, or else for each element of a buffer.
Dispatch dispatchFor(StageCode stage) {
    const auto [x, y, z] = stage.entry->threads;
    const auto groupsFor = [](uint32_t count, uint32_t threads) { return std::max(count / std::max(threads, 1U), 1U); };
    if (writesTexture(*stage.shader))
        return {{groupsFor(kGeneratedSide, x), groupsFor(kGeneratedSide, y), 1}};
    return {{groupsFor(kElements, x * y * z), 1, 1}};
}

Topology topologyFor(dxil::InputPrimitive primitive) {
    switch (primitive) {
    case dxil::InputPrimitive::Point: return Topology::Points;
    case dxil::InputPrimitive::Line: return Topology::Lines;
    case dxil::InputPrimitive::LineAdjacency: return Topology::LinesAdjacent;
    case dxil::InputPrimitive::TriangleAdjacency: return Topology::TrianglesAdjacent;
    default: return Topology::Triangles;
    }
}

Mesh meshFor(std::span<const StageCode> stages, const dxil::EntryPoint* tessellated) {
    if (tessellated)
        return {tessellated->tessellation.domain == dxil::TessDomain::Quad ? Shape::Grid : Shape::Torus,
                kGeneratedIndices};
    const dxil::EntryPoint& first = *stages.front().entry;
    const bool isSolid = llvm::any_of(first.inputs(), [&](const dxil::SignatureElement& input) {
        return input.kind == dxil::SemanticKind::Arbitrary && input.cols >= 3 &&
               (first.stage != Stage::Pixel || mentions(input.semantic, "normal world tangent"));
    });
    if (!isSolid && first.stage != Stage::Geometry)
        return {Shape::Screen, 1};
    // Seen along z, as it is where no camera transforms it, a torus would be edge on.
    const bool hasCamera = first.stage != Stage::Vertex ||
                           llvm::any_of(stages.front().shader->resources, [](const dxil::Resource& resource) {
                               return resource.shape.sizeBytes >= sizeof(Matrix);
                           });
    return {hasCamera ? Shape::Torus : Shape::Sphere, 32};
}

/// A vertex shader with SV_VertexID and no position makes a patch's corners itself, and gets one instance for each
/// cell.
void instancePatches(const dxil::Signature& inputs, Draw& draw) {
    if (std::ranges::count(inputs, dxil::SemanticKind::VertexID, &dxil::SignatureElement::kind) == 0 ||
        inputs.size() == 1 ||
        llvm::any_of(inputs, [](const dxil::SignatureElement& input) { return mentions(input.semantic, "pos"); }))
        return;
    draw.count = draw.controlPoints;
    draw.instances = draw.mesh->detail * draw.mesh->detail;
    for (const dxil::SignatureElement& input : inputs) {
        for (const uint32_t index : input.indices) {
            if (input.kind == dxil::SemanticKind::Arbitrary)
                draw.perInstance.insert(attributeKey(text("{}{}", input.semantic, index)));
        }
    }
}

Draw drawFor(std::span<const dxil::ShaderPtr> shaders, std::span<const StageCode> stages) {
    Draw draw{.target = {kGeneratedSide, kGeneratedSide}, .testsDepth = true};
    for (const StageCode stage : stages) {
        if (stage.shader->has(dxil::ShaderFlag::ViewId))
            draw.views = 2;
        if (std::ranges::count(stage.entry->outputs(), dxil::SemanticKind::RenderTargetArrayIndex,
                               &dxil::SignatureElement::kind) > 0)
            draw.layers = 6;
    }
    if (findStage(shaders, Stage::Mesh) || findStage(shaders, Stage::Amplification)) {
        draw.groups = Extent{4, 1, 1};
        return draw;
    }
    const dxil::EntryPoint* hull = findStage(shaders, Stage::Hull);
    const dxil::EntryPoint* tessellated = hull ? hull : findStage(shaders, Stage::Domain);
    if (tessellated) {
        draw.topology = Topology::Patches;
        draw.controlPoints = std::max(tessellated->tessellation.inputControlPoints, 1U);
    } else if (const dxil::EntryPoint* geometry = findStage(shaders, Stage::Geometry)) {
        draw.topology = topologyFor(geometry->geometry.input);
    } else if (stages.front().entry->stage == Stage::Vertex && !writesPosition(*stages.front().entry)) {
        // It was written to feed a hull shader, and the stand-ins for tessellation supply a position.
        draw.topology = Topology::Patches;
        draw.controlPoints = 3;
    }
    draw.mesh = meshFor(stages, tessellated);
    if (tessellated && stages.front().entry->stage == Stage::Vertex)
        instancePatches(stages.front().entry->inputs(), draw);
    return draw;
}

bool hasRayTracingStage(const dxil::ShaderPtr& shader) {
    return llvm::any_of(shader->entries, [](const dxil::EntryPoint& entry) { return dxil::isRayTracing(entry.stage); });
}

Error addWork(Generator& generator, std::span<const dxil::ShaderPtr> shaders) {
    Scenario& scenario = generator.scenario();
    if (llvm::any_of(shaders, hasRayTracingStage)) {
        DXLENS_ASSIGN(scenario.work, generateTrace(generator, shaders));
        return Error::success();
    }
    generator.scene = makeScene(true, true);
    if (findStage(shaders, Stage::Compute)) {
        DXLENS_ASSIGN(const StageCode stage, computeStage(shaders));
        scenario.work = dispatchFor(stage);
        return bindResources(generator, stage);
    }
    if (const workgraph::Graph graph = workgraph::buildGraph(shaders); !graph.nodes.empty()) {
        scenario.work = launchFor(graph);
        for (const workgraph::Node& node : graph.nodes)
            DXLENS_TRY(bindResources(generator, {node.library, node.entry}));
        return Error::success();
    }
    if (llvm::all_of(shaders, [](const dxil::ShaderPtr& shader) { return shader->entries.empty(); }))
        return failure("there is no compute, graphics, ray-tracing or node shader to run");
    DXLENS_ASSIGN(const std::vector<StageCode> stages, graphicsStages(shaders));
    scenario.work = drawFor(shaders, stages);
    for (const StageCode stage : stages)
        DXLENS_TRY(bindResources(generator, stage));
    return Error::success();
}

}  // namespace

Expected<Scenario> generateScenario(std::span<const dxil::ShaderPtr> shaders,
                                    const raytracing::ApplicationState& application,
                                    std::span<const patch::Step> steps) {
    Scenario scenario{.description = "Generated from the shaders' declarations.", .application = application};
    for (const dxil::ShaderPtr& shader : shaders)
        scenario.shaders.push_back(shader->path);
    Generator generator(scenario, kElements);
    DXLENS_TRY(addWork(generator, shaders));
    if (auto* draw = std::get_if<Draw>(&scenario.work); draw && draw->views > 1)
        draw->views = std::max(draw->views, std::min(patch::pinnedView(steps).value_or(0), viewid::kMaxViews - 1) + 1);
    return scenario;
}

}  // namespace dxlens::scenario
