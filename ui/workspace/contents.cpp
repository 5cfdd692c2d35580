#include "core/input/input.h"
#include "core/pipeline/check.h"
#include "core/scenario/file.h"
#include "core/support/files.h"
#include "ui/workspace/pipeline.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui {
namespace {

Error loadFile(Contents& contents, const std::string& path, std::optional<size_t> embedded) {
    contents.stamps.push_back(stampOf(path));
    DXLENS_ASSIGN(input::InputFile file, input::loadFile(path));
    if (!embedded && !file.problems.empty())
        return failureFromText(llvm::join(file.problems, "\n"));
    if (file.shaders.empty()) {
        contents.rootSignaturePath = path;
        contents.rootSignature = std::move(file.rootSignature);
    } else if (embedded.value_or(0) >= file.shaders.size()) {
        return failure("{}: now holds only {}; open it again", path, counted(file.shaders.size(), "shader"));
    } else {
        addToContents(contents, file.shaders[embedded.value_or(0)]);
    }
    return Error::success();
}

Error loadScenario(Contents& contents, const std::string& path) {
    contents.stamps.push_back(stampOf(path));
    DXLENS_ASSIGN(scenario::Scenario loaded, scenario::loadScenario(path));
    contents.scenario = std::make_shared<const scenario::Scenario>(std::move(loaded));
    for (const std::string& shader : contents.scenario->shaders)
        DXLENS_TRY(loadFile(contents, shader, {}));
    return Error::success();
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
        hasFailed |= !compilation.shader;
        if (compilation.shader)
            addToContents(contents, std::move(compilation.shader));
    }
    for (const hlsl::Message& message : contents.messages)
        if (!message.file.empty())
            contents.stamps.push_back(stampOf(message.file));
    return hasFailed ? failure("{}: does not compile; the Source tab lists the errors", path) : Error::success();
}

Error loadInto(Contents& contents, const Recipe& recipe, const std::string& compiler) {
    if (recipe.isSource())
        return compileSource(contents, recipe, compiler);
    if (recipe.isScenario())
        return loadScenario(contents, recipe.files.front());
    Error errors = Error::success();
    for (const std::string& path : recipe.files)
        errors = llvm::joinErrors(std::move(errors), loadFile(contents, path, recipe.embedded));
    return errors;
}

}  // namespace

void addToContents(Contents& contents, dxil::ShaderPtr shader) {
    std::erase_if(contents.shaders,
                  [&](const dxil::ShaderPtr& old) { return old->stage == shader->stage && !old->isLibrary(); });
    const auto place =
        std::ranges::upper_bound(contents.shaders, shader->stage, pipeline::runsBefore, &dxil::Shader::stage);
    contents.shaders.insert(place, std::move(shader));
}

Contents loadContents(const Recipe& recipe, const std::string& compiler) {
    Contents contents;
    if (Error error = loadInto(contents, recipe, compiler))
        contents.error = messageOf(std::move(error));
    return contents;
}

}  // namespace dxlens::ui
