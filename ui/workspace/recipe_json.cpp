#include "ui/workspace/recipe_json.h"

#include "core/project/manifest.h"
#include "core/project/names.h"
#include "core/support/json_values.h"
#include "core/support/paths.h"
#include "ui/workspace/listing.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace dxlens::ui {
namespace {

/// Applies `convert` to each path that the recipe has.
Recipe withPaths(Recipe recipe, const std::function<std::string(const std::string&)>& convert) {
    for (std::string& file : recipe.files)
        file = convert(file);
    for (std::string* path : {&recipe.baseline, &recipe.manifest, &recipe.applicationFiles.localRootSignatureFile,
                              &recipe.applicationFiles.stateObjectFile})
        if (!path->empty())
            *path = convert(*path);
    return recipe;
}

}  // namespace

size_t positionIn(const JsonField& field) {
    return static_cast<size_t>(std::clamp<double>(field.realOr(0), 0, UINT32_MAX));
}

Json toJson(const std::vector<hlsl::Target>& targets) {
    Json list = Json::array();
    for (const hlsl::Target& target : targets)
        list.push_back({{"profile", target.profile}, {"entry", target.entry}, {"flags", target.flags}});
    return list;
}

std::vector<hlsl::Target> targetsOf(const JsonField& list) {
    std::vector<hlsl::Target> targets;
    for (const JsonField& item : list.items())
        targets.push_back({item["profile"].stringOr(""), item["entry"].stringOr(""), item["flags"].stringOr("")});
    return targets;
}

std::vector<hlsl::Target> withHarmlessFlags(std::vector<hlsl::Target> targets) {
    for (hlsl::Target& target : targets)
        target.flags = hlsl::harmlessFlags(target.flags);
    return targets;
}

Json toJson(const Recipe& open, const std::string& folder) {
    const Recipe recipe =
        withPaths(open, [&](const std::string& file) { return pathToStore(folder, absolutePath(file)); });
    Json json = {{"name", recipe.name}, {"files", recipe.files}};
    if (recipe.embedded)
        json["embedded"] = *recipe.embedded;
    addUnlessEmpty(json, "targets", toJson(recipe.targets));
    addUnlessEmpty(json, "patches", recipe.passes);
    addUnlessEmpty(json, "local_root_signature", recipe.applicationFiles.localRootSignatureFile);
    addUnlessEmpty(json, "state_object", recipe.applicationFiles.stateObjectFile);
    addUnlessEmpty(json, "baseline", recipe.baseline);
    addUnlessEmpty(json, "manifest", recipe.manifest);
    // A manifest gives its own again.
    for (const pipeline::Unchecked& omission :
         recipe.manifest.empty() ? std::span(recipe.settings.omissions) : std::span<const pipeline::Unchecked>())
        json["unchecked"].push_back(omission.sentence());
    return json;
}

Recipe readRecipe(const JsonField& item, const std::string& folder) {
    Recipe recipe = recipeOf(item["name"].stringOr(""), item["files"].requiredList().strings());
    if (item["embedded"])
        recipe.embedded = positionIn(item["embedded"]);
    recipe.applicationFiles = {item["local_root_signature"].stringOr(""), item["state_object"].stringOr("")};
    // A workspace may come from someone else, so its flags get the same care as those in a source's comments.
    recipe.targets = withHarmlessFlags(targetsOf(item["targets"]));
    recipe.passes = item["patches"].strings();
    recipe.baseline = item["baseline"].stringOr("");
    recipe.manifest = item["manifest"].stringOr("");
    for (std::string& sentence : item["unchecked"].strings())
        recipe.settings.omissions.push_back({std::move(sentence)});
    return withPaths(std::move(recipe),
                     [&](const std::string& stored) { return absolutePath(pathFrom(folder, stored)); });
}

void addListedSettings(std::vector<Recipe>& recipes) {
    std::map<std::string, std::multimap<std::string, project::Description>> manifests;
    for (Recipe& recipe : recipes) {
        if (recipe.manifest.empty())
            continue;
        const auto [manifest, isNew] = manifests.try_emplace(recipe.manifest);
        if (isNew)
            for (const project::Description& item : llvm::expectedToOptional(project::readManifest(recipe.manifest))
                                                        .value_or(std::vector<project::Description>()))
                manifest->second.emplace(item.name.empty() ? project::pipelineNameOf(item.files.front()) : item.name,
                                         item);
        // Names may repeat; then the files tell.
        const auto [first, last] = manifest->second.equal_range(recipe.name);
        const auto alike = std::find_if(first, last, [&](const auto& listed) {
            return std::ranges::equal(listed.second.files, recipe.files, {}, absolutePath, absolutePath);
        });
        if (first != last)
            recipe.settings = (alike == last ? first : alike)->second.settings;
        else
            recipe.settings.omissions.push_back({"This manifest cannot be read, or no longer lists the pipeline, so "
                                                 "its input layout, views and silenced rules were not used.",
                                                 {recipe.manifest}});
    }
}

}  // namespace dxlens::ui
