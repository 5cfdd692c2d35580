#include "core/spirv/execution_modes.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

using dxil::Stage;

void describeGroup(Context& context) {
    Ids size;
    for (const uint32_t threads : context.entry.threads)
        size.push_back(std::max(threads, 1U));
    context.addMode(spv::ExecutionModeLocalSize, size);
}

void describeDomain(Context& context) {
    context.code.require(spv::CapabilityTessellation);
    switch (context.entry.tessellation.domain) {
    case dxil::TessDomain::Isoline: context.addMode(spv::ExecutionModeIsolines); break;
    case dxil::TessDomain::Quad: context.addMode(spv::ExecutionModeQuads); break;
    default: context.addMode(spv::ExecutionModeTriangles); break;
    }
}

/// D3D's tessellator treats pow2 like integer: the rounding is left to the hull shader's code.
void describePartition(Context& context, const dxil::TessellationState& state) {
    switch (state.partitioning) {
    case dxil::TessPartitioning::FractionalOdd: context.addMode(spv::ExecutionModeSpacingFractionalOdd); break;
    case dxil::TessPartitioning::FractionalEven: context.addMode(spv::ExecutionModeSpacingFractionalEven); break;
    default: context.addMode(spv::ExecutionModeSpacingEqual); break;
    }
    if (state.output == dxil::TessOutput::Point)
        context.addMode(spv::ExecutionModePointMode);
    context.addMode(state.output == dxil::TessOutput::TriangleCcw ? spv::ExecutionModeVertexOrderCcw
                                                                  : spv::ExecutionModeVertexOrderCw);
}

void describeGeometry(Context& context) {
    using dxil::InputPrimitive;
    const dxil::GeometryState& state = context.entry.geometry;
    context.code.require(spv::CapabilityGeometry);
    switch (state.input) {
    case InputPrimitive::Point: context.addMode(spv::ExecutionModeInputPoints); break;
    case InputPrimitive::Line: context.addMode(spv::ExecutionModeInputLines); break;
    case InputPrimitive::Triangle: context.addMode(spv::ExecutionModeTriangles); break;
    case InputPrimitive::LineAdjacency: context.addMode(spv::ExecutionModeInputLinesAdjacency); break;
    case InputPrimitive::TriangleAdjacency: context.addMode(spv::ExecutionModeInputTrianglesAdjacency); break;
    default: context.refuse("a geometry shader that takes patches has no Vulkan form"); break;
    }
    switch (state.topology) {
    case dxil::OutputTopology::LineStrip: context.addMode(spv::ExecutionModeOutputLineStrip); break;
    case dxil::OutputTopology::TriangleStrip: context.addMode(spv::ExecutionModeOutputTriangleStrip); break;
    default: context.addMode(spv::ExecutionModeOutputPoints); break;
    }
    context.addMode(spv::ExecutionModeInvocations, {std::max(state.instances, 1U)});
    context.addMode(spv::ExecutionModeOutputVertices, {std::max(state.maxVertices, 1U)});
}

void describeMesh(Context& context) {
    const dxil::MeshState& state = context.entry.mesh;
    context.addMode(spv::ExecutionModeOutputVertices, {std::max(state.maxVertices, 1U)});
    context.addMode(spv::ExecutionModeOutputPrimitivesEXT, {std::max(state.maxPrimitives, 1U)});
    context.addMode(state.topology == dxil::MeshTopology::Line ? spv::ExecutionModeOutputLinesEXT
                                                               : spv::ExecutionModeOutputTrianglesEXT);
}

spv::ExecutionModel rayModelOf(Stage stage) {
    switch (stage) {
    case Stage::RayGeneration: return spv::ExecutionModelRayGenerationKHR;
    case Stage::Intersection: return spv::ExecutionModelIntersectionKHR;
    case Stage::AnyHit: return spv::ExecutionModelAnyHitKHR;
    case Stage::ClosestHit: return spv::ExecutionModelClosestHitKHR;
    case Stage::Miss: return spv::ExecutionModelMissKHR;
    default: return spv::ExecutionModelCallableKHR;
    }
}

}  // namespace

spv::ExecutionModel describeStage(Context& context) {
    const dxil::EntryPoint& entry = context.entry;
    if (context.hasThreadGroup())
        describeGroup(context);
    switch (entry.stage) {
    case Stage::Vertex: return spv::ExecutionModelVertex;
    case Stage::Hull:
        describeDomain(context);
        describePartition(context, entry.tessellation);
        context.addMode(spv::ExecutionModeOutputVertices, {std::max(entry.tessellation.outputControlPoints, 1U)});
        return spv::ExecutionModelTessellationControl;
    case Stage::Domain:
        describeDomain(context);
        if (context.options.previous)
            describePartition(context, context.options.previous->tessellation);
        return spv::ExecutionModelTessellationEvaluation;
    case Stage::Geometry: describeGeometry(context); return spv::ExecutionModelGeometry;
    case Stage::Pixel:
        context.addMode(spv::ExecutionModeOriginUpperLeft);
        if (context.shader.has(dxil::ShaderFlag::ForceEarlyDepthStencil))
            context.addMode(spv::ExecutionModeEarlyFragmentTests);
        return spv::ExecutionModelFragment;
    case Stage::Compute: return spv::ExecutionModelGLCompute;
    case Stage::Mesh:
        context.code.require(spv::CapabilityMeshShadingEXT);
        describeMesh(context);
        return spv::ExecutionModelMeshEXT;
    case Stage::Amplification:
        context.state.features.insert(Feature::TaskShader);
        context.code.require(spv::CapabilityMeshShadingEXT);
        return spv::ExecutionModelTaskEXT;
    default:
        if (!isRayTracing(entry.stage))
            context.refuse("a {} shader (work graphs) has no Vulkan form", nameOf(entry.stage));
        context.code.require(spv::CapabilityRayTracingKHR);
        return rayModelOf(entry.stage);
    }
}

}  // namespace dxlens::spirv
