#include "core/project/describe.h"
#include "core/support/files.h"
#include "ui/workspace/pipeline.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::ui {
namespace {

using project::stampOf;

/// Of a source's targets for one stage, such as its variants, the last is the pipeline's.
void addCompiled(Contents& contents, dxil::ShaderPtr shader) {
    std::erase_if(contents.shaders,
                  [&](const dxil::ShaderPtr& old) { return old->stage == shader->stage && !old->isLibrary(); });
    contents.addShader(std::move(shader));
}

Error compileSource(Contents& contents, const Recipe& recipe, const std::string& preferredCompiler) {
    const std::string& path = recipe.files.front();
    contents.stamps.push_back(stampOf(path));
    DXLENS_ASSIGN(const std::string source, readTextFile(path));
    contents.targets = recipe.targets.empty() ? hlsl::guessTargets(source) : recipe.targets;
    DXLENS_ASSIGN(const std::string compiler, hlsl::findCompiler(preferredCompiler));
    bool hasFailed = false;
    for (const hlsl::Target& target : contents.targets) {
        DXLENS_ASSIGN(hlsl::Compilation compilation, hlsl::compile(compiler, path, target));
        for (const hlsl::Message& message : compilation.messages)
            if (!llvm::is_contained(contents.messages, message))  // every stage reports the shared code
                contents.messages.push_back(message);
        for (const std::string& file : llvm::drop_begin(compilation.files))
            contents.stamps.push_back(stampOf(file));
        hasFailed |= compilation.bytes.empty();
        if (!compilation.shader && !compilation.bytes.empty())
            contents.settings.rootSignatures.push_back({path, compilation.bytes});
        if (compilation.shader)
            addCompiled(contents, std::move(compilation.shader));
    }
    for (const hlsl::Message& message : contents.messages)
        if (!message.file.empty())
            contents.stamps.push_back(stampOf(message.file));
    return hasFailed ? failure("{}: does not compile; the Source tab lists the errors", path) : Error::success();
}

}  // namespace

Contents loadContents(const Recipe& recipe, project::Store& store, const std::string& compiler) {
    if (recipe.isScenario) {
        // It may be the entry of a manifest that could not be listed, which the scenario's reader would misjudge.
        if (auto manifest = project::describeIfManifest(recipe.files.front()); !manifest || *manifest) {
            Contents contents;
            contents.stamps = {stampOf(recipe.files.front())};
            contents.addBadFile(
                recipe.files.front(),
                manifest ? text("{}: is a manifest; open it again to list its pipelines", recipe.files.front())
                         : messageOf(manifest.takeError()));
            return contents;
        }
    }
    if (!recipe.isSource())
        return {resolve(recipe, store), recipe.applicationFiles};
    project::Description rest = recipe;
    rest.files.clear();
    Contents contents = {resolve(rest, store), recipe.applicationFiles};
    if (Error error = compileSource(contents, recipe, compiler))
        contents.addBadFile(recipe.files.front(), messageOf(std::move(error)));
    return contents;
}

}  // namespace dxlens::ui
