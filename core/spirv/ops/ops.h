#pragma once

#include "core/dxil/opcodes.h"
#include "core/spirv/context.h"

namespace dxlens::spirv {

using Role = dxil::OpRole;

/// A call to a `dx.op` function. The loader has checked its arguments against the opcode table.
struct Call {
    Context& context;
    const dxil::Shader& owner;
    ir::ValueId id;
    dxil::DxOp op = dxil::DxOp::None;
    llvm::ArrayRef<Operand> arguments;  ///< without the opcode
    Ids resultTypes;                    ///< of the result's scalars
    uint32_t usedMembers = 0;           ///< one bit for each member of the resulting struct that is read

    Id resultType() const { return resultTypes.front(); }
    bool has(Role role) const { return infoOf(op).has(role); }
    /// The op must have the role, here and below.
    const Operand& argument(Role role) const { return arguments[indexOf(role)]; }
    Id operator[](Role role) const { return argument(role).first(); }
    /// None if the op has no such operand.
    Id optional(Role role) const { return has(role) ? (*this)[role] : 0; }
    /// The first scalar of each of `count` arguments.
    Ids range(Role first, size_t count) const;
    /// The value of an argument that DXIL requires to be a constant. Refuses any other, and then gives 0.
    uint32_t constant(Role role) const;
    /// The size of what a pointer argument points to.
    uint64_t pointeeBytes(Role role) const;
    size_t indexOf(Role role) const { return infoOf(op).positionOf(role) - 1; }
};

Operand translateOperation(const Call& call);

// One function for each family of operations. Those that give Ids give the result's scalars; any that are missing or
// none become zero. An operation on vectors arrives once for each lane, unless it combines them.
Ids emitArithmetic(Context& context, const Call& call);
Ids emitBitOperation(Context& context, const Call& call);
Ids emitConversion(Context& context, const Call& call);
Operand emitHandleOperation(Context& context, const Call& call);
Ids emitConstantBufferLoad(Context& context, const Call& call);
Ids emitBufferAccess(Context& context, const Call& call);
Ids emitTextureAccess(Context& context, const Call& call);
Ids emitSampling(Context& context, const Call& call);
Ids emitAtomic(Context& context, const Call& call);
void emitBarrier(Context& context, const Call& call);
Ids emitSignatureAccess(Context& context, const Call& call);
Ids emitSystemValue(Context& context, const Call& call);
Ids emitQuadOperation(Context& context, const Call& call);
Ids emitWaveOperation(Context& context, const Call& call);
void emitGeometryOperation(Context& context, const Call& call);
Operand emitMeshOperation(Context& context, const Call& call);
Ids emitRayTracing(Context& context, const Call& call);
Ids emitRayQuery(Context& context, const Call& call);

// What several families, or an entry point's prologue and epilogue, share.

/// For an op that has no translation; no family guesses one.
Ids refuseOperation(const Call& call);
/// Appends the status of a load. No resource is sparse, so it always says "fully mapped".
Ids withStatus(Context& context, const Call& call, Ids values);
/// What a scalar takes in a buffer: one of minimum precision has 32 bits there.
uint32_t storedBytes(const Call& call, Id type);
/// A barrier for the threads of a group and their shared memory.
void waitForGroup(Context& context);
/// Whether the entry point may come to a barrier that orders accesses to UAVs.
bool hasUavBarrier(const Context& context);
/// Outside a pixel shader, arranges the threads of a group in quads.
void requireQuads(Context& context);
Id isHelperLane(Context& context);
/// Four columns of three floats.
Id transformType(Emitter& code);
/// Declares what the flags of a ray can need.
void requireRayFlags(Context& context, Id flags);
/// Launches the mesh shaders that DispatchMesh asked for, which must be an amplification shader's last act.
void launchMeshGroups(Context& context);
/// Asks that lanes meet again wherever their paths do, if the entry point looks at other lanes.
void requireReconvergence(Context& context);
void declareRayQueries(Context& context);
void logShaderRecord(Context& context);

}  // namespace dxlens::spirv
