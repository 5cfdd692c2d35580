#pragma once

#include "core/dxil/shader.h"

namespace dxlens::pipeline {

/// A call that hands a payload or hit attributes to the ray-tracing runtime.
struct RayCall {
    enum class Kind : uint8_t { Trace, Report };
    Kind kind = Kind::Trace;
    ir::ValueId call;
    uint64_t bytes = 0;            ///< of the payload or the attributes
    bool isUnconditional = false;  ///< every run of its function comes to it
};

/// By function.
llvm::DenseMap<ir::FunctionId, std::vector<RayCall>> findRayCalls(const dxil::Shader& library);

/// Whether its payloads have access qualifiers that drivers size them by, as from shader model 6.7.
bool hasPayloadQualifiers(const dxil::Shader& library);

}  // namespace dxlens::pipeline
