#include "core/spirv/ops/ops.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

using dxil::DxOp;

enum class Combiner : uint8_t { Sum, Product, Min, Max, And, Or, Xor };

// By DXIL's numbers, which differ between the operations.
constexpr Combiner kArithmetic[] = {Combiner::Sum, Combiner::Product, Combiner::Min, Combiner::Max};
constexpr Combiner kBitwise[] = {Combiner::And, Combiner::Or, Combiner::Xor};
constexpr Combiner kMultiPrefix[] = {Combiner::Sum, Combiner::And, Combiner::Or, Combiner::Xor, Combiner::Product};

spv::Op instructionFor(Combiner combiner, bool isFloat, bool isUnsigned) {
    switch (combiner) {
    case Combiner::Sum: return isFloat ? spv::OpGroupNonUniformFAdd : spv::OpGroupNonUniformIAdd;
    case Combiner::Product: return isFloat ? spv::OpGroupNonUniformFMul : spv::OpGroupNonUniformIMul;
    case Combiner::Min:
        return isFloat      ? spv::OpGroupNonUniformFMin
               : isUnsigned ? spv::OpGroupNonUniformUMin
                            : spv::OpGroupNonUniformSMin;
    case Combiner::Max:
        return isFloat      ? spv::OpGroupNonUniformFMax
               : isUnsigned ? spv::OpGroupNonUniformUMax
                            : spv::OpGroupNonUniformSMax;
    case Combiner::And: return spv::OpGroupNonUniformBitwiseAnd;
    case Combiner::Or: return spv::OpGroupNonUniformBitwiseOr;
    default: return spv::OpGroupNonUniformBitwiseXor;
    }
}

class Wave {
public:
    Wave(Context& context, const Call& call) : code_(context.code), call_(call) {}

    Ids run() {
        switch (call_.op) {
        case DxOp::WaveIsFirstLane:
            return {group(spv::CapabilityGroupNonUniform, spv::OpGroupNonUniformElect, code_.boolType(), {})};
        case DxOp::WaveAnyTrue: return {vote(spv::OpGroupNonUniformAny)};
        case DxOp::WaveAllTrue: return {vote(spv::OpGroupNonUniformAll)};
        case DxOp::WaveActiveAllEqual: return {vote(spv::OpGroupNonUniformAllEqual)};
        case DxOp::WaveActiveBallot: return code_.components(ballot(call_[Role::A]), 4);
        case DxOp::WaveReadLaneFirst: return {readFirst(call_[Role::A])};
        case DxOp::WaveReadLaneAt:
            return {group(spv::CapabilityGroupNonUniformShuffle, spv::OpGroupNonUniformShuffle, call_.resultType(),
                          {call_[Role::A], call_[Role::Lane]})};
        case DxOp::WaveActiveOp: return {combine(kArithmetic, spv::GroupOperationReduce)};
        case DxOp::WaveActiveBit: return {combine(kBitwise, spv::GroupOperationReduce)};
        case DxOp::WavePrefixOp: return {combine(kArithmetic, spv::GroupOperationExclusiveScan)};
        case DxOp::WaveAllBitCount: return {countTrue(spv::GroupOperationReduce)};
        case DxOp::WavePrefixBitCount: return {countTrue(spv::GroupOperationExclusiveScan)};
        case DxOp::WaveMatch:
            return code_.components(
                amongEquals(call_.argument(Role::A).scalars, ballotType(), [&] { return ballot(code_.boolean(true)); }),
                4);
        case DxOp::WaveMultiPrefixOp:
        case DxOp::WaveMultiPrefixBitCount:
            return {amongEquals(activePartition(), call_.resultType(), [&] {
                return call_.op == DxOp::WaveMultiPrefixOp ? combine(kMultiPrefix, spv::GroupOperationExclusiveScan)
                                                           : countTrue(spv::GroupOperationExclusiveScan);
            })};
        default: return refuseOperation(call_);
        }
    }

private:
    Id group(spv::Capability capability, spv::Op op, Id type, Words operands) {
        code_.require(capability);
        Ids all = {code_.u32(spv::ScopeSubgroup)};
        llvm::append_range(all, operands);
        return code_.op(op, type, all);
    }

    Id ballotType() { return code_.vectorType(code_.uintType(), 4); }
    Id vote(spv::Op op) { return group(spv::CapabilityGroupNonUniformVote, op, code_.boolType(), {call_[Role::A]}); }

    Id ballot(Id condition) {
        return group(spv::CapabilityGroupNonUniformBallot, spv::OpGroupNonUniformBallot, ballotType(), {condition});
    }

    Id readFirst(Id value) {
        return group(spv::CapabilityGroupNonUniformBallot, spv::OpGroupNonUniformBroadcastFirst, code_.typeOf(value),
                     {value});
    }

    Id countTrue(spv::GroupOperation operation) {
        return group(spv::CapabilityGroupNonUniformBallot, spv::OpGroupNonUniformBallotBitCount, code_.uintType(),
                     {operation, ballot(call_[Role::A])});
    }

    Id combine(llvm::ArrayRef<Combiner> combiners, spv::GroupOperation operation) {
        const Id type = call_.resultType();
        const Id value = code_.isBool(type) ? code_.toBits(call_[Role::A]) : call_[Role::A];
        const bool isUnsigned = call_.has(Role::IsUnsigned) && call_.constant(Role::IsUnsigned) != 0;
        const spv::Op op = instructionFor(combiners[call_.constant(Role::Operation) % combiners.size()],
                                          code_.isFloat(type), isUnsigned);
        const Id result = group(spv::CapabilityGroupNonUniformArithmetic, op, code_.typeOf(value), {operation, value});
        return code_.fromBits(result, type);
    }

    /// D3D ignores the bits of inactive lanes in a partition's mask.
    Ids activePartition() {
        const Id active = ballot(code_.boolean(true));
        return code_.components(code_.apply(spv::OpBitwiseAnd, {code_.vector(call_.range(Role::LaneMask, 4)), active}),
                                4);
    }

    /// Runs `operation` once for each distinct key, with only the lanes that have that key.
    Id amongEquals(Words key, Id type, llvm::function_ref<Id()> operation) {
        const Id result = code_.localVariable(type);
        code_.loop([&](Id) {
            Id differs = code_.boolean(false);
            for (const Id part : key) {
                const Id bits = code_.toBits(part);
                differs =
                    code_.test(spv::OpLogicalOr, {differs, code_.test(spv::OpINotEqual, {bits, readFirst(bits)})});
            }
            code_.branch(code_.test(spv::OpLogicalNot, {differs}), [&] { code_.store(result, operation()); });
            return differs;
        });
        return code_.load(result);
    }

    Emitter& code_;
    const Call& call_;
};

bool excludesHelpers(const Context& context, const Call& call) {
    if (!context.isStage(dxil::Stage::Pixel) || call.op == DxOp::WaveReadLaneAt)
        return false;
    const ir::Module& module = context.shader.module;
    return !module[module[context.entry.function].attributes].find("waveops-include-helper-lanes");
}

}  // namespace

void requireReconvergence(Context& context) {
    if (!context.usesOtherLanes)
        return;
    if (!context.state.supports(Feature::ShaderMaximalReconvergence)) {
        context.state.caveats.insert("The device does not promise that lanes meet again after a branch (it lacks "
                                     "shaderMaximalReconvergence), so wave operations may see fewer than in D3D12.");
        return;
    }
    context.state.features.insert(Feature::ShaderMaximalReconvergence);
    context.code.requireExtension("SPV_KHR_maximal_reconvergence");
    context.addMode(spv::ExecutionModeMaximallyReconvergesKHR);
}

Ids emitWaveOperation(Context& context, const Call& call) {
    Emitter& code = context.code;
    code.require(spv::CapabilityGroupNonUniform);
    if (call.op == DxOp::WaveGetLaneIndex)
        return {context.loadBuiltIn(spv::BuiltInSubgroupLocalInvocationId, code.uintType())};
    if (call.op == DxOp::WaveGetLaneCount)
        return {context.loadBuiltIn(spv::BuiltInSubgroupSize, code.uintType())};
    context.usesOtherLanes = true;
    if (!excludesHelpers(context, call))
        return Wave(context, call).run();

    // In D3D helper lanes take no part. They do the operation among themselves, so that a loop which waits for its
    // result still ends.
    Ids results;
    for (const Id type : call.resultTypes)
        results.push_back(code.localVariable(type));
    const auto run = [&] {
        for (const auto [variable, value] : llvm::zip(results, Wave(context, call).run()))
            code.store(variable, value);
    };
    code.branch(isHelperLane(context), run, run);
    for (Id& result : results)
        result = code.load(result);
    return results;
}

}  // namespace dxlens::spirv
