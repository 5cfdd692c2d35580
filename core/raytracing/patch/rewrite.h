#pragma once

#include "core/raytracing/patch/host_bindings.h"
#include "core/raytracing/patch/plan.h"

namespace dxlens::raytracing {

/// Makes `function`, which is the version's original or its copy, take its local bindings from the record.
Error rewriteFunction(dxil::Shader& library, ir::FunctionId function, const FunctionVersion& version,
                      const RecordPatchOptions& options, HeapViews& views, patch::EditLog& log);

}  // namespace dxlens::raytracing
