#include "core/raytracing/application_state.h"

#include "core/rootsig/text.h"
#include "core/support/files.h"
#include "core/support/json_object.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace dxlens::raytracing {
namespace {

using Json = nlohmann::ordered_json;

constexpr uint32_t kFileVersion = 1;
constexpr JsonObject::Need kRequired = JsonObject::kRequired;

/// The flag catches a global root signature that was given as a local one, or the reverse.
Expected<rootsig::RootSignature> loadAs(const std::string& path, bool isLocal) {
    DXLENS_ASSIGN(rootsig::RootSignature signature,
                  rootsig::loadRootSignature(path, isLocal ? uint32_t{rootsig::kLocalRootSignature} : 0));
    if (signature.isLocal() == isLocal)
        return signature;
    return failure("{}: this is a {} root signature; a local one, and no other, has RootFlags(LOCAL_ROOT_SIGNATURE)",
                   path, isLocal ? "global" : "local");
}

Expected<rootsig::RootSignature> rootSignatureIn(JsonObject& item, const std::string& folder, bool isLocal) {
    if (item.has("text") == item.has("file"))
        return failure(R"(give either "text" or "file")");
    if (item.has("text"))
        return rootsig::parseRootSignature(item.string("text"));
    llvm::SmallString<256> path(item.string("file"));
    if (llvm::sys::path::is_relative(path) && !folder.empty())
        path = folder + "/" + std::string(path);
    return loadAs(std::string(path), isLocal);
}

void readRootSignature(JsonObject& item, const std::string& folder, bool isLocal, std::vector<Subobject>& subobjects) {
    const std::string name = item.string("name", kRequired);
    Expected<rootsig::RootSignature> signature = rootSignatureIn(item, folder, isLocal);
    if (!signature)
        return item.fail({}, "is unusable: " + messageOf(signature.takeError()));
    subobjects.push_back(rootSignatureSubobject(name, std::move(*signature), isLocal));
    if (item.has("exports"))
        subobjects.push_back(associationSubobject(name, item.strings("exports")));
}

Subobject readHitGroup(JsonObject& item) {
    Subobject group{.kind = SubobjectKind::HitGroup, .name = item.string("name", kRequired)};
    group.hitGroup = {false, item.string("any_hit"), item.string("closest_hit"), item.string("intersection")};
    const std::string type = item.string("type");
    if (!type.empty() && type != "triangles" && type != "procedural")
        item.fail("type", R"(must be "triangles" or "procedural")");
    group.hitGroup.isProcedural = type.empty() ? !group.hitGroup.intersection.empty() : type == "procedural";
    return group;
}

std::vector<Subobject> readScope(JsonObject& scope, const std::string& folder) {
    std::vector<Subobject> subobjects;
    scope.objects("global_root_signatures",
                  [&](JsonObject& item) { readRootSignature(item, folder, false, subobjects); });
    scope.objects("local_root_signatures",
                  [&](JsonObject& item) { readRootSignature(item, folder, true, subobjects); });
    scope.objects("hit_groups", [&](JsonObject& item) { subobjects.push_back(readHitGroup(item)); });
    scope.objects("associations", [&](JsonObject& item) {
        const std::string associated = item.string("subobject", kRequired);
        subobjects.push_back(associationSubobject(associated, item.strings("exports", kRequired)));
    });
    scope.object("shader_config", [&](JsonObject& item) {
        subobjects.push_back({.kind = SubobjectKind::ShaderConfig,
                              .name = "shader_config",
                              .maxPayloadBytes = item.number("max_payload_bytes", kRequired),
                              .maxAttributeBytes = item.number("max_attribute_bytes", kRequired)});
    });
    scope.object("pipeline_config", [&](JsonObject& item) {
        const uint32_t flags = item.number("flags");
        subobjects.push_back({.kind = flags == 0 ? SubobjectKind::PipelineConfig : SubobjectKind::PipelineConfig1,
                              .name = "pipeline_config",
                              .flags = flags,
                              .maxRecursionDepth = item.number("max_recursion_depth", kRequired)});
    });
    scope.object("state_object_config", [&](JsonObject& item) {
        subobjects.push_back({.name = "state_object_config", .flags = item.number("flags")});
    });
    return subobjects;
}

Json hitGroupJson(const Subobject& subobject) {
    const HitGroup& group = subobject.hitGroup;
    Json json = {{"name", subobject.name}, {"type", group.isProcedural ? "procedural" : "triangles"}};
    for (const auto& [key, name] : {std::pair("closest_hit", group.closestHit), std::pair("any_hit", group.anyHit),
                                    std::pair("intersection", group.intersection)})
        if (!name.empty())
            json[key] = name;
    return json;
}

Json rootSignatureJson(const Subobject& subobject) {
    return {{"name", subobject.name}, {"text", rootSignatureLine(subobject)}};
}

void writeScope(Json& json, std::span<const Subobject> subobjects) {
    for (const Subobject& item : subobjects) {
        switch (item.kind) {
        case SubobjectKind::GlobalRootSignature: json["global_root_signatures"] += rootSignatureJson(item); break;
        case SubobjectKind::LocalRootSignature: json["local_root_signatures"] += rootSignatureJson(item); break;
        case SubobjectKind::HitGroup: json["hit_groups"] += hitGroupJson(item); break;
        case SubobjectKind::Association:
            json["associations"] += Json{{"subobject", item.associated}, {"exports", item.exports}};
            break;
        case SubobjectKind::ShaderConfig:
            json["shader_config"] = {{"max_payload_bytes", item.maxPayloadBytes},
                                     {"max_attribute_bytes", item.maxAttributeBytes}};
            break;
        case SubobjectKind::PipelineConfig:
        case SubobjectKind::PipelineConfig1:
            json["pipeline_config"] = {{"max_recursion_depth", item.maxRecursionDepth}, {"flags", item.flags}};
            break;
        case SubobjectKind::StateObjectConfig: json["state_object_config"] = {{"flags", item.flags}}; break;
        }
    }
}

}  // namespace

Subobject rootSignatureSubobject(std::string name, rootsig::RootSignature signature, bool isLocal) {
    if (isLocal)
        signature.flags |= rootsig::kLocalRootSignature;
    return {.kind = isLocal ? SubobjectKind::LocalRootSignature : SubobjectKind::GlobalRootSignature,
            .name = std::move(name),
            .rootSignature = std::move(signature)};
}

Subobject associationSubobject(const std::string& associated, std::vector<std::string> exports) {
    return {.kind = SubobjectKind::Association,
            .name = associated + "Association",
            .associated = associated,
            .exports = std::move(exports)};
}

std::vector<std::string> splitNames(std::string_view list) {
    llvm::SmallVector<llvm::StringRef> names;
    llvm::SplitString(list, names, ",; \t\r\n");
    return {names.begin(), names.end()};
}

Expected<ApplicationState> parseApplicationState(std::string_view json, const std::string& folder) {
    ApplicationState state;
    DXLENS_TRY(JsonObject::readDocument(json, [&](JsonObject& file) {
        if (const uint32_t version = file.number("version", kRequired); version != kFileVersion)
            file.fail("version",
                      text("is {}, but this dxlens reads state-object files of version {}", version, kFileVersion));
        state.subobjects = readScope(file, folder);
        file.objects("collections", [&](JsonObject& item) {
            state.collections.push_back(
                {item.string("name", kRequired), item.strings("libraries", kRequired), readScope(item, folder)});
        });
    }));
    return state;
}

std::string writeApplicationState(const ApplicationState& state) {
    Json document = {{"version", kFileVersion}};
    writeScope(document, state.subobjects);
    for (const Collection& collection : state.collections) {
        Json json = {{"name", collection.name}, {"libraries", collection.libraries}};
        writeScope(json, collection.subobjects);
        document["collections"] += json;
    }
    return document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Expected<ApplicationState> loadApplicationState(const std::string& stateObjectFile,
                                                const std::string& localRootSignatureFile) {
    ApplicationState state;
    if (!stateObjectFile.empty()) {
        DXLENS_ASSIGN(const std::string json, readTextFile(stateObjectFile));
        const std::string folder = llvm::sys::path::parent_path(stateObjectFile).str();
        DXLENS_ASSIGN(state, within(stateObjectFile, parseApplicationState(json, folder)));
    }
    if (!localRootSignatureFile.empty()) {
        DXLENS_ASSIGN(rootsig::RootSignature signature, loadAs(localRootSignatureFile, true));
        state.subobjects.push_back(
            rootSignatureSubobject(fileName(localRootSignatureFile), std::move(signature), true));
    }
    return state;
}

}  // namespace dxlens::raytracing
