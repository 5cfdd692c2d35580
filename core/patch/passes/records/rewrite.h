#pragma once

#include "core/patch/passes/records/host_bindings.h"
#include "core/patch/passes/records/plan.h"

namespace dxlens::patch {

/// Makes `function`, which is the version's original or its copy, take its local bindings from the record.
Error rewriteFunction(dxil::Shader& library, ir::FunctionId function, const FunctionVersion& version,
                      const RecordPatchOptions& options, HeapViews& views, EditLog& log);

}  // namespace dxlens::patch
