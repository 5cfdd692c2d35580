#include "core/project/manifest.h"

#include "core/pipeline/rules.h"
#include "core/support/files.h"
#include "core/support/json_field.h"
#include "core/support/paths.h"
#include "core/viewid/storage.h"

#include <llvm/ADT/STLExtras.h>
#include <map>

namespace dxlens::project {
namespace {

using InputLayout = std::vector<signature::InputElement>;

InputLayout readInputLayout(const JsonField& list) {
    InputLayout layout;
    for (const JsonField& item : list.items()) {
        signature::InputElement& element = layout.emplace_back();
        element.semantic = item["semantic"].string();
        element.index = item["index"].integerOr(0);
        element.format = item["format"].string();
        element.slot = item["slot"].integerOr(0);
        if (item["offset"])
            element.offset = item["offset"].integer();
        element.isPerInstance = item["per_instance"].flag(false);
        element.stepRate = item["step_rate"].integerOr(0);
    }
    return layout;
}

std::vector<std::string> readSilencedRules(const JsonField& list) {
    std::vector<std::string> names = list.strings();
    for (const std::string& name : names)
        if (Error error = pipeline::requireRule(name))
            list.fail("is wrong: " + messageOf(std::move(error)));
    return names;
}

std::optional<dxil::Version> readShaderModel(const JsonField& field) {
    if (!field)
        return std::nullopt;
    const std::string spelling = field.isText() ? field.string() : "";
    const llvm::StringRef whole = spelling;
    const auto [major, minor] = whole.split(whole.contains('_') ? '_' : '.');
    dxil::Version model;
    field.require(!major.getAsInteger(10, model.major) && !minor.getAsInteger(10, model.minor),
                  R"(a text such as "6.6")");
    return model;
}

pipeline::FixedState readFixedState(const JsonField& item) {
    pipeline::FixedState state = {.usesDualSource = item["dual_source"].flag(false),
                                  .shaderModel = readShaderModel(item["shader_model"]),
                                  .isComplete = item["complete"].flag(false)};
    if (const JsonField topology = item["topology"])
        state.topology = topology.choice<pipeline::Topology>(pipeline::kTopologyNames);
    if (const JsonField targets = item["render_targets"])
        state.renderTargets = targets.strings();
    if (const JsonField depth = item["depth_format"])
        state.depthFormat = depth.string();
    for (const JsonField& target : item["blended_targets"].items())
        state.blendedTargets.push_back(target.integer());
    return state;
}

class ManifestReader {
public:
    explicit ManifestReader(std::string folder) : folder_(std::move(folder)) {}

    std::vector<Description> read(const JsonField& file) {
        silenced_ = readSilencedRules(file["silence"]);
        for (const auto& [name, layout] : file["input_layouts"].members())
            if (name != "comment")
                layouts_[name] = readInputLayout(layout);
        std::vector<Description> pipelines;
        for (const JsonField& item : file["pipelines"].requiredList().items())
            pipelines.push_back(readPipeline(item, pipelines.size()));
        return pipelines;
    }

private:
    std::optional<InputLayout> layoutOf(const JsonField& field) const {
        if (!field.isText())
            return field ? std::optional(readInputLayout(field)) : std::nullopt;
        if (const auto named = layouts_.find(field.string()); named != layouts_.end())
            return named->second;
        field.fail(text("names '{}', which input_layouts does not have", field.string()));
        return std::nullopt;
    }

    Description readPipeline(const JsonField& item, size_t position) const {
        Description description{.name = item["name"].stringOr(text("pipelines[{}]", position))};
        for (const JsonField& shader : item["shaders"].requiredList().items())
            description.files.push_back(shader.path(folder_));
        if (description.files.empty() || llvm::is_contained(description.files, ""))
            item["shaders"].fail("must name one or more files");
        if (const std::string path = item["root_signature"].path(folder_); !path.empty())
            description.files.push_back(path);
        description.applicationFiles.stateObjectFile = item["state_object"].path(folder_);
        description.applicationFiles.localRootSignatureFile = item["local_root_signature"].path(folder_);

        pipeline::Settings& settings = description.settings;
        settings.inputLayout = layoutOf(item["input_layout"]);
        settings.state = readFixedState(item);
        for (std::string& sentence : item["unchecked"].strings())
            settings.omissions.push_back({std::move(sentence)});
        settings.views = item["views"].integerOr(0, 0, viewid::kMaxViews);
        if (const JsonField stream = item["rasterized_stream"])
            settings.rasterizedStream = stream.integer(0, dxil::kMaxStreams - 1);
        settings.silencedRules = readSilencedRules(item["silence"]);
        llvm::append_range(settings.silencedRules, silenced_);
        return description;
    }

    std::string folder_;
    std::vector<std::string> silenced_;
    std::map<std::string, InputLayout> layouts_;
};

/// A key inside a pipeline may have been meant to say something about that one, and any other about all.
void noteIgnoredKey(std::vector<Description>& pipelines, const IgnoredKey& key, const std::string& path) {
    pipeline::Unchecked omission = {key.sentence + '.'};
    if (!path.empty())
        omission.files.insert(path);
    std::span<Description> affected = pipelines;
    size_t position = 0;
    if (llvm::StringRef place = key.place;
        place.consume_front("pipelines[") && !place.consumeInteger(10, position) && position < pipelines.size())
        affected = affected.subspan(position, 1);
    for (Description& description : affected) {
        description.settings.omissions.push_back(omission);
        description.remarks.push_back(text("{}: {}", path, key.sentence));
    }
}

Expected<std::vector<Description>> parseManifestAt(std::string_view json, const std::string& folder,
                                                   const std::string& path) {
    constexpr JsonFormat kFormat = {.name = "a manifest", .limits = {.unrepeatedKey = "pipelines"}};
    std::vector<Description> pipelines;
    const auto read = [&](const JsonField& file) { pipelines = ManifestReader(folder).read(file); };
    DXLENS_ASSIGN(const std::vector<IgnoredKey> ignored, JsonField::readDocument(json, kFormat, read));
    for (const IgnoredKey& key : ignored)
        noteIgnoredKey(pipelines, key, path);
    return pipelines;
}

}  // namespace

Expected<std::vector<Description>> readManifest(const std::string& path) {
    DXLENS_ASSIGN(const std::string json, readTextFile(path));
    return within(path, parseManifestAt(json, folderOf(path), path));
}

Expected<std::vector<Description>> parseManifest(std::string_view json, const std::string& folder) {
    return parseManifestAt(json, folder, "");
}

}  // namespace dxlens::project
