#include "core/spirv/memory.h"
#include "core/spirv/ops/ops.h"
#include "core/spirv/stage_outputs.h"

namespace dxlens::spirv {
namespace {

using dxil::DxOp;

void storeIndices(Context& context, const Call& call) {
    Emitter& code = context.code;
    const dxil::MeshState& mesh = context.entry.mesh;
    const bool isLine = mesh.topology == dxil::MeshTopology::Line;
    const Id indices = code.vector(call.range(Role::Corners, isLine ? 2 : 3));
    const uint32_t count = std::max(mesh.maxPrimitives, 1U);
    const Id array =
        context.builtIn(isLine ? spv::BuiltInPrimitiveLineIndicesEXT : spv::BuiltInPrimitiveTriangleIndicesEXT,
                        spv::StorageClassOutput, code.arrayType(code.typeOf(indices), count));
    code.store(code.element(array, {code.atMost(call[Role::Primitive], count - 1)}), indices);
}

Id groupCounts(Context& context) {
    return context.variable(VariableKind::MeshGroups, 0, [&] {
        const Id type = context.code.vectorType(context.code.uintType(), 3);
        return context.addVariable(spv::StorageClassPrivate, type, "MeshGroups", context.code.nullConstant(type));
    });
}

Operand taskPayload(Context& context) {
    return sharedWords(context, spv::StorageClassTaskPayloadWorkgroupEXT, context.entry.payloadBytes);
}

/// DispatchMesh implies a group barrier. The first thread then hands over the payload.
void dispatchMesh(Context& context, const Call& call) {
    Emitter& code = context.code;
    waitForGroup(context);
    const Id isFirst = code.equals(context.loadBuiltIn(spv::BuiltInLocalInvocationIndex, code.uintType()), 0);
    code.branch(isFirst, [&] {
        copyWords(context, taskPayload(context), call.argument(Role::MeshPayload),
                  call.pointeeBytes(Role::MeshPayload));
    });
    const Id counts = code.vector(call.range(Role::Counts, 3));
    code.store(groupCounts(context), counts);
}

}  // namespace

void launchMeshGroups(Context& context) {
    Ids operands = context.code.components(context.code.load(groupCounts(context)), 3);
    operands.push_back(taskPayload(context).object->variable);
    context.code.terminate(spv::OpEmitMeshTasksEXT, operands);
}

Operand emitMeshOperation(Context& context, const Call& call) {
    switch (call.op) {
    case DxOp::SetMeshOutputCounts:
        context.code.statement(spv::OpSetMeshOutputsEXT, call.range(Role::Counts, 2));
        if (!context.outputsScaledByW.empty())
            context.code.store(meshVertexCount(context), call[Role::Counts]);
        return {};
    case DxOp::EmitIndices: storeIndices(context, call); return {};
    case DxOp::GetMeshPayload: return taskPayload(context);
    case DxOp::DispatchMesh: dispatchMesh(context, call); return {};
    default: return {refuseOperation(call)};
    }
}

}  // namespace dxlens::spirv
