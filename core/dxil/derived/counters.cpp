#include "core/dxil/derived/counters.h"

#include "core/dxil/derived/function_flags.h"
#include "core/dxil/opcodes.h"
#include "core/ir/data_layout.h"

namespace dxlens::dxil {
namespace {

struct OpRange {
    std::string_view counter;
    DxOp first;
    DxOp last = first;
};

std::span<const OpRange> countedOps() {
    using enum DxOp;
    // clang-format off
    static constexpr OpRange kCountedOps[] = {
        {"atomic", BufferUpdateCounter}, {"atomic", AtomicBinOp, AtomicCompareExchange},
        {"barrier", Barrier}, {"barrier", BarrierByMemoryType, BarrierByNodeRecordHandle},
        {"floats", FAbs, Round_z}, {"floats", FMax, FMin}, {"floats", Fma}, {"floats", Dot2, Dot4},
        {"floats", Dot2AddHalf}, {"floats", FDot},
        {"gs_cut", CutStream, EmitThenCutStream}, {"gs_emit", EmitStream}, {"gs_emit", EmitThenCutStream},
        {"ints", IMax, IMin}, {"ints", IMul}, {"ints", IMad}, {"ints", Ibfe}, {"ints", Dot4AddI8Packed},
        {"ints", VectorReduceAnd, VectorReduceOr},
        {"sig_ld", LoadInput}, {"sig_ld", LoadOutputControlPoint, LoadPatchConstant},
        {"sig_st", StoreOutput}, {"sig_st", StorePatchConstant}, {"sig_st", StoreVertexOutput, StorePrimitiveOutput},
        {"tex_bias", SampleBias}, {"tex_grad", SampleGrad},
        {"tex_cmp", SampleCmp, SampleCmpLevelZero}, {"tex_cmp", TextureGatherCmp}, {"tex_cmp", SampleCmpLevel},
        {"tex_cmp", SampleCmpGrad, SampleCmpBias},
        {"tex_load", TextureLoad}, {"tex_load", BufferLoad}, {"tex_load", RawBufferLoad},
        {"tex_load", RawBufferVectorLoad},
        {"tex_norm", Sample}, {"tex_norm", SampleLevel}, {"tex_norm", TextureGather}, {"tex_norm", TextureGatherRaw},
        {"tex_store", TextureStore}, {"tex_store", BufferStore}, {"tex_store", RawBufferStore},
        {"tex_store", WriteSamplerFeedback, WriteSamplerFeedbackGrad}, {"tex_store", TextureStoreSample},
        {"tex_store", RawBufferVectorStore},
        {"uints", Bfrev, FirstbitSHi}, {"uints", UMax, UMin}, {"uints", UMul, USubb}, {"uints", UMad, Msad},
        {"uints", Ubfe, Bfi}, {"uints", Dot4AddU8Packed}, {"uints", VectorReduceAnd, VectorReduceOr},
    };
    // clang-format on
    return kCountedOps;
}

std::string_view counterOf(const ir::Value& instruction) {
    using enum ir::Op;
    const ir::Op op = instruction.op;
    if (ir::isFloatBinary(op) || (op >= FPToUI && op <= FPExt) || op == FCmp)
        return "floats";
    if (llvm::is_contained({Add, Sub, Mul, SDiv, SRem, AShr, Trunc, SExt, ICmp}, op))
        return "ints";
    if (ir::isBinary(op) || op == ZExt)
        return "uints";
    if (op == AtomicRmw || op == CmpXchg)
        return "atomic";
    if (op == Br && !instruction.operands.empty())
        return "branches";
    return op == Fence ? "fence" : "";
}

struct ArrayCounters {
    std::string_view bytes;
    std::string_view accesses;
};

/// Empty names for all but a writable array that is local, static or group-shared.
ArrayCounters countersOfVariable(const ir::Module& module, ir::ValueId id) {
    const ir::Value& variable = module[id];
    const ir::Type& pointer = module[variable.type];
    if (!pointer.isPointer() || !module[pointer.element].isArray())
        return {};
    if (variable.is(ir::Op::Alloca))
        return {"array_local_bytes", "array_local_ldst"};
    if (variable.kind != ir::ValueKind::Global)
        return {};
    if (pointer.addressSpace == kGroupSharedAddressSpace)
        return {"array_tgsm_bytes", "array_tgsm_ldst"};
    const ir::Global& global = module.global(id);
    if (global.isConstant || global.linkage != ir::Linkage::Internal)
        return {};
    return {"array_static_bytes", "array_static_ldst"};
}

ir::ValueId variableBehind(const ir::Module& module, ir::ValueId pointer) {
    // Unreachable code may chase its own tail.
    constexpr int kMaxSteps = 64;
    const auto isDerived = [](ir::Op op) {
        return op == ir::Op::GetElementPtr || op == ir::Op::BitCast || op == ir::Op::AddrSpaceCast;
    };
    for (int step = 0; step < kMaxSteps && isDerived(module[pointer].op); ++step)
        pointer = module[pointer].operands[0];
    return pointer;
}

}  // namespace

Counters countInstructions(const ir::Module& module) {
    const ir::DataLayout layout(module);
    Counters counters;
    const auto countBytes = [&](ir::ValueId variable) {
        counters[countersOfVariable(module, variable).bytes] += layout.sizeOf(module.typeOf(variable).element);
    };
    for (const ir::ValueId global : module.globals())
        countBytes(global);
    for (const ir::FunctionId function : module.functions()) {
        for (const ir::ValueId id : module.instructions(function)) {
            const ir::Value& instruction = module[id];
            ++counters["insts"];
            ++counters[counterOf(instruction)];
            if (instruction.is(ir::Op::Alloca))
                countBytes(id);
            if (instruction.is(ir::Op::Load) || instruction.is(ir::Op::Store))
                ++counters[countersOfVariable(module, variableBehind(module, instruction.operands.back())).accesses];
            const DxOp op = opcodeOf(module, id);
            for (const OpRange& range : countedOps())
                if (op >= range.first && op <= range.last)
                    ++counters[range.counter];
        }
    }
    std::erase_if(counters, [](const auto& counter) { return counter.first.empty() || counter.second == 0; });
    return counters;
}

}  // namespace dxlens::dxil
