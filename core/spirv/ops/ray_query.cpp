#include "core/spirv/handles.h"
#include "core/spirv/ops/ops.h"

#include <llvm/ADT/STLExtras.h>

// DXIL names a query by an i32 that may pass through phis and arrays. Here that is its index in one array of all the
// queries of the entry point, and above the index are the flags of its template argument.
namespace dxlens::spirv {
namespace {

using dxil::DxOp;

constexpr uint32_t kIndexLimit = 1U << 16;

struct HitProperty {
    DxOp ofCandidate;
    DxOp ofCommitted;
    spv::Op instruction;
};

constexpr HitProperty kHitProperties[] = {
    {DxOp::RayQuery_CandidateType, DxOp::RayQuery_CommittedStatus, spv::OpRayQueryGetIntersectionTypeKHR},
    {DxOp::RayQuery_CandidateTriangleRayT, DxOp::RayQuery_CommittedRayT, spv::OpRayQueryGetIntersectionTKHR},
    {DxOp::RayQuery_CandidateObjectToWorld3x4, DxOp::RayQuery_CommittedObjectToWorld3x4,
     spv::OpRayQueryGetIntersectionObjectToWorldKHR},
    {DxOp::RayQuery_CandidateWorldToObject3x4, DxOp::RayQuery_CommittedWorldToObject3x4,
     spv::OpRayQueryGetIntersectionWorldToObjectKHR},
    {DxOp::RayQuery_CandidateTriangleFrontFace, DxOp::RayQuery_CommittedTriangleFrontFace,
     spv::OpRayQueryGetIntersectionFrontFaceKHR},
    {DxOp::RayQuery_CandidateTriangleBarycentrics, DxOp::RayQuery_CommittedTriangleBarycentrics,
     spv::OpRayQueryGetIntersectionBarycentricsKHR},
    {DxOp::RayQuery_CandidateInstanceIndex, DxOp::RayQuery_CommittedInstanceIndex,
     spv::OpRayQueryGetIntersectionInstanceIdKHR},
    {DxOp::RayQuery_CandidateInstanceID, DxOp::RayQuery_CommittedInstanceID,
     spv::OpRayQueryGetIntersectionInstanceCustomIndexKHR},
    {DxOp::RayQuery_CandidateGeometryIndex, DxOp::RayQuery_CommittedGeometryIndex,
     spv::OpRayQueryGetIntersectionGeometryIndexKHR},
    {DxOp::RayQuery_CandidatePrimitiveIndex, DxOp::RayQuery_CommittedPrimitiveIndex,
     spv::OpRayQueryGetIntersectionPrimitiveIndexKHR},
    {DxOp::RayQuery_CandidateObjectRayOrigin, DxOp::RayQuery_CommittedObjectRayOrigin,
     spv::OpRayQueryGetIntersectionObjectRayOriginKHR},
    {DxOp::RayQuery_CandidateObjectRayDirection, DxOp::RayQuery_CommittedObjectRayDirection,
     spv::OpRayQueryGetIntersectionObjectRayDirectionKHR},
    {DxOp::RayQuery_CandidateInstanceContributionToHitGroupIndex,
     DxOp::RayQuery_CommittedInstanceContributionToHitGroupIndex,
     spv::OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR},
};

Id queryType(Emitter& code) {
    code.require(spv::CapabilityRayQueryKHR);
    return code.type(spv::OpTypeRayQueryKHR);
}

Id allocateQuery(Context& context, const Call& call) {
    if (call.has(Role::QueryFlags) && call.constant(Role::QueryFlags) != 0)
        context.refuse("RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS (opacity micromaps) has no Vulkan form");
    if (context.rayQueryCount == kIndexLimit)
        context.refuse("it has more than {} ray queries", kIndexLimit);
    requireRayFlags(context, call[Role::FixedRayFlags]);
    return context.code.u32(call.constant(Role::FixedRayFlags) * kIndexLimit + context.rayQueryCount++);
}

/// Inlining could multiply a query that lies outside the entry point's own function.
bool hasLoneQuery(const Context& context) {
    const auto allocationsIn = [](const dxil::Shader& shader) {
        std::vector<ir::ValueId> calls = collectCalls(shader.module, DxOp::AllocateRayQuery);
        llvm::append_range(calls, collectCalls(shader.module, DxOp::AllocateRayQuery2));
        return calls;
    };
    for (const dxil::ShaderPtr& library : context.options.libraries)
        if (library.get() != &context.shader && library->isLibrary() && !allocationsIn(*library).empty())
            return false;
    const ir::Module& module = context.shader.module;
    const std::vector<ir::ValueId> calls = allocationsIn(context.shader);
    return calls.size() == 1 && context.entry.function &&
           llvm::is_contained(module[context.entry.function].blocks, module[calls.front()].block);
}

Id queryPointer(Context& context, Id handle) {
    Emitter& code = context.code;
    if (!context.rayQueries) {
        context.rayQueries = code.newId();
        context.hasLoneRayQuery = hasLoneQuery(context);
    }
    if (context.hasLoneRayQuery)
        return context.rayQueries;
    return code.op(spv::OpAccessChain, code.pointerType(spv::StorageClassPrivate, queryType(code)),
                   {context.rayQueries, code.masked(handle, kIndexLimit - 1)});
}

void initialize(Context& context, const Call& call, Id query) {
    Emitter& code = context.code;
    requireRayFlags(context, call[Role::RayFlags]);
    const Id flags = code.apply(spv::OpBitwiseOr, {call[Role::RayFlags], code.over(call[Role::Query], kIndexLimit)});
    code.statement(spv::OpRayQueryInitializeKHR,
                   {query, accelerationStructure(context, call.argument(Role::Resource)), flags,
                    call[Role::InstanceMask], code.vector(call.range(Role::Origin, 3)), call[Role::TMin],
                    code.vector(call.range(Role::Direction, 3)), call[Role::TMax]});
}

/// A scalar, a vector's component or a matrix's element, as the call's arguments after the query say.
Id read(Emitter& code, const Call& call, spv::Op instruction, Words operands) {
    if (!call.has(Role::Component))
        return code.op(instruction, call.resultType(), operands);
    if (!call.has(Role::MatrixRow)) {
        const uint32_t count = instruction == spv::OpRayQueryGetIntersectionBarycentricsKHR ? 2 : 3;
        const Id vector = code.op(instruction, code.vectorType(code.floatType(), count), operands);
        return code.extract(vector, call.constant(Role::Component) % count);
    }
    const Id matrix = code.op(instruction, transformType(code), operands);
    Ids row;
    for (const Id column : code.components(matrix, 4))
        row.push_back(code.op(spv::OpVectorExtractDynamic, code.floatType(), {column, call[Role::MatrixRow]}));
    return code.pick(row, call[Role::Component]);
}

/// With nothing committed, most properties are undefined, and a driver may follow a null pointer to find them.
Id readCommitted(Emitter& code, const Call& call, spv::Op instruction, Id query) {
    const Ids operands = {query, code.u32(spv::RayQueryIntersectionRayQueryCommittedIntersectionKHR)};
    if (instruction == spv::OpRayQueryGetIntersectionTypeKHR || instruction == spv::OpRayQueryGetIntersectionTKHR)
        return read(code, call, instruction, operands);
    const Id result = code.localVariable(call.resultType());
    code.store(result, code.constant(call.resultType(), 0));
    code.branch(code.isNonZero(code.op(spv::OpRayQueryGetIntersectionTypeKHR, code.uintType(), operands)),
                [&] { code.store(result, read(code, call, instruction, operands)); });
    return code.load(result);
}

}  // namespace

void declareRayQueries(Context& context) {
    if (!context.rayQueries)
        return;
    Emitter& code = context.code;
    // ANV crashes on an array of one.
    const Id type = context.hasLoneRayQuery ? queryType(code)
                                            : code.arrayType(queryType(code), std::max(context.rayQueryCount, 2U));
    code.globalVariable(spv::StorageClassPrivate, type, 0, context.rayQueries);
    code.name(context.rayQueries, "RayQueries");
    context.interface.insert(context.rayQueries);
}

Ids emitRayQuery(Context& context, const Call& call) {
    Emitter& code = context.code;
    if (infoOf(call.op).has(dxil::kAllocatesQuery))
        return {allocateQuery(context, call)};
    const Id query = queryPointer(context, call[Role::Query]);
    for (const HitProperty& property : kHitProperties) {
        if (call.op == property.ofCommitted)
            return {readCommitted(code, call, property.instruction, query)};
        if (call.op == property.ofCandidate)
            return {read(code, call, property.instruction,
                         {query, code.u32(spv::RayQueryIntersectionRayQueryCandidateIntersectionKHR)})};
    }
    switch (call.op) {
    case DxOp::RayQuery_TraceRayInline: initialize(context, call, query); return {};
    case DxOp::RayQuery_Proceed: return {code.test(spv::OpRayQueryProceedKHR, {query})};
    case DxOp::RayQuery_Abort: code.statement(spv::OpRayQueryTerminateKHR, {query}); return {};
    case DxOp::RayQuery_CommitNonOpaqueTriangleHit:
        code.statement(spv::OpRayQueryConfirmIntersectionKHR, {query});
        return {};
    case DxOp::RayQuery_CommitProceduralPrimitiveHit:
        code.statement(spv::OpRayQueryGenerateIntersectionKHR, {query, call[Role::Distance]});
        return {};
    case DxOp::RayQuery_CandidateProceduralPrimitiveNonOpaque:
        return {
            code.test(spv::OpLogicalNot, {code.test(spv::OpRayQueryGetIntersectionCandidateAABBOpaqueKHR, {query})})};
    case DxOp::RayQuery_RayFlags: return {read(code, call, spv::OpRayQueryGetRayFlagsKHR, {query})};
    case DxOp::RayQuery_RayTMin: return {read(code, call, spv::OpRayQueryGetRayTMinKHR, {query})};
    case DxOp::RayQuery_WorldRayOrigin: return {read(code, call, spv::OpRayQueryGetWorldRayOriginKHR, {query})};
    case DxOp::RayQuery_WorldRayDirection: return {read(code, call, spv::OpRayQueryGetWorldRayDirectionKHR, {query})};
    default: return refuseOperation(call);
    }
}

}  // namespace dxlens::spirv
