#pragma once

#include "app/cli/command.h"
#include "core/project/description.h"

namespace dxlens::cli {

/// The options that say what a library without subobjects leaves to the application.
inline void addLibraryOptions(Options& options, project::ApplicationFiles& inputs) {
    options.add("--local-root-signature", inputs.localRootSignatureFile,
                "A file with the local root signature of a library without subobjects, serialized or in HLSL");
    options.add("--state-object", inputs.stateObjectFile,
                "A JSON file with the hit groups, associations and configs that a library lacks");
}

inline Error refuseIdleLibraryOptions(const project::ApplicationFiles& inputs, bool hasLibrary) {
    if (hasLibrary || inputs.empty())
        return Error::success();
    return failure("{} has no effect without a library; leave it out",
                   inputs.stateObjectFile.empty() ? "--local-root-signature" : "--state-object");
}

}  // namespace dxlens::cli
