#include "ui/workspace/patching.h"

#include "core/hlsl/validator.h"
#include "core/patch/driver.h"
#include "core/pipeline/settings.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui {
namespace {

/// Each step starts from the originals, so that it gives what `dxlens patch` gives for the same chain.
Expected<PatchStep> applyChain(const Scene& scene, std::span<const std::string> passes, const std::string& compiler) {
    patch::Options options = {.records = {.application = scene.checkSettings->application},
                              .validator = hlsl::findValidator(compiler)};
    for (const project::StoredFilePtr& file : scene.resolved->files) {
        if (file->isRootSignature()) {
            DXLENS_ASSIGN(options.rootSignatures.emplace_back(), file->rootSignatureToPatch());
        }
    }
    DXLENS_ASSIGN(patch::Result result, patch::applyPatches(scene.originals, llvm::join(passes, ","), options));
    return PatchStep{passes.back(), std::move(result.shaders), std::move(result.logs.back())};
}

Error applyNewPasses(Scene& scene, Recipe& recipe, const Scene* old, const std::string& compiler) {
    bool canReuse = old && old->resolved == scene.resolved;
    for (size_t index = 0; index < recipe.passes.size(); ++index) {
        canReuse = canReuse && index < old->patches.size() && old->patches[index].pass == recipe.passes[index];
        Expected<PatchStep> step = canReuse ? Expected<PatchStep>(old->patches[index])
                                            : applyChain(scene, std::span(recipe.passes).first(index + 1), compiler);
        if (!step) {
            recipe.passes.resize(index);
            return step.takeError();
        }
        scene.patches.push_back(std::move(*step));
    }
    return Error::success();
}

}  // namespace

Error stackPatches(Scene& scene, Recipe& recipe, const Scene* old, const std::string& compiler) {
    Error refusal = applyNewPasses(scene, recipe, old, compiler);
    if (scene.patches.empty())
        return refusal;
    pipeline::Settings settings = *scene.checkSettings;
    for (pipeline::RootSignatureFile& checked : settings.rootSignatures)
        for (const patch::SideFile& file : scene.patches.back().log.files)
            if (file.source == checked.path)
                checked.bytes = file.bytes;
    scene.checkSettings = std::make_shared<const pipeline::Settings>(std::move(settings));
    return refusal;
}

}  // namespace dxlens::ui
