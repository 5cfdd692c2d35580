#include "core/project/manifest.h"
#include "core/support/json.h"
#include "core/support/paths.h"

#include <nlohmann/json.hpp>

namespace dxlens::project {
namespace {

Json inputElementJson(const signature::InputElement& element) {
    Json json = {
        {"semantic", element.semantic}, {"index", element.index}, {"format", element.format}, {"slot", element.slot}};
    if (element.offset)
        json["offset"] = *element.offset;
    if (element.isPerInstance)
        json["per_instance"] = true;
    if (element.stepRate != 0)
        json["step_rate"] = element.stepRate;
    return json;
}

void addFixedState(Json& json, const pipeline::FixedState& state) {
    if (state.topology)
        json["topology"] = pipeline::kTopologyNames[static_cast<size_t>(*state.topology)];
    if (state.renderTargets)
        json["render_targets"] = *state.renderTargets;
    if (state.depthFormat)
        json["depth_format"] = *state.depthFormat;
    if (!state.blendedTargets.empty())
        json["blended_targets"] = state.blendedTargets;
    if (state.usesDualSource)
        json["dual_source"] = true;
    if (state.shaderModel)
        json["shader_model"] = text("{}.{}", state.shaderModel->major, state.shaderModel->minor);
    if (state.isComplete)
        json["complete"] = true;
}

void addSettings(Json& json, const pipeline::Settings& settings) {
    if (settings.inputLayout) {
        json["input_layout"] = Json::array();
        for (const signature::InputElement& element : *settings.inputLayout)
            json["input_layout"].push_back(inputElementJson(element));
    }
    addFixedState(json, settings.state);
    if (settings.views > 1)
        json["views"] = settings.views;
    if (settings.rasterizedStream)
        json["rasterized_stream"] = *settings.rasterizedStream;
    // Those about files are found again when the manifest is read.
    for (const pipeline::Unchecked& omission : settings.omissions)
        if (omission.files.empty())
            json["unchecked"].push_back(omission.reason);
    if (!settings.silencedRules.empty())
        json["silence"] = settings.silencedRules;
}

}  // namespace

std::string writeManifest(std::span<const Description> pipelines, const std::string& folder) {
    const std::string home = absolutePath(folder.empty() ? "." : folder);
    // The system follows a link before it goes up, so a way up must start where the folder really is.
    const auto stored = [&](const std::string& path) {
        const std::string plain = pathToStore(home, absolutePath(path));
        return plain.starts_with("../") ? pathToStore(resolvedPath(home), resolvedPath(path)) : plain;
    };
    Json list = Json::array();
    for (const Description& description : pipelines) {
        Json json = Json::object();
        if (!description.name.empty())
            json["name"] = description.name;
        // A root signature is known by its content, so it may stand among the shaders.
        for (const std::string& file : description.files)
            json["shaders"].push_back(stored(file));
        if (const std::string& file = description.applicationFiles.stateObjectFile; !file.empty())
            json["state_object"] = stored(file);
        if (const std::string& file = description.applicationFiles.localRootSignatureFile; !file.empty())
            json["local_root_signature"] = stored(file);
        addSettings(json, description.settings);
        list.push_back(std::move(json));
    }
    return toIndented({{"version", 1}, {"pipelines", std::move(list)}});
}

}  // namespace dxlens::project
