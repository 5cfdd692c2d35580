#include "core/raytracing/application_state.h"

#include "core/rootsig/text.h"
#include "core/support/files.h"
#include "core/support/json_field.h"
#include "core/support/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::raytracing {
namespace {

constexpr JsonFormat kStateObjectFormat = {"a state object"};

/// The flag catches a global root signature that was given as a local one, or the reverse.
Expected<rootsig::RootSignature> loadAs(const std::string& path, bool isLocal) {
    DXLENS_ASSIGN(rootsig::RootSignature signature,
                  rootsig::loadRootSignature(path, isLocal ? uint32_t{rootsig::kLocalRootSignature} : 0));
    if (signature.isLocal() == isLocal)
        return signature;
    return failure("{}: this is a {} root signature; a local one, and no other, has RootFlags(LOCAL_ROOT_SIGNATURE)",
                   path, isLocal ? "global" : "local");
}

Expected<rootsig::RootSignature> rootSignatureIn(const JsonField& item, const std::string& folder, bool isLocal) {
    if (static_cast<bool>(item["text"]) == static_cast<bool>(item["file"]))
        return failure(R"(give either "text" or "file")");
    if (item["text"])
        return rootsig::parseRootSignature(item["text"].string());
    return loadAs(item["file"].path(folder), isLocal);
}

void readRootSignature(const JsonField& item, const std::string& folder, bool isLocal,
                       std::vector<Subobject>& subobjects) {
    const std::string name = item["name"].string();
    const JsonField exports = item["exports"];
    Expected<rootsig::RootSignature> signature = rootSignatureIn(item, folder, isLocal);
    if (!signature)
        return item.fail("is unusable: " + messageOf(signature.takeError()));
    subobjects.push_back(rootSignatureSubobject(name, std::move(*signature), isLocal));
    if (exports)
        subobjects.push_back(associationSubobject(name, exports.strings()));
}

Subobject readHitGroup(const JsonField& item) {
    Subobject group{.kind = SubobjectKind::HitGroup, .name = item["name"].string()};
    group.hitGroup = {false, item["any_hit"].stringOr(""), item["closest_hit"].stringOr(""),
                      item["intersection"].stringOr("")};
    const std::string type = item["type"].stringOr("");
    if (!type.empty() && type != "triangles" && type != "procedural")
        item["type"].fail(R"(must be "triangles" or "procedural")");
    group.hitGroup.isProcedural = type.empty() ? !group.hitGroup.intersection.empty() : type == "procedural";
    return group;
}

std::vector<Subobject> readScope(const JsonField& scope, const std::string& folder) {
    std::vector<Subobject> subobjects;
    for (const JsonField& item : scope["global_root_signatures"].items())
        readRootSignature(item, folder, false, subobjects);
    for (const JsonField& item : scope["local_root_signatures"].items())
        readRootSignature(item, folder, true, subobjects);
    for (const JsonField& item : scope["hit_groups"].items())
        subobjects.push_back(readHitGroup(item));
    for (const JsonField& item : scope["associations"].items()) {
        const std::string associated = item["subobject"].string();
        subobjects.push_back(associationSubobject(associated, item["exports"].requiredList().strings()));
    }
    if (const JsonField item = scope["shader_config"]) {
        subobjects.push_back({.kind = SubobjectKind::ShaderConfig,
                              .name = "shader_config",
                              .maxPayloadBytes = item["max_payload_bytes"].integer(),
                              .maxAttributeBytes = item["max_attribute_bytes"].integer()});
    }
    if (const JsonField item = scope["pipeline_config"]) {
        const uint32_t flags = item["flags"].integerOr(0);
        subobjects.push_back({.kind = flags == 0 ? SubobjectKind::PipelineConfig : SubobjectKind::PipelineConfig1,
                              .name = "pipeline_config",
                              .flags = flags,
                              .maxRecursionDepth = item["max_recursion_depth"].integer()});
    }
    if (const JsonField item = scope["state_object_config"])
        subobjects.push_back({.name = "state_object_config", .flags = item["flags"].integerOr(0)});
    return subobjects;
}

LibraryExports readLibrary(const JsonField& item, const std::string& folder) {
    LibraryExports library = {.file = item["file"].string(), .path = item["file"].path(folder)};
    for (const JsonField& listed : item["exports"].items())
        library.items.push_back(listed.isText()
                                    ? LibraryExports::Item{listed.string()}
                                    : LibraryExports::Item{listed["name"].string(), listed["from"].stringOr("")});
    return library;
}

Json libraryJson(const LibraryExports& library) {
    Json json = {{"file", library.file}};
    for (const auto& [name, from] : library.items)
        json["exports"] += from.empty() ? Json{{"name", name}} : Json{{"name", name}, {"from", from}};
    return json;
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
    const auto read = [&](const JsonField& file) {
        state.subobjects = readScope(file, folder);
        for (const JsonField& item : file["libraries"].items())
            state.libraries.push_back(readLibrary(item, folder));
        for (const JsonField& item : file["collections"].items())
            state.collections.push_back(
                {item["name"].string(), item["libraries"].requiredList().strings(), readScope(item, folder)});
    };
    DXLENS_ASSIGN(const std::vector<IgnoredKey> ignored, JsonField::readDocument(json, kStateObjectFormat, read));
    for (const IgnoredKey& key : ignored)
        state.ignoredKeys.push_back(key.sentence);
    return state;
}

std::string writeApplicationState(const ApplicationState& state) {
    Json document = {{"version", kStateObjectFormat.version}};
    for (const LibraryExports& library : state.libraries)
        document["libraries"] += libraryJson(library);
    writeScope(document, state.subobjects);
    for (const Collection& collection : state.collections) {
        Json json = {{"name", collection.name}, {"libraries", collection.libraries}};
        writeScope(json, collection.subobjects);
        document["collections"] += json;
    }
    return toIndented(document);
}

Expected<ApplicationState> loadApplicationState(const std::string& stateObjectFile,
                                                const std::string& localRootSignatureFile) {
    ApplicationState state;
    if (!stateObjectFile.empty()) {
        DXLENS_ASSIGN(const std::string json, readTextFile(stateObjectFile));
        DXLENS_ASSIGN(state, within(stateObjectFile, parseApplicationState(json, folderOf(stateObjectFile))));
    }
    if (!localRootSignatureFile.empty()) {
        DXLENS_ASSIGN(rootsig::RootSignature signature, loadAs(localRootSignatureFile, true));
        state.subobjects.push_back(
            rootSignatureSubobject(fileName(localRootSignatureFile), std::move(signature), true));
    }
    return state;
}

}  // namespace dxlens::raytracing
