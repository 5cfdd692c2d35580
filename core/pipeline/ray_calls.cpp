#include "core/pipeline/ray_calls.h"

#include "core/dxil/opcodes.h"
#include "core/ir/cfg.h"
#include "core/ir/data_layout.h"

namespace dxlens::pipeline {
namespace {

using dxil::DxOp;

std::optional<RayCall::Kind> kindOf(DxOp op) {
    switch (op) {
    case DxOp::TraceRay:
    case DxOp::HitObject_TraceRay:
    case DxOp::HitObject_Invoke: return RayCall::Kind::Trace;
    case DxOp::ReportHit:
    case DxOp::HitObject_FromRayQueryWithAttrs: return RayCall::Kind::Report;
    default: return std::nullopt;
    }
}

void markUnconditional(const ir::Module& module, ir::FunctionId function, std::vector<RayCall>& calls) {
    const ir::Cfg cfg(module, function);
    const ir::DominatorTree postDominators(cfg, ir::DominatorTree::Direction::Post);
    for (RayCall& call : calls)
        call.isUnconditional = postDominators.dominates(module[call.call].block, cfg.blocks().front());
}

}  // namespace

llvm::DenseMap<ir::FunctionId, std::vector<RayCall>> findRayCalls(const dxil::Shader& library) {
    const ir::Module& module = library.module;
    const ir::DataLayout layout(module);
    llvm::DenseMap<ir::FunctionId, std::vector<RayCall>> calls;
    for (const ir::FunctionId function : module.functions()) {
        for (const ir::ValueId call : module.instructions(function)) {
            if (const std::optional<RayCall::Kind> kind = kindOf(dxil::opcodeOf(module, call))) {
                const ir::Type& data = module.typeOf(module[call].operands.back());
                calls[function].push_back({*kind, call, data.isPointer() ? layout.sizeOf(data.element) : 0});
            }
        }
        if (const auto found = calls.find(function); found != calls.end())
            markUnconditional(module, function, found->second);
    }
    return calls;
}

bool hasPayloadQualifiers(const dxil::Shader& library) {
    return library.shaderModel >= dxil::Version{6, 7} &&
           !library.module.metadata.find("dx.dxrPayloadAnnotations").empty();
}

}  // namespace dxlens::pipeline
