#include "core/pipeline/ray_calls.h"

#include "core/ir/cfg.h"
#include "core/ir/data_layout.h"

namespace dxlens::pipeline {
namespace {

void markUnconditional(const ir::Module& module, ir::FunctionId function, std::vector<SizedRayCall>& calls) {
    const ir::Cfg cfg(module, function);
    const ir::DominatorTree postDominators(cfg, ir::DominatorTree::Direction::Post);
    for (SizedRayCall& call : calls)
        call.isUnconditional = postDominators.dominates(module[call.call].block, cfg.blocks().front());
}

}  // namespace

llvm::DenseMap<ir::FunctionId, std::vector<SizedRayCall>> findRayCalls(const dxil::Shader& library) {
    const ir::Module& module = library.module;
    const ir::DataLayout layout(module);
    llvm::DenseMap<ir::FunctionId, std::vector<SizedRayCall>> calls;
    for (const ir::FunctionId function : module.functions()) {
        for (const ir::ValueId call : module.instructions(function)) {
            if (const std::optional<dxil::RayCall> ray = dxil::rayCall(module, call)) {
                const ir::Type& data = module.typeOf(ray->data);
                calls[function].push_back({*ray, data.isPointer() ? layout.sizeOf(data.element) : 0});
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
