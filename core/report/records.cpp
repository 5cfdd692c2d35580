#include "core/report/records.h"

#include "core/container/root_signature_text.h"
#include "core/raytracing/explain_records.h"
#include "core/report/plain_text.h"
#include "core/report/sections.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

using container::RootParameter;
using container::RootSignature;
using raytracing::BoundBy;
using raytracing::Export;
using raytracing::Feed;
using raytracing::Record;
using raytracing::Role;
using raytracing::StateObject;

Expected<StateObject> stateOf(const dxil::Shader& library, const LibraryInputs& inputs) {
    DXLENS_ASSIGN(const raytracing::ApplicationState application,
                  raytracing::loadApplicationState(inputs.stateObjectFile, inputs.localRootSignatureFile));
    return raytracing::buildStateObject(library, application);
}

Expected<std::optional<RootSignature>> embeddedRootSignature(const dxil::Shader& shader) {
    const std::optional<Bytes> part = shader.container.find("RTS0");
    if (!part)
        return std::nullopt;
    return within(shader.path + ": part RTS0", container::readRootSignature(*part));
}

Json rootSignatureJson(const RootSignature& signature) {
    return {{"version", container::nameOf(signature.version)},
            {"flags", signature.flags},
            {"text", container::toHlsl(signature)}};
}

Json subobjectJson(const raytracing::Subobject& subobject) {
    Json json = {{"name", subobject.name},
                 {"kind", raytracing::nameOf(subobject.kind)},
                 {"hlsl", raytracing::toHlsl(subobject)}};
    if (subobject.isRootSignature())
        json["root_signature"] = rootSignatureJson(subobject.rootSignature);
    return json;
}

void addBoundBy(Json& json, std::span<const BoundBy> sources) {
    for (size_t index = 0; index < sources.size(); ++index)
        json["resources"][index]["bound_by"] =
            sources[index] == BoundBy::Unknown ? Json() : Json(raytracing::nameOf(sources[index]));
}

Json associatedName(const StateObject& state, const Export& item, Role role) {
    const raytracing::Subobject* subobject = state.associated(item, role);
    return subobject ? Json(subobject->name) : Json();
}

std::vector<std::string> namesFedBy(const StateObject& state, std::span<const Feed> feeds, size_t parameter) {
    std::vector<std::string> names;
    for (const Feed& feed : feeds)
        if (feed.isFedBy(parameter))
            names.push_back(state.resource(feed.resource).displayName());
    return names;
}

std::string_view kindKey(const RootParameter& parameter) {
    if (parameter.isDescriptor())
        return dxil::nameOf(parameter.registers().resourceClass);
    return parameter.isTable() ? "table" : "constants";
}

std::string indented(std::string_view lines) {
    std::string result;
    for (const llvm::StringRef line : llvm::split(lines, '\n'))
        result += "  " + line.str() + "\n";
    return result;
}

Explanation explainRootBinding(const dxil::Shader& shader, const dxil::Resource& resource,
                               const RootSignature& signature) {
    const std::optional<container::BindingMatch> match =
        container::findBinding(signature, container::registersOf(resource), shader.stage);
    return {resource.displayName(),
            {{"Type", resource.shape.hlslName()}, {"Register", resource.binding()}},
            {match ? raytracing::whyBound(*match, resource, "the root signature")
                   : "The root signature does not have its register."}};
}

std::vector<Explanation> explainInLibrary(const StateObject& state, std::string_view name) {
    const auto layoutOf = [&](const Export& item) {
        return raytracing::layOutRecord(raytracing::parametersOf(state, item));
    };
    std::vector<Explanation> explanations;
    if (const Export* item = state.findExport(name)) {
        const raytracing::RecordLayout layout = layoutOf(*item);
        explanations.push_back(raytracing::explainRecord(state, *item, layout));
        for (size_t parameter = 0; parameter < layout.fields.size(); ++parameter)
            explanations.push_back(raytracing::explainField(state, *item, layout, parameter));
    }
    for (const Export& item : state.exports)
        if (item.groups.empty())
            for (const Feed& feed : raytracing::feedsOf(state, item))
                if (state.resource(feed.resource).displayName() == name)
                    explanations.push_back(raytracing::explainFeed(state, item, layoutOf(item), feed));
    return explanations;
}

}  // namespace

Json recordJson(const StateObject& state, const Record& record) {
    const Export& item = state.exports[record.owner];
    const std::vector<Feed> feeds = raytracing::feedsOf(state, item);
    const std::span<const RootParameter> parameters = raytracing::parametersOf(state, item);
    Json json = {{"export", item.name},
                 {"table", raytracing::nameOf(record.table)},
                 {"size", record.layout.size},
                 {"stride", record.layout.stride},
                 {"local_root_signature", associatedName(state, item, Role::LocalRootSignature)},
                 {"global_root_signature", associatedName(state, item, Role::GlobalRootSignature)},
                 {"parameters", Json::array()}};
    for (size_t index = 0; index < parameters.size(); ++index)
        json["parameters"] += Json{{"offset", record.layout.fields[index].offset},
                                   {"size", record.layout.fields[index].size},
                                   {"kind", kindKey(parameters[index])},
                                   {"hlsl", container::toHlsl(parameters[index])},
                                   {"resources", namesFedBy(state, feeds, index)}};
    for (const size_t shader : item.shaders)
        json["shaders"] += state.exports[shader].name;
    if (const auto order = raytracing::suggestOrder(parameters, record.layout.identifierBytes))
        json["better_order"] = {{"parameters", order->positions}, {"stride", order->stride}, {"hlsl", order->hlsl}};
    return json;
}

std::string recordText(const StateObject& state, const Record& record) {
    const Export& item = state.exports[record.owner];
    const raytracing::RecordLayout& layout = record.layout;
    const std::vector<Feed> feeds = raytracing::feedsOf(state, item);
    const std::span<const RootParameter> parameters = raytracing::parametersOf(state, item);
    std::string result = text("  {} ({}): {}, stride {}", item.name, raytracing::kindOf(item),
                              counted(layout.size, "byte"), layout.stride);
    if (const raytracing::Subobject* signature = state.associated(item, Role::LocalRootSignature))
        result += ", from " + signature->name;
    result += "\n";
    if (parameters.empty())
        return result;

    std::vector<Row> rows = {{"offset", "size", "argument", "feeds"},
                             {"0", std::to_string(layout.identifierBytes), "shader identifier", ""}};
    for (size_t index = 0; index < parameters.size(); ++index) {
        const raytracing::RecordField& field = layout.fields[index];
        if (field.paddingBefore != 0)
            rows.push_back({std::to_string(field.offset - field.paddingBefore), std::to_string(field.paddingBefore),
                            "padding", ""});
        rows.push_back({std::to_string(field.offset), std::to_string(field.size), parameters[index].label(),
                        llvm::join(namesFedBy(state, feeds, index), ", ")});
    }
    result += table(rows, 4);
    if (const auto order = raytracing::suggestOrder(parameters, layout.identifierBytes))
        result += text("    This order needs a stride of only {}: {}\n", order->stride, order->hlsl);
    return result;
}

Error addRecords(Json& json, const dxil::Shader& shader, const LibraryInputs& inputs) {
    if (!shader.isLibrary()) {
        DXLENS_ASSIGN(const std::optional<RootSignature> signature, embeddedRootSignature(shader));
        addBoundBy(json, raytracing::boundBy(shader, signature.value_or(RootSignature())));
        if (signature)
            json["root_signature"] = rootSignatureJson(*signature);
        return Error::success();
    }
    DXLENS_ASSIGN(const StateObject state, stateOf(shader, inputs));
    addBoundBy(json, raytracing::boundBy(state, 0));
    for (const raytracing::Subobject& subobject : state.subobjects)
        json["subobjects"] += subobjectJson(subobject);
    for (const Record& record : raytracing::recordsOf(state))
        json["records"] += recordJson(state, record);
    return Error::success();
}

Expected<std::string> recordsText(const dxil::Shader& shader, const LibraryInputs& inputs) {
    if (!shader.isLibrary()) {
        DXLENS_ASSIGN(const std::optional<RootSignature> signature, embeddedRootSignature(shader));
        if (!signature)
            return std::string();
        return text("Root signature {}\n{}", container::nameOf(signature->version),
                    indented(container::toHlsl(*signature)));
    }
    DXLENS_ASSIGN(const StateObject state, stateOf(shader, inputs));
    std::string result = state.subobjects.empty() ? "" : "Subobjects\n";
    for (const raytracing::Subobject& subobject : state.subobjects)
        result += indented(raytracing::toHlsl(subobject));
    if (!state.exports.empty())
        result += result.empty() ? "Shader records\n" : "\nShader records\n";
    for (const Record& record : raytracing::recordsOf(state))
        result += recordText(state, record);
    if (state.subobjects.empty() && !state.exports.empty())
        result += "  The library has no subobjects; give --local-root-signature or --state-object for its arguments.\n";
    return result;
}

Expected<std::vector<Explanation>> explainRecords(const dxil::Shader& shader, const LibraryInputs& inputs,
                                                  std::string_view name) {
    if (shader.isLibrary()) {
        DXLENS_ASSIGN(const StateObject state, stateOf(shader, inputs));
        return explainInLibrary(state, name);
    }
    DXLENS_ASSIGN(const std::optional<RootSignature> signature, embeddedRootSignature(shader));
    std::vector<Explanation> explanations;
    for (const dxil::Resource& resource : shader.resources)
        if (signature && resource.displayName() == name)
            explanations.push_back(explainRootBinding(shader, resource, *signature));
    return explanations;
}

}  // namespace dxlens::report
