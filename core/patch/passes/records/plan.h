#pragma once

#include "core/patch/passes/records/patch_records.h"

namespace dxlens::patch {

/// A resource, and the argument of the record that it must come from.
struct LocalBinding {
    dxil::Resource resource;
    rootsig::RootBinding binding;
    raytracing::RecordField field;
};

/// One function, rewritten for one kind of record.
struct FunctionVersion {
    struct Call {
        ir::FunctionId callee;
        size_t version = 0;  ///< that it must call instead
    };

    raytracing::FunctionRef original;
    bool isCopy = false;  ///< because others need the original as it is, or for another record
    raytracing::TableKind table = raytracing::TableKind::HitGroup;
    std::string shader;  ///< the first that needs it
    std::vector<LocalBinding> bindings;
    std::vector<Call> calls;
};

/// All that the record patch must do. It holds no pointer into the libraries.
struct PatchPlan {
    std::vector<FunctionVersion> versions;
    size_t shaderCount = 0;
    std::vector<rootsig::StaticSampler> staticSamplers;
    std::vector<std::string> notes;
};

/// Fails on whatever can be refused without looking at single instructions.
Expected<PatchPlan> planPatch(const raytracing::StateObject& state, const RecordPatchOptions& options);

/// The fallback layer marks the functions that it launches itself. They read the raygen record, whatever their stage.
bool isLaunchedByHost(const ir::Module& module, ir::FunctionId function);

}  // namespace dxlens::patch
