#pragma once

#include "core/dxil/calls.h"
#include "core/dxil/shader.h"

namespace dxlens::pipeline {

struct SizedRayCall : dxil::RayCall {
    uint64_t bytes = 0;            ///< of the payload or the attributes
    bool isUnconditional = false;  ///< every run of its function comes to it
};

/// By function.
llvm::DenseMap<ir::FunctionId, std::vector<SizedRayCall>> findRayCalls(const dxil::Shader& library);

/// Whether its payloads have access qualifiers that drivers size them by, as from shader model 6.7.
bool hasPayloadQualifiers(const dxil::Shader& library);

}  // namespace dxlens::pipeline
