#include "core/project/resolve.h"

#include "core/dxil/stages.h"
#include "core/pipeline/fit.h"
#include "core/scenario/file.h"
#include "core/support/paths.h"

#include <algorithm>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

namespace dxlens::project {
namespace {

void addIgnoredKey(Resolved& resolved, const std::string& path, const std::string& sentence) {
    resolved.remarks.push_back(text("{}: {}", path, sentence));
    resolved.settings.omissions.push_back({sentence + '.', {path}});
}

void addApplication(Resolved& resolved, const ApplicationFiles& files) {
    for (const std::string& path : {files.stateObjectFile, files.localRootSignatureFile})
        if (!path.empty())
            resolved.stamps.push_back(stampOf(path));
    Expected<raytracing::ApplicationState> application = files.load();
    if (application) {
        for (const std::string& sentence : application->ignoredKeys)
            addIgnoredKey(resolved, files.stateObjectFile, sentence);
        resolved.settings.application = std::move(*application);
        return;
    }
    resolved.applicationProblem = messageOf(application.takeError());
    const bool isStateObject =
        !files.stateObjectFile.empty() && resolved.applicationProblem.starts_with(files.stateObjectFile + ':');
    resolved.addBadFile(isStateObject ? files.stateObjectFile : files.localRootSignatureFile,
                        resolved.applicationProblem);
}

void addScenario(Resolved& resolved, const std::string& path) {
    resolved.stamps.push_back(stampOf(path));
    std::vector<std::string> ignoredKeys;
    Expected<scenario::Scenario> loaded = scenario::loadScenario(path, &ignoredKeys);
    for (const std::string& sentence : ignoredKeys)
        addIgnoredKey(resolved, path, sentence);
    if (!loaded)
        return resolved.addBadFile(path, messageOf(loaded.takeError()));
    for (const std::string& sentence : loaded->application.ignoredKeys)
        addIgnoredKey(resolved, path, "state_object." + sentence);
    if (resolved.settings.application.empty())
        resolved.settings.application = loaded->application;
    else
        loaded->application = resolved.settings.application;
    if (const auto* draw = std::get_if<scenario::Draw>(&loaded->work))
        resolved.settings.views = draw->views;
    resolved.scenario = std::make_shared<const scenario::Scenario>(std::move(*loaded));
}

void addShaders(Resolved& resolved, const StoredFile& file, std::optional<size_t> embedded) {
    if (embedded && *embedded < file.shaders.size())
        return resolved.addShader(file.shaders[*embedded]);
    if (!file.error.empty())
        resolved.addBadFile(file.path, file.error);
    else if (embedded && !file.isRootSignature())
        resolved.addBadFile(
            file.path, text("{}: now holds only {}; open it again", file.path, counted(file.shaders.size(), "shader")));
    if (!embedded)
        for (const dxil::ShaderPtr& shader : file.shaders)
            resolved.addShader(shader);
}

void addRootSignature(pipeline::Settings& settings, const StoredFile& file) {
    if (file.rootSignatures.size() == 1)
        settings.rootSignatures.push_back({file.path, file.rootSignature, file.rootSignatureHash});
    else if (file.rootSignatures.size() > 1)
        settings.omissions.push_back({"It holds several root signatures, and none was used; save them with "
                                      "`dxlens extract` and name the right one.",
                                      {file.path}});
}

}  // namespace

void Resolved::addShader(dxil::ShaderPtr shader) {
    const auto place = std::ranges::upper_bound(shaders, shader->stage, dxil::runsBefore, &dxil::Shader::stage);
    shaders.insert(place, std::move(shader));
}

void Resolved::addBadFile(const std::string& path, std::string error) {
    badFiles.push_back({path, std::move(error)});
    settings.omissions.push_back({"This cannot be used, so the links and bindings of its pipeline were not "
                                  "checked, and the other shaders only each by itself.",
                                  {path}});
}

ShaderInFile Resolved::withFile(const dxil::ShaderPtr& shader) const {
    const auto holder =
        llvm::find_if(files, [&](const StoredFilePtr& file) { return llvm::is_contained(file->shaders, shader); });
    return {shader, holder == files.end() ? nullptr : *holder};
}

std::string Resolved::errors() const {
    std::string lines;
    for (const BadFile& file : badFiles)
        lines += (lines.empty() ? "" : "\n") + file.error;
    return lines;
}

Error Resolved::requireApplication() const {
    return applicationProblem.empty() ? Error::success() : failureFromText(applicationProblem);
}

Expected<std::vector<dxil::ShaderPtr>> Resolved::shaderOfEachFile() const {
    if (!badFiles.empty())
        return failureFromText(errors());
    std::vector<dxil::ShaderPtr> listed;
    for (const StoredFilePtr& file : files) {
        DXLENS_ASSIGN(listed.emplace_back(), file->onlyShader());
    }
    return listed;
}

bool Resolved::links(std::span<const dxil::ShaderPtr> present) const {
    return badFiles.empty() && pipeline::canBeLinked(present);
}

pipeline::Verdict Resolved::judge(std::span<const dxil::ShaderPtr> present, const pipeline::Settings& chosen) const {
    llvm::DenseMap<const dxil::Shader*, const pipeline::ShaderFacts*> shared;
    for (const StoredFilePtr& file : files)
        if (file->facts.size() <= present.size())  // else one shader of a cache would pay for all the others
            for (const pipeline::ShaderFacts& facts : file->facts)
                shared[&facts.shader()] = &facts;
    std::deque<pipeline::ShaderFacts> own;
    std::vector<const pipeline::ShaderFacts*> facts;
    for (const dxil::ShaderPtr& shader : present) {
        const pipeline::ShaderFacts* known = shared.lookup(shader.get());
        facts.push_back(known ? known : &own.emplace_back(shader));
    }
    return badFiles.empty() ? pipeline::judgePipeline(facts, chosen) : pipeline::judgeEachAlone(facts, chosen);
}

Resolved resolve(const Description& description, Store& store) {
    Resolved resolved{.settings = description.settings, .remarks = description.remarks};
    addApplication(resolved, description.applicationFiles);
    if (description.isScenario) {
        addScenario(resolved, description.files.front());
        if (!resolved.scenario)
            return resolved;
    }
    llvm::StringSet<> seen;
    for (const std::string& path : resolved.scenario ? resolved.scenario->shaders : description.files) {
        if (!seen.insert(absolutePath(path)).second)
            continue;
        const StoredFile& file = *resolved.files.emplace_back(store.file(path));
        resolved.stamps.push_back(file.stamp);
        if (resolved.scenario && file.isRootSignature()) {
            resolved.addBadFile(path,
                                text("{}: is a root signature, and a scenario lists only shaders; take it out", path));
            continue;
        }
        addShaders(resolved, file, description.embedded);
        addRootSignature(resolved.settings, file);
    }
    return resolved;
}

Resolved resolve(const Description& description) {
    Store store;
    return resolve(description, store);
}

bool fitTogether(std::span<const StoredFilePtr> files) {
    std::vector<const pipeline::ShaderFacts*> shaders;
    pipeline::Settings settings;
    for (const StoredFilePtr& file : files) {
        llvm::append_range(shaders, llvm::make_pointer_range(file->facts));
        addRootSignature(settings, *file);
    }
    return pipeline::fitTogether(std::move(shaders), settings.rootSignatures);
}

}  // namespace dxlens::project
