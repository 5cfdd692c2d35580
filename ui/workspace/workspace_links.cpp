// Putting pipelines together from shaders that are open.
#include "core/dxil/stages.h"
#include "core/project/manifest.h"
#include "core/project/names.h"
#include "core/signature/interface.h"
#include "core/support/files.h"
#include "core/support/paths.h"
#include "ui/workspace/workspace.h"

#include <algorithm>
#include <set>

namespace dxlens::ui {
namespace {

const Member* memberAtPath(const Pipeline& pipeline, const std::string& path) {
    const auto found = std::ranges::find(pipeline.members, path, &Member::path);
    return found == pipeline.members.end() ? nullptr : &*found;
}

bool hasPlaceFor(const Pipeline& pipeline, const Member* member) {
    return !member || member->stage == dxil::Stage::Library ||
           std::ranges::count(pipeline.members, member->stage, &Member::stage) == 0;
}

}  // namespace

void Workspace::addToActive(uint64_t id) {
    const Pipeline* other = find(id);
    edit([&](Pipeline& pipeline) {
        std::vector<std::string>& files = pipeline.recipe.files;
        const size_t before = files.size();
        if (!other || other == &pipeline)
            return;
        for (const std::string& file : other->recipe.files)
            if (!llvm::is_contained(files, file) && hasPlaceFor(pipeline, memberAtPath(*other, file)))
                files.push_back(file);
        if (files.size() == before)
            return toasts.push_back({.message = text("{} has all the stages of {} already, so nothing was added",
                                                     pipeline.recipe.name, other->recipe.name),
                                     .isWarning = true});
        pipeline.contents.reset();
    });
}

const std::vector<std::string>& Workspace::offeredFeeders() {
    const std::tuple key(listVersion_, place_.pipeline, place_.member);
    if (std::exchange(feeders_.key, key) == key)
        return feeders_.paths;
    const Pipeline* own = active();
    const bool canBeFed = own && own->recipe.holdsPlainFiles() && place_.member < own->members.size() &&
                          own->members[place_.member].signatures;
    std::set<std::string> paths;
    std::map<size_t, bool> verdicts;
    for (const Pipeline& pipeline : canBeFed ? std::span<const Pipeline>(pipelines_) : std::span<const Pipeline>()) {
        for (const Member& member : pipeline.members) {
            if (!member.signatures || !pipeline.recipe.holdsPlainFiles() ||
                !llvm::is_contained(pipeline.recipe.files, member.path))
                continue;
            const auto [verdict, isNew] = verdicts.try_emplace(member.outputsHash);
            if (isNew)
                verdict->second = signature::linksCleanly(*member.signatures, *own->members[place_.member].signatures);
            if (verdict->second && !memberAtPath(*own, member.path))
                paths.insert(member.path);
        }
    }
    feeders_.paths.assign(paths.begin(), paths.end());
    return feeders_.paths;
}

void Workspace::feedWith(const std::string& path) {
    const Pipeline* own = active();
    if (!own || place_.member >= own->members.size())
        return;
    if (place_.member == 0) {
        // The new stage comes first, and is the next that may want one before it.
        return edit([&](Pipeline& pipeline) {
            pipeline.recipe.files.push_back(path);
            pipeline.contents.reset();
        });
    }
    const Member& consumer = own->members[place_.member];
    Recipe recipe = {{text("{} + {}", project::pipelineNameOf(path), project::pipelineNameOf(consumer.path)), {path}}};
    for (const std::string& file : own->recipe.files)
        if (const Member* member = memberAtPath(*own, file);
            !member || !dxil::runsBefore(member->stage, consumer.stage))
            recipe.files.push_back(file);
    openRecipes({std::move(recipe)}, {0, 0, 0, place_.view});
}

Expected<std::string> Workspace::saveManifest(const std::string& path) const {
    std::set<std::string_view> uses;
    for (const Pipeline& pipeline : pipelines_)
        if (pipeline.recipe.files.size() > 1)
            uses.insert(pipeline.recipe.files.begin(), pipeline.recipe.files.end());
    std::vector<project::Description> descriptions;
    std::vector<std::string> leftOut;
    for (const Pipeline& pipeline : pipelines_) {
        const Recipe& recipe = pipeline.recipe;
        // A shared stage that is open by itself is no pipeline, unless a manifest said so.
        const bool isOnlyPart =
            recipe.files.size() == 1 && recipe.manifest.empty() && uses.contains(recipe.files.front());
        if (!recipe.holdsPlainFiles())
            leftOut.push_back(recipe.name);
        else if (!isOnlyPart && !recipe.isForLesson)
            descriptions.push_back(recipe);
    }
    if (descriptions.empty())
        return failure("{}: was not saved, as a manifest lists compiled files, and none is open", path);
    DXLENS_TRY(writeFile(path, asBytes(project::writeManifest(descriptions, folderOf(path)))));
    return text("Saved {} in {}{}", counted(descriptions.size(), "pipeline"), path,
                leftOut.empty() ? ""
                                : text(", without {}: a manifest lists only whole compiled files",
                                       pipeline::listedBriefly(leftOut, 4)));
}

}  // namespace dxlens::ui
