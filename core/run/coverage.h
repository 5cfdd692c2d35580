#pragma once

#include "core/dxil/shader.h"
#include "core/patch/driver.h"

namespace dxlens::run {

/// One edit of a patch, and where it lies in the shaders that run.
struct PatchedPlace {
    size_t shader = 0;
    ir::FunctionId function;
    ir::BlockId block;  ///< none for an edit that concerns the whole function, such as one of its signature
    std::string owner;  ///< "Touch in scene.lib.dxil", or "lit.ps.dxil"
    std::string reason;
    bool hasRun = false;
    friend bool operator==(const PatchedPlace&, const PatchedPlace&) = default;
};

/// `reread` are the patched shaders as they were read back from their containers, with other IDs.
std::vector<PatchedPlace> placesOf(const patch::Result& result, std::span<const dxil::ShaderPtr> originals,
                                   std::span<const dxil::ShaderPtr> reread);

/// The owners none of whose edits ran.
std::vector<std::string> ownersThatNeverRan(std::span<const PatchedPlace> places);

}  // namespace dxlens::run
