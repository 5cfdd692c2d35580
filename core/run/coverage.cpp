#include "core/run/coverage.h"

#include "core/support/files.h"

#include <llvm/ADT/MapVector.h>

namespace dxlens::run {
namespace {

/// Of what took the edited instruction's place or, if nothing did, of the instruction as it was.
ir::BlockId blockOf(const patch::Edit& edit, const ir::Module& original, const ir::Module& patched) {
    for (const auto& [module, id] :
         {std::pair(&patched, edit.result), {&patched, edit.origin}, {&original, edit.origin}}) {
        const ir::BlockId block = id && id.index < module->valueCount() ? (*module)[id].block : ir::BlockId();
        if (block && patched[block].function)
            return block;
    }
    return {};
}

}  // namespace

std::vector<PatchedPlace> placesOf(const patch::Result& result, std::span<const dxil::ShaderPtr> originals,
                                   std::span<const dxil::ShaderPtr> reread) {
    std::vector<PatchedPlace> places;
    for (const patch::EditLog& log : result.logs) {
        for (const patch::Edit& edit : log.edits) {
            const ir::Module& patched = result.shaders[edit.shader]->module;
            const dxil::Shader& running = *reread[edit.shader];
            PatchedPlace place{.shader = edit.shader, .owner = fileName(running.path), .reason = edit.reason};
            if (const ir::BlockId block = blockOf(edit, originals[edit.shader]->module, patched)) {
                const ir::Function& function = patched[patched[block].function];
                place.function = running.module.findFunction(patched.nameOf(function.value));
                if (place.function && running.module[place.function].blocks.size() == function.blocks.size())
                    place.block = running.module[place.function]
                                      .blocks[llvm::find(function.blocks, block) - function.blocks.begin()];
            } else if (!running.isLibrary()) {
                const dxil::EntryPoint& entry = running.entry();
                place.function = entry.function ? entry.function : entry.tessellation.patchConstantFunction;
            }
            // What is left are a library's declarations and subobjects, which nothing runs.
            if (!place.function)
                continue;
            if (running.isLibrary())
                place.owner = text("{} in {}", dxil::unmangled(running.module.nameOf(place.function)), place.owner);
            places.push_back(std::move(place));
        }
    }
    return places;
}

std::vector<std::string> ownersThatNeverRan(std::span<const PatchedPlace> places) {
    llvm::MapVector<std::pair<size_t, llvm::StringRef>, bool> hasRun;  // files in two folders may share a name
    for (const PatchedPlace& place : places)
        hasRun[{place.shader, place.owner}] |= place.hasRun;
    std::vector<std::string> owners;
    for (const auto& [owner, ran] : hasRun)
        if (!ran)
            owners.push_back(owner.second.str());
    return owners;
}

}  // namespace dxlens::run
