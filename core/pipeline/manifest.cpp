#include "core/pipeline/manifest.h"

#include "core/pipeline/rules.h"
#include "core/support/files.h"
#include "core/support/json_object.h"
#include "core/viewid/storage.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>
#include <map>

namespace dxlens::pipeline {
namespace {

using InputLayout = std::vector<signature::InputElement>;

InputLayout readInputLayout(JsonObject& owner, std::string_view key) {
    InputLayout layout;
    owner.objects(key, [&](JsonObject& item) {
        signature::InputElement& element = layout.emplace_back();
        element.semantic = item.string("semantic", JsonObject::kRequired);
        element.index = item.number("index");
        element.format = item.string("format", JsonObject::kRequired);
        element.slot = item.number("slot");
        if (item.has("offset"))
            element.offset = item.number("offset");
        element.isPerInstance = item.flag("per_instance");
        element.stepRate = item.number("step_rate");
    });
    return layout;
}

std::vector<std::string> readSilencedRules(JsonObject& owner) {
    std::vector<std::string> names = owner.strings("silence");
    for (const std::string& name : names)
        if (Error error = requireRule(name))
            owner.fail("silence", "is wrong: " + messageOf(std::move(error)));
    return names;
}

class ManifestReader {
public:
    explicit ManifestReader(std::string folder) : folder_(std::move(folder)) {}

    std::vector<PipelineFiles> read(JsonObject& file) {
        if (const uint32_t version = file.number("version", JsonObject::kRequired); version != kManifestVersion)
            file.fail("version",
                      text("is {}, but this dxlens reads manifests of version {}", version, kManifestVersion));
        silenced_ = readSilencedRules(file);
        file.object("input_layouts", [&](JsonObject& layouts) {
            for (const std::string& name : layouts.keys())
                layouts_[name] = readInputLayout(layouts, name);
        });
        std::vector<PipelineFiles> pipelines;
        file.objects(
            "pipelines", [&](JsonObject& item) { pipelines.push_back(readPipeline(item, pipelines.size())); },
            JsonObject::kRequired);
        return pipelines;
    }

private:
    /// One manifest serves every system, so either kind of slash separates folders.
    std::string resolve(const std::string& path) const {
        if (path.empty())
            return {};
        llvm::SmallString<256> resolved(llvm::sys::path::convert_to_slash(path, llvm::sys::path::Style::windows));
        if (llvm::sys::path::is_relative(resolved) && !folder_.empty())
            resolved = folder_ + '/' + resolved.str().str();
        llvm::sys::path::remove_dots(resolved);
        return resolved.str().str();
    }

    std::optional<InputLayout> layoutOf(JsonObject& item) const {
        constexpr std::string_view kKey = "input_layout";
        if (!item.hasString(kKey))
            return item.has(kKey) ? std::optional(readInputLayout(item, kKey)) : std::nullopt;
        if (const auto named = layouts_.find(item.string(kKey)); named != layouts_.end())
            return named->second;
        item.fail(kKey, text("names '{}', which input_layouts does not have", item.string(kKey)));
        return std::nullopt;
    }

    PipelineFiles readPipeline(JsonObject& item, size_t position) const {
        PipelineFiles pipeline;
        pipeline.name = item.has("name") ? item.string("name") : text("pipelines[{}]", position);
        for (const std::string& path : item.strings("shaders", JsonObject::kRequired))
            pipeline.paths.push_back(resolve(path));
        if (pipeline.paths.empty() || llvm::is_contained(pipeline.paths, ""))
            item.fail("shaders", "must name one or more files");
        if (const std::string path = resolve(item.string("root_signature")); !path.empty())
            pipeline.paths.push_back(path);
        pipeline.stateObjectFile = resolve(item.string("state_object"));
        pipeline.localRootSignatureFile = resolve(item.string("local_root_signature"));

        Settings& settings = pipeline.settings;
        settings.inputLayout = layoutOf(item);
        settings.views = item.number("views", JsonObject::kOptional, 0, viewid::kMaxViews);
        if (item.has("rasterized_stream"))
            settings.rasterizedStream =
                item.number("rasterized_stream", JsonObject::kOptional, 0, dxil::kMaxStreams - 1);
        settings.silencedRules = readSilencedRules(item);
        llvm::append_range(settings.silencedRules, silenced_);
        return pipeline;
    }

    std::string folder_;
    std::vector<std::string> silenced_;
    std::map<std::string, InputLayout> layouts_;
};

}  // namespace

Expected<std::vector<PipelineFiles>> readManifest(const std::string& path) {
    DXLENS_ASSIGN(const std::string json, readTextFile(path));
    return within(path, parseManifest(json, llvm::sys::path::parent_path(path).str()));
}

Expected<std::vector<PipelineFiles>> parseManifest(std::string_view json, const std::string& folder) {
    std::vector<PipelineFiles> pipelines;
    DXLENS_TRY(
        JsonObject::readDocument(json, [&](JsonObject& file) { pipelines = ManifestReader(folder).read(file); }));
    return pipelines;
}

}  // namespace dxlens::pipeline
