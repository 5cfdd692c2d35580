#pragma once

#include "core/patch/driver.h"
#include "core/project/description.h"
#include "core/support/progress.h"

#include <map>
#include <set>

namespace dxlens::project {

/// Pipelines that were patched together, because they share shaders.
struct PatchedGroup {
    std::vector<std::string> pipelines;
    std::vector<dxil::ShaderPtr> before;
    std::vector<patch::EditLog> logs;
};

struct PatchedProject {
    std::vector<std::string> inputs;
    std::map<std::string, ByteBuffer> outputs;  ///< by their paths below the output folder; the manifest is one of them
    std::set<std::string> remarks;              ///< of all the pipelines
    size_t pipelineCount = 0;
    size_t shaderCount = 0;
    size_t changedCount = 0;
    size_t spoiledCount = 0;  ///< as in patch::Result
    int64_t rowsBefore = 0;   ///< that `repack` could change, each shared stage's once
    int64_t rowsAfter = 0;
    int64_t bytesBefore = 0;  ///< of the shaders' containers
    int64_t bytesAfter = 0;
};

/// The folder below the output that gets the new PDBs.
inline constexpr std::string_view kSymbolFolder = "symbols";

/// Patches every shader of a manifest, which is taken to list all of their users. The files keep their places relative
/// to each other. Nothing is written, and any file or pipeline that cannot be patched fails the whole.
Expected<PatchedProject> patchManifest(const std::string& manifest, std::span<const patch::Step> steps,
                                       patch::Options options, llvm::function_ref<void(const PatchedGroup&)> report,
                                       Progress& progress);

}  // namespace dxlens::project
